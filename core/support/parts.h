#pragma once

#include "core/support/parallel.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace layerscope {

/// A stretch of a long list, for one thread. Lists are cut in the same places whatever the number of cores, so no
/// result depends on that. A short list is one part, and starts no thread.
struct Part {
    static constexpr size_t mostEntries = size_t(1) << 15;

    size_t begin;
    size_t end;
};

/// What work(part) gives for each part of `count` entries, in order.
template <class Work>
auto mapParts(size_t count, Work work)
{
    using Result = decltype(work(Part()));
    static_assert(!std::is_same_v<Result, bool>, "threads cannot share a vector<bool>");
    std::vector<Result> results((count + Part::mostEntries - 1) / Part::mostEntries);
    parallelFor(results.size(), [&](size_t i) {
        results[i] = work(Part{.begin = i * Part::mostEntries, .end = std::min(count, (i + 1) * Part::mostEntries)});
    });
    return results;
}

template <class Work>
void forEachPart(size_t count, Work work)
{
    mapParts(count, [&](Part part) {
        work(part);
        return 0;
    });
}

/// Has the system provide the memory that lists have reserved at once and on all cores, rather than page by page as one
/// thread fills them.
class UnusedPages
{
public:
    /// The room for entries up to `count`, as far as it is reserved.
    template <class T>
    void add(std::vector<T> &list, size_t count)
    {
        const size_t end = std::clamp(count, list.size(), list.capacity());
        addBytes({reinterpret_cast<char *>(list.data() + list.size()), (end - list.size()) * sizeof(T)});
    }

    void touch() const;

private:
    void addBytes(std::span<char> bytes);

    std::vector<std::span<char>> m_pieces;
};

/// For a list that is about to be filled up to `count`.
template <class T>
void reserveTouched(std::vector<T> &list, size_t count)
{
    list.reserve(count);
    UnusedPages pages;
    pages.add(list, count);
    pages.touch();
}

/// The ids below `count` that pass the test, in order.
template <class IdType, class Test>
std::vector<IdType> idsWhere(size_t count, Test test)
{
    std::vector<size_t> ends = mapParts(count, [&](Part part) {
        size_t found = 0;
        for (size_t i = part.begin; i < part.end; ++i)
            found += test(static_cast<IdType>(i)) ? 1 : 0;
        return found;
    });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<IdType> ids(ends.empty() ? 0 : ends.back());
    forEachPart(count, [&](Part part) {
        const size_t index = part.begin / Part::mostEntries;
        size_t next = index == 0 ? 0 : ends[index - 1];
        for (size_t i = part.begin; next < ends[index]; ++i) {
            // Written whether it passes or not, which spares a branch that cannot be predicted.
            ids[next] = static_cast<IdType>(i);
            next += test(static_cast<IdType>(i)) ? 1 : 0;
        }
    });
    return ids;
}

/// As std::ranges::is_sorted.
template <class Range, class Less>
bool isSortedInParts(const Range &range, Less less)
{
    const auto disorder = mapParts(range.size(), [&](Part part) {
        const auto end = range.begin() + std::min(part.end + 1, range.size());
        return std::is_sorted(range.begin() + part.begin, end, less) ? 0 : 1;
    });
    return std::ranges::count(disorder, 1) == 0;
}

} // namespace layerscope
