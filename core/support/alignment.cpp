#include "core/support/alignment.h"

#include <algorithm>
#include <unordered_set>

namespace layerscope {
namespace {

struct Entry {
    uint32_t symbol;
    size_t place;
};
using Pairs = std::vector<std::pair<size_t, size_t>>;

std::vector<Entry> entriesAlsoIn(std::span<const uint32_t> sequence, std::span<const uint32_t> other)
{
    const std::unordered_set<uint32_t> known(other.begin(), other.end());
    std::vector<Entry> entries;
    for (size_t place = 0; place < sequence.size(); ++place) {
        if (known.contains(sequence[place]))
            entries.push_back({.symbol = sequence[place], .place = place});
    }
    return entries;
}

void addLongestCommonSubsequence(std::span<const Entry> a, std::span<const Entry> b, Pairs &pairs)
{
    constexpr size_t mostCells = size_t(1) << 26;
    if (a.empty() || b.empty() || a.size() * b.size() > mostCells)
        return;
    std::vector<uint16_t> cells((a.size() + 1) * (b.size() + 1));
    // How many pairs the rest of both sequences gives.
    const auto pairsFrom = [&](size_t i, size_t j) -> uint16_t & { return cells[i * (b.size() + 1) + j]; };
    for (size_t i = a.size(); i-- > 0;) {
        for (size_t j = b.size(); j-- > 0;) {
            if (a[i].symbol == b[j].symbol)
                pairsFrom(i, j) = pairsFrom(i + 1, j + 1) + 1;
            else
                pairsFrom(i, j) = std::max(pairsFrom(i + 1, j), pairsFrom(i, j + 1));
        }
    }
    for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        if (a[i].symbol == b[j].symbol) {
            pairs.emplace_back(a[i].place, b[j].place);
            ++i;
            ++j;
        } else if (pairsFrom(i + 1, j) >= pairsFrom(i, j + 1)) {
            ++i;
        } else {
            ++j;
        }
    }
}

} // namespace

Pairs align(std::span<const uint32_t> a, std::span<const uint32_t> b)
{
    const std::vector<Entry> entriesOfA = entriesAlsoIn(a, b);
    const std::vector<Entry> entriesOfB = entriesAlsoIn(b, a);
    std::span left(entriesOfA);
    std::span right(entriesOfB);
    Pairs pairs;
    while (!left.empty() && !right.empty() && left.front().symbol == right.front().symbol) {
        pairs.emplace_back(left.front().place, right.front().place);
        left = left.subspan(1);
        right = right.subspan(1);
    }
    while (!left.empty() && !right.empty() && left.back().symbol == right.back().symbol) {
        pairs.emplace_back(left.back().place, right.back().place);
        left = left.first(left.size() - 1);
        right = right.first(right.size() - 1);
    }
    addLongestCommonSubsequence(left, right, pairs);
    std::ranges::sort(pairs);
    return pairs;
}

} // namespace layerscope
