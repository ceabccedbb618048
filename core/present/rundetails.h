#pragma once

#include "core/present/details.h"

namespace layerscope {

/// The ten facts that matter most; and folded away, the other figures, what the files say, and their paths.
Details describeRun(const Analysis &analysis);

} // namespace layerscope
