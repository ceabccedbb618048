#include "core/readers/netrans/costs.h"

#include "core/analysis/analysis.h"
#include "core/support/limits.h"

#include <fmt/core.h>
#include <numeric>

namespace layerscope::netrans {

namespace {

constexpr std::array totalSpecs = {col::cycles, col::readBytes, col::writeBytes,
                                   ColumnSpec{"macs", "MACs", Unit::Macs, Sums::Cost, Shown::Main}};
constexpr std::array perCoreSpecs = {
    column::cyclesPerCore, ColumnSpec{"read_bytes_per_core", "DDR read per core", Unit::Bytes, Sums::Cost},
    ColumnSpec{"write_bytes_per_core", "DDR written per core", Unit::Bytes, Sums::Cost},
    ColumnSpec{"macs_per_core", "MACs per core", Unit::Macs, Sums::Cost}};

Number sum(const Numbers &list)
{
    return list.empty() ? Number() : std::accumulate(list.begin(), list.end(), 0.0);
}

} // namespace

Number Costs::cycles() const
{
    return sum(perCore[0]);
}

Number Costs::busiestCore() const
{
    return isMeasured() ? Number(std::ranges::max(perCore[0])) : std::nullopt;
}

void Costs::add(const Costs &other)
{
    for (size_t measure = 0; measure < perCore.size(); ++measure) {
        perCore[measure].resize(std::max(perCore[measure].size(), other.perCore[measure].size()));
        for (size_t core = 0; core < other.perCore[measure].size(); ++core)
            perCore[measure][core] += other.perCore[measure][core];
    }
}

void Costs::write(Sheet &sheet, Number runCycles) const
{
    sheet.set(col::maxCoreCycles, busiestCore());
    for (size_t measure = 0; measure < perCore.size(); ++measure)
        sheet.set(totalSpecs[measure], sum(perCore[measure]));
    sheet.set(col::percent, percentOf(cycles(), runCycles));
    for (size_t measure = 0; measure < perCore.size(); ++measure)
        sheet.set(perCoreSpecs[measure], perCore[measure].empty() ? Value() : Value(perCore[measure]));
}

void setTable(Profile &profile, TableId id, Table table)
{
    profile.hooks.tables[id] = [table = std::move(table)](const Analysis &) { return table; };
}

void addToSummary(Profile &profile, const Table &oneRow)
{
    profile.hooks.amendments[TableId::Summary] = [oneRow](const Analysis &, Table &table) {
        for (const Column &column : oneRow.columns) {
            if (column.spec.id != col::percent.id)
                table.add(column.spec.main().unsummed(), column.value);
        }
    };
}

void rankByCycles(Profile &profile, size_t coreCount)
{
    profile.averagesOnly = true;
    profile.metrics = {Metric::of(col::maxCoreCycles, coreCount > 1 ? "Cycles of the busiest core" : "Cycles")};
    if (coreCount > 1)
        profile.metrics.push_back(Metric::of(col::cycles, "Cycles of all cores"));
    profile.metrics.push_back(Metric::of(col::readBytes, "DDR reads"));
    profile.metrics.push_back(Metric::of(col::writeBytes, "DDR writes"));
    profile.metrics.push_back(Metric::of(col::macs, "MACs"));
    profile.axes.add({"Layers",
                      "Laid end to end in cycles, not recorded. Hatched work has no counters: its width means nothing.",
                      Unit::Cycles, false});
    profile.hooks.amendments[TableId::Origins] = [](const Analysis &, Table &table) {
        for (const ColumnSpec &spec : {column::nodeCount, column::unmeasuredNodes}) {
            if (const Column *count = table.find(spec.id))
                table.add(spec.unsummed(),
                          [read = count->value](size_t row) { return read(row).number().value_or(0); });
        }
        if (const Column *cycles = table.find(column::cyclesPerCore.id)) {
            table.add(col::maxCoreCycles.unsummed(), [read = cycles->value](size_t row) {
                const Value perCore = read(row);
                return perCore.numbers() ? Value(std::ranges::max(*perCore.numbers())) : Value();
            });
        }
    };
}

CycleTimeline::CycleTimeline(Profile &profile, const Costs &runCosts)
    : m_profile(profile), m_tracks(profile),
      m_token(fromMicros(std::max(1.0, runCosts.busiestCore().value_or(0) /
                                           std::max(100.0, static_cast<double>(profile.layers.size())))))
{}

Span CycleTimeline::addWork(NodeId node, const Costs &costs, Engine engine)
{
    const StringId name = m_profile.nodes[node].name;
    const Nanos start = m_now;
    m_now = std::min(m_now + (costs.isMeasured() ? fromMicros(*costs.busiestCore()) : m_token), limits::timeNanos);
    if (!costs.isMeasured()) {
        const std::string title = engine == Engine::None ? "No counters" : engineNames({engine}) + ", no counters";
        m_profile.events.add(m_tracks.of({.name = title, .group = "NPU", .groupOrder = 1, .order = INT32_MAX}), name,
                             Role::Unmeasured, start, m_token, node);
    }
    for (size_t core = 0; core < costs.perCore[0].size(); ++core) {
        if (costs.perCore[0][core] > 0)
            m_profile.events.add(m_tracks.of({.name = fmt::format("Core {}", core), .group = "NPU", .groupOrder = 1}),
                                 name, Role::NpuNode, start, fromMicros(costs.perCore[0][core]), node);
    }
    return {start, m_now};
}

void CycleTimeline::addLayer(NodeId node, Span span, bool isMeasured)
{
    m_profile.events.add(m_tracks.of({"Layers"}), m_profile.strings.intern(m_profile.shownName(node)),
                         isMeasured ? Role::Layer : Role::Unmeasured, span.start, span.length(), node);
}

} // namespace layerscope::netrans
