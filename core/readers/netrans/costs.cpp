#include "core/readers/netrans/costs.h"

#include "core/support/errors.h"
#include "core/support/limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::netrans {

namespace {

constexpr std::array totalSpecs = {col::cycles, col::readBytes, col::writeBytes,
                                   col::macs.main().aggregatedAs(Aggregation::Cost)};
constexpr std::array perCoreSpecs = {
    column::cyclesPerCore,
    ColumnSpec("read_bytes_per_core", "DDR read per core", Unit::Bytes, Aggregation::Cost).splitting(col::readBytes),
    ColumnSpec("write_bytes_per_core", "DDR written per core", Unit::Bytes, Aggregation::Cost)
        .splitting(col::writeBytes),
    ColumnSpec("macs_per_core", "MACs per core", Unit::Macs, Aggregation::Cost).splitting(col::macs)};

/// Wide enough to see: about the average layer, but at most a hundredth of the run, and at least one cycle.
Nanos unmeasuredWidth(const Costs &runCosts, size_t layerCount)
{
    constexpr double leastParts = 100;
    const double parts = std::max(leastParts, static_cast<double>(layerCount));
    return fromMicros(std::max(1.0, runCosts.busiestCore().value_or(0) / parts));
}

} // namespace

Number Costs::cycles() const
{
    return sumOf(cyclesPerCore());
}

Number Costs::busiestCore() const
{
    if (!isMeasured())
        return std::nullopt;
    return std::ranges::max(cyclesPerCore());
}

void Costs::add(const Costs &other)
{
    for (size_t measure = 0; measure < perCore.size(); ++measure) {
        perCore[measure].resize(std::max(perCore[measure].size(), other.perCore[measure].size()));
        for (size_t core = 0; core < other.perCore[measure].size(); ++core)
            perCore[measure][core] += other.perCore[measure][core];
    }
}

void Costs::write(TableBuilder &builder, Number runCycles) const
{
    builder.set(col::maxCoreCycles, busiestCore());
    for (size_t measure = 0; measure < perCore.size(); ++measure)
        builder.set(totalSpecs[measure], sumOf(perCore[measure]));
    builder.set(col::percent.labelled("% of all cores' cycles"), percentOf(cycles(), runCycles));
    for (size_t measure = 0; measure < perCore.size(); ++measure)
        builder.set(perCoreSpecs[measure], perCore[measure].empty() ? Value() : Value(perCore[measure]));
}

CycleTimeline::CycleTimeline(Profile &profile, const Costs &runCosts)
    : m_profile(profile), m_tracks(profile),
      m_unmeasuredWidth(unmeasuredWidth(runCosts, profile.network.layers.size())),
      m_coreEnds(std::max<size_t>(1, runCosts.cyclesPerCore().size()))
{
    profile.timeline.axes.add(
        {.title = "Layers",
         .caveat = "Laid end to end in cycles, not recorded. Hatched work has no counters: the ruler skips it.",
         .unit = Unit::Cycles,
         .recorded = false});
}

void CycleTimeline::addWork(NodeId node, const Costs &costs, Engine engine)
{
    Events &events = m_profile.timeline.events;
    const StringId name = m_profile.calls.nodes[node].name;
    const auto advance = [](Nanos &end, Nanos length) { end = std::min(end + length, limits::timeNanos); };
    if (!costs.isMeasured()) {
        const Nanos start = std::ranges::max(m_coreEnds);
        Span placeholder{.start = start, .end = start};
        advance(placeholder.end, m_unmeasuredWidth);
        m_profile.timeline.axes.back().placeholders.push_back(placeholder);
        const std::string title = engine == Engine::None ? "No counters" : engineNames({engine}) + ", no counters";
        events.add(m_tracks.of({.name = title, .group = "NPU", .groupOrder = 1, .order = INT32_MAX}), name,
                   Role::Unmeasured, start, m_unmeasuredWidth, node);
        for (Nanos &end : m_coreEnds)
            advance(end, m_unmeasuredWidth);
    }
    LAYERSCOPE_ASSERT(costs.cyclesPerCore().size() <= m_coreEnds.size());
    for (size_t core = 0; core < costs.cyclesPerCore().size(); ++core) {
        if (costs.cyclesPerCore()[core] <= 0)
            continue;
        const Nanos length = fromMicros(costs.cyclesPerCore()[core]);
        events.add(m_tracks.of({.name = fmt::format("Core {}", core), .group = "NPU", .groupOrder = 1}), name,
                   Role::NpuNode, m_coreEnds[core], length, node);
        advance(m_coreEnds[core], length);
    }
}

void CycleTimeline::endLayer(NodeId node, bool isMeasured)
{
    const Nanos end = std::ranges::max(m_coreEnds);
    m_profile.timeline.events.add(m_tracks.of({.name = "Layers"}), m_profile.strings.intern(m_profile.shownName(node)),
                                  isMeasured ? Role::Layer : Role::Unmeasured, m_layerStart, end - m_layerStart, node);
    m_layerStart = end;
    std::ranges::fill(m_coreEnds, end);
}

} // namespace layerscope::netrans
