#include "core/analysis/compare/gate.h"

#include "core/analysis/memory.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

[[noreturn]] void refuse(const Comparison &comparison, size_t side, const std::string &why)
{
    throw FileError(comparison.runs[side]->profile().info.files.front(), why);
}

GateFigures bothOrRefuse(const Comparison &comparison, const Sides<Number> &values, const std::string &what, Unit unit)
{
    for (const size_t side : {baseSide, newSide}) {
        if (!values[side])
            refuse(comparison, side, fmt::format("it records no {}, so the gate has nothing to judge.", what));
    }
    return {.what = what, .unit = unit, .base = *values[baseSide], .next = *values[newSide]};
}

GateFigures costFigures(const Comparison &comparison)
{
    if (const std::optional<size_t> side = sideWithoutDeviceTime(comparison.runs))
        refuse(comparison, *side,
               "it has no device time and the other run has, so the gate cannot set their costs against each other. "
               "Record both alike, or use --gate latency.");
    return bothOrRefuse(comparison, comparison.totals, inSentence(comparison.measure().label), comparison.unit);
}

GateFigures latencyFigures(const Comparison &comparison)
{
    const auto meanOf = [&](size_t side) {
        return comparison.runs[side]->table(tables::summary).number(col::latencyMean, 0);
    };
    if (!comparison.latencies[baseSide] && meanOf(baseSide))
        return bothOrRefuse(comparison, {meanOf(baseSide), meanOf(newSide)}, "mean latency", Unit::Micros);
    return bothOrRefuse(comparison, comparison.latencies, "latency", Unit::Micros);
}

GateFigures memoryFigures(const Comparison &comparison)
{
    const auto peaksIn = [&](MemoryPlace place) {
        return Sides<Number>{peakMemory(*comparison.runs[baseSide], place),
                             peakMemory(*comparison.runs[newSide], place)};
    };
    const Sides<Number> onDevice = peaksIn(MemoryPlace::Device);
    if (onDevice[baseSide] || onDevice[newSide])
        return bothOrRefuse(comparison, onDevice, "peak device memory", Unit::Bytes);
    return bothOrRefuse(comparison, peaksIn(MemoryPlace::Host), "peak host memory", Unit::Bytes);
}

} // namespace

GateFigures figuresFor(Gate gate, const Comparison &comparison)
{
    if (gate == Gate::Cost)
        return costFigures(comparison);
    if (gate == Gate::Latency)
        return latencyFigures(comparison);
    return memoryFigures(comparison);
}

} // namespace layerscope
