#pragma once

#include <string>
#include <string_view>

namespace layerscope {

/// A C++ kernel's name without its return type, parameters and namespaces, and with its template arguments cut down to
/// those that tell kernels apart. A generated name keeps its start and its tile size. `outer__inner__Node` becomes
/// `Node (inner)`. Other names stay as they are.
std::string shortName(std::string_view name);

/// A name that is not a C++ symbol stays as it is.
std::string demangled(std::string_view name);

/// `[[8,64],[],[64]]` gives "8×64, 64". Other text stays as it is.
std::string shortShapes(std::string_view shapes);

} // namespace layerscope
