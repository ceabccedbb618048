#include "core/readers/netrans/costs.h"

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
    builder.set(col::percent, percentOf(cycles(), runCycles));
    for (size_t measure = 0; measure < perCore.size(); ++measure)
        builder.set(perCoreSpecs[measure], perCore[measure].empty() ? Value() : Value(perCore[measure]));
}

CycleTimeline::CycleTimeline(Profile &profile, const Costs &runCosts)
    : m_profile(profile), m_tracks(profile), m_unmeasuredWidth(unmeasuredWidth(runCosts, profile.network.layers.size()))
{
    profile.timeline.axes.add(
        {.title = "Layers",
         .caveat = "Laid end to end in cycles, not recorded. Hatched work has no counters: its width means nothing.",
         .unit = Unit::Cycles,
         .recorded = false});
}

Span CycleTimeline::addWork(NodeId node, const Costs &costs, Engine engine)
{
    const StringId name = m_profile.calls.nodes[node].name;
    const Nanos start = m_now;
    const Number busiest = costs.busiestCore();
    const Nanos length = busiest ? fromMicros(*busiest) : m_unmeasuredWidth;
    m_now = std::min(m_now + length, limits::timeNanos);
    if (!costs.isMeasured()) {
        const std::string title = engine == Engine::None ? "No counters" : engineNames({engine}) + ", no counters";
        m_profile.timeline.events.add(m_tracks.of({.name = title, .group = "NPU", .groupOrder = 1, .order = INT32_MAX}),
                                      name, Role::Unmeasured, start, length, node);
    }
    for (size_t core = 0; core < costs.cyclesPerCore().size(); ++core) {
        if (costs.cyclesPerCore()[core] > 0)
            m_profile.timeline.events.add(
                m_tracks.of({.name = fmt::format("Core {}", core), .group = "NPU", .groupOrder = 1}), name,
                Role::NpuNode, start, fromMicros(costs.cyclesPerCore()[core]), node);
    }
    return {start, m_now};
}

void CycleTimeline::addLayer(NodeId node, Span span, bool isMeasured)
{
    m_profile.timeline.events.add(m_tracks.of({.name = "Layers"}), m_profile.strings.intern(m_profile.shownName(node)),
                                  isMeasured ? Role::Layer : Role::Unmeasured, span.start, span.length(), node);
}

} // namespace layerscope::netrans
