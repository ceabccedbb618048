#pragma once

#include "core/present/verdict.h"

namespace layerscope {

/// The cause that holds most of the run's time; failing a large one, the costliest kind of work. Needs Depth::Full.
Verdict::Statement limitOf(const Analysis &analysis);

} // namespace layerscope
