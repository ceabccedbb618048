#include "core/model/time.h"

#include "core/support/limits.h"

#include <algorithm>
#include <cmath>

namespace layerscope {

Nanos fromMicros(double micros)
{
    if (std::isnan(micros))
        return 0;
    constexpr auto most = static_cast<double>(limits::durationNanos);
    return std::llround(std::clamp(micros * 1000, -most, most));
}

void extend(std::optional<Span> &span, Span more)
{
    if (span)
        span = Span{.start = std::min(span->start, more.start), .end = std::max(span->end, more.end)};
    else
        span = more;
}

} // namespace layerscope
