#include "core/analysis/statistics.h"

namespace layerscope {

Number median(Numbers values)
{
    if (values.empty())
        return std::nullopt;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    if (values.size() % 2 == 1)
        return *middle;
    return (*middle + *std::max_element(values.begin(), middle)) / 2;
}

Spans merged(Spans spans)
{
    if (!std::ranges::is_sorted(spans, {}, &Span::start))
        std::ranges::sort(spans, {}, &Span::start);
    size_t kept = 0;
    for (const Span span : spans) {
        if (kept > 0 && span.start <= spans[kept - 1].end) {
            spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
        } else {
            spans[kept] = span;
            ++kept;
        }
    }
    spans.resize(kept);
    return spans;
}

Nanos lengthOf(const Spans &spans)
{
    Nanos length = 0;
    for (const Span &span : spans)
        length += span.length();
    return length;
}

Nanos overlapOf(Span span, const Spans &spans)
{
    Nanos overlap = 0;
    auto part = std::ranges::upper_bound(spans, span.start, {}, &Span::end);
    for (; part != spans.end() && part->start < span.end; ++part)
        overlap += cut(span, *part).length();
    return overlap;
}

Nanos overlapOf(const Spans &a, const Spans &b)
{
    Nanos overlap = 0;
    for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        overlap += std::max<Nanos>(0, std::min(a[i].end, b[j].end) - std::max(a[i].start, b[j].start));
        if (a[i].end < b[j].end)
            ++i;
        else
            ++j;
    }
    return overlap;
}

} // namespace layerscope
