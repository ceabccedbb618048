#include "core/analysis/memory.h"

namespace layerscope {

std::vector<Counter::Sample> samplesInScope(const Analysis &analysis, const Counter &counter)
{
    if (analysis.scope().isWhole())
        return counter.samples;
    std::vector<Counter::Sample> samples;
    for (const Span span : analysis.filter().hostSpans()) {
        const auto first = std::ranges::lower_bound(counter.samples, span.start, {}, &Counter::Sample::time);
        const auto end = std::ranges::lower_bound(counter.samples, span.end, {}, &Counter::Sample::time);
        if (first != counter.samples.begin() && first == end)
            samples.push_back({.time = span.start, .value = std::prev(first)->value});
        samples.insert(samples.end(), first, end);
    }
    return samples;
}

Number peakMemory(const Analysis &analysis, MemoryPlace place)
{
    Number peak;
    for (const Counter &counter : analysis.profile().timeline.counters) {
        if (counter.allocatedIn != place)
            continue;
        for (const Counter::Sample &sample : samplesInScope(analysis, counter))
            peak = std::max(peak, Number(sample.value));
    }
    return peak;
}

} // namespace layerscope
