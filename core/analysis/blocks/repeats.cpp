#include "core/analysis/blocks/repeats.h"

#include <set>
#include <vector>

// Three repeats of a period p always cover two neighbouring parts of length p that start at multiples of p. So for each
// p only n/p pairs need comparing, which sums to n log n, and a rolling hash compares a pair in one step.

namespace layerscope {
namespace {

constexpr size_t leastCount = 3;

class RepeatFinder
{
public:
    RepeatFinder(std::span<const uint32_t> symbols, std::span<const Nanos> costs)
        : m_symbols(symbols), m_hashes(symbols.size() + 1), m_powers(symbols.size() + 1, 1),
          m_costBefore(symbols.size() + 1)
    {
        constexpr uint64_t base = 0x9E3779B97F4A7C15;
        for (size_t i = 0; i < symbols.size(); ++i) {
            m_hashes[i + 1] = m_hashes[i] * base + symbols[i] + 1;
            m_powers[i + 1] = m_powers[i] * base;
            m_costBefore[i + 1] = m_costBefore[i];
            addTime(m_costBefore[i + 1], costs[i]);
        }
    }

    std::optional<Repeat> find()
    {
        // Period 1 is no repeat of several symbols, but knowing its runs rules out their multiples.
        for (size_t period = 1; period * leastCount <= m_symbols.size(); ++period)
            tryPeriod(period);
        return m_best;
    }

private:
    uint64_t hashOf(size_t start, size_t length) const
    {
        return m_hashes[start + length] - m_hashes[start] * m_powers[length];
    }

    bool recurs(size_t start, size_t length, size_t period) const
    {
        return m_symbols[start] == m_symbols[start + period] && hashOf(start, length) == hashOf(start + period, length);
    }

    /// The greatest length up to `most` for which the test holds. It must hold for all shorter ones too.
    template <class Test>
    static size_t longest(size_t most, Test holds)
    {
        size_t least = 0;
        while (least < most) {
            const size_t middle = most - (most - least) / 2;
            if (holds(middle))
                least = middle;
            else
                most = middle - 1;
        }
        return least;
    }

    void tryPeriod(size_t period)
    {
        const size_t size = m_symbols.size();
        for (size_t at = 0; at + 2 * period <= size; at += period) {
            if (!recurs(at, period, period))
                continue;
            const size_t first = at;
            while (at + 2 * period <= size && recurs(at, period, period))
                at += period;
            const size_t before = longest(std::min(first, period - 1),
                                          [&](size_t length) { return recurs(first - length, length, period); });
            const size_t after = longest(std::min(size - at - period, period - 1),
                                         [&](size_t length) { return recurs(at, length, period); });
            consider(first - before, at + period + after, period);
        }
    }

    void consider(size_t start, size_t end, size_t period)
    {
        const size_t count = (end - start) / period;
        if (count < leastCount)
            return;
        // A multiple of a period gives the same run again.
        const bool isNew = m_runs.emplace(start, end).second;
        if (!isNew || period == 1)
            return;
        // The run may be longer than a whole number of repeats, and then they can start at several places.
        Repeat best;
        for (size_t first = start; first + period * count <= end; ++first) {
            const Nanos cost = m_costBefore[first + period * count] - m_costBefore[first];
            if (first == start || cost > best.cost)
                best = {.start = first, .period = period, .count = count, .cost = cost};
        }
        if ((!m_best || best.cost > m_best->cost) && isExact(best))
            m_best = best;
    }

    /// Hashes can collide.
    bool isExact(const Repeat &repeat) const
    {
        const size_t length = repeat.period * (repeat.count - 1);
        return std::ranges::equal(m_symbols.subspan(repeat.start, length),
                                  m_symbols.subspan(repeat.start + repeat.period, length));
    }

    std::span<const uint32_t> m_symbols;
    std::vector<uint64_t> m_hashes;
    std::vector<uint64_t> m_powers;
    std::vector<Nanos> m_costBefore;
    std::set<std::pair<size_t, size_t>> m_runs;
    std::optional<Repeat> m_best;
};

} // namespace

std::optional<Repeat> costliestRepeat(std::span<const uint32_t> symbols, std::span<const Nanos> costs)
{
    return RepeatFinder(symbols, costs).find();
}

} // namespace layerscope
