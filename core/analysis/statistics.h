#pragma once

#include "core/model/time.h"

#include <algorithm>

namespace layerscope {

/// Count, sum and extremes of some lengths. With no length, every figure is absent.
struct Tally {
    size_t count = 0;
    Nanos sum = 0;
    Nanos least = INT64_MAX;
    Nanos greatest = INT64_MIN;

    void add(Nanos length)
    {
        ++count;
        addTime(sum, length);
        least = std::min(least, length);
        greatest = std::max(greatest, length);
    }

    void add(const Tally &more)
    {
        count += more.count;
        addTime(sum, more.sum);
        least = std::min(least, more.least);
        greatest = std::max(greatest, more.greatest);
    }

    /// `time` in microseconds, if anything was counted and the sum did not overflow.
    Number ifAny(Nanos time) const { return count && time != INT64_MAX ? Number(toMicros(time)) : std::nullopt; }
    Number total() const { return ifAny(sum); }
    Number average() const { return quotient(total(), static_cast<double>(count)); }
    Number min() const { return ifAny(least); }
    Number max() const { return ifAny(greatest); }
};

/// Of an even count, the mean of the middle two.
Number median(Numbers values);

using Spans = std::vector<Span>;
/// The same time, as spans in order that do not touch.
Spans merged(Spans spans);
/// These take merged spans.
Nanos lengthOf(const Spans &spans);
Nanos overlapOf(const Spans &a, const Spans &b);
Nanos overlapOf(Span span, const Spans &spans);

} // namespace layerscope
