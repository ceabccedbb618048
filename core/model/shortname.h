#pragma once

#include <string>
#include <string_view>

namespace layerscope {

/// A C++ kernel's name without its return type, parameters and namespaces, and with its template arguments cut down to
/// those that tell kernels apart. `outer__inner__Node` becomes `Node (inner)`. Other names stay as they are.
std::string shortName(std::string_view name);

} // namespace layerscope
