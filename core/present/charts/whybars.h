#pragma once

#include "core/present/charts/chartdata.h"

// The bar charts of idle time, of the memory's peak, and of frames. Each throws NothingToDraw.

namespace layerscope {

/// By cause, and by what the host was doing.
BarData idleBars(const Analysis &analysis, size_t maxBars);
/// What holds the first memory at its peak: by operator, or by block.
BarData holderBars(const Analysis &analysis, bool byBlock, size_t maxBars);
BarData frameBars(const Analysis &analysis);
/// The calculators that add most to the latency, in the order in which a frame passes them.
BarData criticalPathBars(const Analysis &analysis, size_t maxBars);

} // namespace layerscope
