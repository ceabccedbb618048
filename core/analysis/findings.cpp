#include "core/analysis/findings.h"

#include "core/analysis/analysis.h"
#include "core/analysis/ranking.h"
#include "core/analysis/statistics.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {

namespace {

// The rules that hold for every format. Their thresholds are listed in docs/findings.md.

std::string percent(Number share)
{
    return formatValue(share, Unit::Percent);
}
std::string time(Number micros)
{
    return formatValue(micros, Unit::Micros);
}

/// Some layers, costliest first, with what they cost together.
struct LayerSet {
    LayerSet(const Analysis &analysis, const std::function<bool(const Layer &)> &test)
    {
        const Profile &profile = analysis.profile();
        const Table &costs = analysis.layerCosts();
        const Column *column = rankColumn(analysis, costs);
        Rows rows = costs.allRows();
        std::erase_if(rows, [&](uint32_t row) { return !test(profile.layers[LayerId(row)]); });
        if (column) {
            std::ranges::stable_sort(rows, std::greater(), [&](uint32_t row) { return column->number(row); });
            const Number cost = sumOf(*column, rows).number();
            share = percentOf(cost, costs.sum(column->spec.id));
            micros = column->spec.unit == Unit::Micros ? cost : std::nullopt;
        }
        for (const uint32_t row : rows)
            subjects.emplace_back(profile.id, LayerId(row));
        if (!rows.empty())
            name = elideMiddle(profile.layers[LayerId(rows.front())].shownName(), 80) +
                   (rows.size() > 1 ? fmt::format(" and {} more", rows.size() - 1) : "");
    }
    std::string count() const { return counted(subjects.size(), "layer"); }

