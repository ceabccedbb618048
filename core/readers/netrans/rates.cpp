#include "core/readers/netrans/rates.h"

#include "core/analysis/work/bandwidth.h"
#include "core/readers/netrans/costs.h"
#include "core/support/containers.h"

namespace layerscope::netrans {

namespace {

constexpr ColumnSpec macsPerCycle{"macs_per_cycle", "MACs a cycle", Unit::Ratio, Aggregation::None, Shown::Main};
constexpr ColumnSpec bytesPerCycle{"bytes_per_cycle", "DDR bytes a cycle", Unit::Ratio, Aggregation::None, Shown::Main};

/// The cycles that pass: the cores work side by side, and each layer waits for its busiest.
const Column *elapsedCyclesIn(TableId id, const Analysis &analysis, const Table &table)
{
    if (id == tables::blocks || id == tables::unfoldedBlocks)
        return analysis.isInCycles() && analysis.scope().metric == 0 ? table.find(table.rankedBy) : nullptr;
    if (id == tables::summary && table.find(column::layerCoreCycles))
        return table.find(column::layerCoreCycles);
    const bool hasCounters =
        id == tables::summary || id == tables::layers || id == tables::origins || id == tables::deviceItems;
    if (!hasCounters)
        return nullptr;
    // A driver log has one figure for all cores.
    return table.find(col::maxCoreCycles) ? table.find(col::maxCoreCycles) : table.find(col::cycles);
}

void addFrameRate(const Analysis &analysis, double megahertz, Table &summary)
{
    ColumnSpec rate = col::estimatedRate;
    if (summary.number(column::unmeasuredNodes, 0) > 0.0 ||
        std::ranges::any_of(analysis.profile().network.layers, &Layer::unmeasured)) {
        summary.find(col::estimatedTime)->spec.label = "Time, estimated: at least";
        rate.label = "Frames/s, estimated: at most";
    }
    summary.add(rate, std::vector<Value>{quotient(microsInSecond, summary.number(col::estimatedTime, 0))});
    summary.add({"clock_mhz", "Clock in MHz, as typed in", Unit::Ratio, Aggregation::None, Shown::Main},
                std::vector<Value>{megahertz});
}

} // namespace

RunWork workOfCounters(const Table &figures)
{
    RunWork run;
    for (size_t row = 0; row < figures.rowCount; ++row) {
        if (const Number cycles = figures.number(col::maxCoreCycles, row))
            run.layers.push_back({.layer = LayerId(row),
                                  .work = {.macs = figures.number(col::macs, row),
                                           .bytes = ddrBytesOf(figures, row),
                                           .timing = Work::Timing::OnDevice},
                                  .cost = cycles});
    }
    return run;
}

void addRates(TableId id, const Analysis &analysis, Table &table)
{
    const auto source = shared(table);
    const Column *cycles = elapsedCyclesIn(id, analysis, *source);
    if (!cycles)
        return;
    if (source->find(col::macs))
        table.add(macsPerCycle, [source, cycles](size_t row) {
            return quotient(source->number(col::macs, row), cycles->number(row));
        });
    if (source->find(col::readBytes)) {
        table.add(bytesPerCycle,
                  [source, cycles](size_t row) { return quotient(ddrBytesOf(*source, row), cycles->number(row)); });
    }
    const Number megahertz = analysis.scope().device.clockMegahertz;
    if (!megahertz || !analysis.isInCycles())
        return;
    table.add(col::estimatedTime.aggregatedAs(cycles->spec.aggregation),
              [source, cycles, megahertz](size_t row) { return quotient(cycles->number(row), megahertz); });
    if (id == tables::summary)
        addFrameRate(analysis, *megahertz, table);
}

} // namespace layerscope::netrans