    Refs subjects;
    std::string name;
    Number share;
    Number micros;
};

bool runsOnHost(const Layer &layer)
{
    return layer.device == "SW" || contains(layer.device, "CPU");
}

void findFakeQuantisation(const Analysis &analysis, Findings &findings)
{
    const auto &layers = analysis.profile().layers;
    const auto isQuantised = [](const Layer &layer) {
        return containsAny(layer.precision + layer.outputPrecision, {"INT8", "FP8", "INT4", "FP4"}) ||
               contains(layer.type, "QLinear");
    };
    if (std::ranges::any_of(layers, isQuantised) || std::ranges::all_of(layers, &std::string::empty, &Layer::precision))
        return;
    const LayerSet set(analysis, [](const Layer &layer) {
        return containsAny(lowerCase(layer.name + layer.type), {"quantiz", "quantis", "fakequant", "fake_quant"});
    });
    if (set.subjects.size() > 1)
        findings.push_back(
            {"quantization-not-applied", set.name, set.micros,
             fmt::format("{} only imitate quantisation, and take {} of the time; no layer runs in INT8 or FP8.",
                         set.count(), percent(set.share)),
             "Export with real QuantizeLinear and DequantizeLinear nodes, and build with INT8 enabled. As they are, "
             "these layers only add time.",
             set.subjects, true});
}

void findDataMovement(const Analysis &analysis, Findings &findings)
{
    const LayerSet set(analysis, &Layer::movesData);
    if (set.share >= 10.0)
        findings.push_back({"data-movement", set.name, set.micros,
                            fmt::format("{} of the time goes to {} that only reformat, convert or copy data.",
                                        percent(set.share), set.count()),
                            "Keep neighbouring layers in one precision, layout and device.", set.subjects});
    const Table &items = analysis.table(TableId::DeviceItems);
    Rows copies = items.allRows();
    std::erase_if(copies, [&](uint32_t row) { return items.text(col::kind, row) != "memcpy"; });
    if (copies.empty())
        return;
    const Number micros = sumOf(*items.find(col::total.id), copies).number();
    const uint32_t worst = std::ranges::max(copies, {}, [&](uint32_t row) { return items.number(col::total, row); });
    if (const Number share = percentOf(micros, items.sum(col::total.id)); share >= 25.0 && micros >= 1000.0)
        findings.push_back({"device-copies", items.text(col::name, worst), micros,
                            fmt::format("Copies take {} of the device's time.", percent(share)),
                            "Keep tensors on the device, pin host memory, and overlap copies with kernels.",
                            items.subjectsOf(worst)});
}

void findCpuFallback(const Analysis &analysis, Findings &findings)
{
    const auto &layers = analysis.profile().layers;
    if (std::ranges::none_of(layers, [](const Layer &layer) { return !layer.device.empty() && !runsOnHost(layer); }))
        return;
    const LayerSet set(analysis, [](const Layer &layer) {
        return runsOnHost(layer) && !layer.inserted && !layer.type.starts_with('_') &&
               !containsAny(layer.type, {"Const", "NoOp", "Iterator", "Queue", "Summary"});
    });
    const bool copiesBack = std::ranges::any_of(layers, [](const Layer &layer) {
        return layer.type == "MemcpyToHost" || (layer.device == "SW" && layer.unmeasured);
    });
    if (!set.subjects.empty() && (set.share >= 10.0 || copiesBack))
        findings.push_back({"cpu-fallback", set.name, set.micros,
                            fmt::format("{} ran on the CPU{}, while the rest ran on the accelerator.", set.count(),
                                        set.share ? " (" + percent(set.share) + " of the cost)" : ""),
                            "Each also makes the device wait for copies. Replace them with operators, types or shapes "
                            "that the accelerator supports.",
                            set.subjects});
}

void findLaunchTimes(const Analysis &analysis, Findings &findings)
{
    const Profile &profile = analysis.profile();
    if (profile.layerCalls.empty() || !profile.itemCalls.empty())
        return;
    const LayerSet set(analysis, [](const Layer &layer) {
        return containsAny(lowerCase(layer.device), {"gpu", "cuda", "rocm", "dml", "tensorrt"});
    });
    if (!set.subjects.empty())
        findings.push_back(
            {"launch-times-only",
             set.name,
             {},
             fmt::format("{} ran on a GPU, but no kernel was recorded: their times are only those of launching.",
                         set.count()),
             "Do not rank by them. Record with GPU tracing (for ONNX Runtime, a build with --enable_cuda_profiling).",
             set.subjects,
             true});
}

void findIdleDevice(const Analysis &analysis, Findings &findings)
{
    const Table &summary = analysis.table(TableId::Summary);
    const Table &items = analysis.table(TableId::DeviceItems);
    const Number busy = summary.number(col::deviceBusyPercent, 0);
    const Number launches = items.sum(col::calls.id);
    if (!busy || *busy >= 40 || launches < 30.0)
        return;
    const Number average = quotient(items.sum(col::total.id), launches);
    const Number idle = scaled(summary.number(col::duration, 0), 1 - *busy / 100);
    const std::string evidence =
        fmt::format("The device works for {} of the run; its {} launches last {} on average.", percent(busy),
                    withThousands(static_cast<int64_t>(*launches)), time(average));
    const Table &operators = analysis.table(TableId::Operators);
    const Refs busiest =
        operators.rowCount
            ? operators.subjectsOf(std::ranges::max(operators.allRows(), {},
                                                    [&](uint32_t row) { return operators.number(col::hostSelf, row); }))
            : Refs();
    if (average < 15.0)
        findings.push_back(
            {"launch-bound", "The host", idle, evidence,
             "Kernels this short finish before the next is launched: use a larger batch, fusion or CUDA graphs.",
             busiest});
    else
        findings.push_back({"device-idle", "The host", idle, evidence,
                            "Rank by host time to see what it waits for: synchronisation, copies, start-up or Python.",
                            busiest});
}

void findStalls(const Analysis &analysis, Findings &findings)
{
    const Table &steps = analysis.table(TableId::Steps);
    const Table &summary = analysis.table(TableId::Summary);
    const auto worstStep = [&](const ColumnSpec &spec) {
        return steps.rowCount ? steps.subjectsOf(std::ranges::max(
                                    steps.allRows(), {}, [&](uint32_t row) { return steps.number(spec, row); }))
                              : Refs();
    };
    const Number loading = steps.sum(col::dataloader.id);
    if (const Number share = percentOf(loading, steps.sum(col::stepTotal.id)); share >= 15.0)
        findings.push_back({"data-loader-stall", "The data loader", loading,
                            fmt::format("Steps wait {} of their time for data.", percent(share)),
                            "Use more loader workers, prefetch, or prepare the data ahead.",
                            worstStep(col::dataloader)});
    Number exposed = summary.number(col::commExposed, 0);
    if (const Number inSteps = steps.sum(col::communication.id); !exposed && inSteps)
        exposed = *inSteps - steps.sum(col::overlap.id).value_or(0);
    if (const Number share = percentOf(exposed, summary.number(col::duration, 0)); share >= 10.0)
        findings.push_back(
            {"exposed-communication", "Collectives", exposed,
             fmt::format("For {} of the run the device communicates and computes nothing.", percent(share)),
             "Overlap it with computation, or compress it. If other ranks show less of it, this one waits for a "
             "straggler: see the runs table.",
             worstStep(col::communication)});
}

void findWarmUp(const Analysis &analysis, Findings &findings)
{
    const Table &steps = analysis.table(TableId::Steps);
    if (steps.rowCount < 3 || analysis.profile().averagesOnly)
        return;
    Numbers later;
    for (size_t row = 1; row < steps.rowCount; ++row)
        later.push_back(steps.number(col::stepTotal, row).value_or(0));
    const double first = steps.number(col::stepTotal, 0).value_or(0);
    const double usual = *median(later);
    if (usual > 0 && first > 2 * usual && percentOf(first - usual, steps.sum(col::stepTotal.id)) >= 10.0)
        findings.push_back(
            {"warm-up-step", steps.text(col::name, 0), first - usual,
             fmt::format("The first step takes {}, against a median of {} for the others, and skews every average.",
                         time(first), time(usual)),
             "Leave it out: choose the steps in the toolbar, or pass --skip-steps 1.", steps.subjectsOf(0)});
}

} // namespace

Findings gatherFindings(const Analysis &analysis)
{
    Findings findings;
    for (const auto rule : {findFakeQuantisation, findDataMovement, findCpuFallback, findLaunchTimes, findIdleDevice,
                            findStalls, findWarmUp})
        rule(analysis, findings);
    for (const auto &rule : analysis.profile().hooks.findingRules)
        rule(analysis, findings);
    std::ranges::stable_sort(findings, std::greater(),
                             [](const Finding &finding) { return std::pair(finding.leads, finding.cost); });
    return findings;
}

Table findingTable(const Findings &findings)
{
    Sheet sheet;
    for (const Finding &finding : findings) {
        sheet.addRow(finding.subjects).set(col::rule, finding.rule).set(col::subject, finding.subject);
        sheet.set(col::cost, finding.cost).set(col::message, finding.evidence + " " + finding.advice);
    }
    return sheet.finish();
}

} // namespace layerscope
