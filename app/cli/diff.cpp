#include "app/cli/commands.h"
#include "core/analysis/compare/comparison.h"
#include "core/analysis/compare/difftable.h"
#include "core/analysis/compare/gate.h"
#include "core/present/comparisontext.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <ostream>

namespace layerscope {

namespace {

AnalysedRun openSide(const Arguments &arguments, size_t side)
{
    return analyseRun({arguments.paths()[side]}, arguments,
                      arguments.value(side == baseSide ? "--base-run" : "--new-run"));
}

Number allowedGrowthOf(const Arguments &arguments)
{
    const auto text = arguments.value("--fail-above");
    if (!text)
        return std::nullopt;
    const Number percent = parseNumber(before(*text, "%"));
    if (!percent)
        throw UsageError("--fail-above takes a percentage, not “" + *text + "”");
    return percent;
}

/// Gives what to say if the gate trips.
std::optional<std::string> judge(const Comparison &comparison, Gate gate, double allowedPercent,
                                 Diagnostics &diagnostics)
{
    const GateFigures figures = figuresFor(gate, comparison);
    if (gate != Gate::Memory && std::ranges::any_of(comparison.costs, &StepCosts::isSingleSample))
        diagnostics.warn({}, "The gate judges single samples, which may differ by noise alone. Record several steps.");
    if (figures.grewBeyond(allowedPercent))
        return fmt::format("the gate tripped: {} against {} is more than {}% higher, in {}.",
                           formatQuantity(figures.next, figures.unit), formatQuantity(figures.base, figures.unit),
                           allowedPercent, figures.what);

    if (comparison.latencies[baseSide] && comparison.latencies[newSide]) {
        const GateFigures latency = figuresFor(Gate::Latency, comparison);
        if (latency.grewBeyond(allowedPercent))
            diagnostics.warn({}, fmt::format("The latency grew by more than {}%, from {} to {}, but the gate judges "
                                             "{}. --gate latency would trip.",
                                             allowedPercent, formatQuantity(latency.base, latency.unit),
                                             formatQuantity(latency.next, latency.unit), figures.what));
    }
    return std::nullopt;
}

ExitStatus diff(const Drawing &drawing, const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    if (arguments.paths().size() != 2)
        throw UsageError("name two profiles: BASE and NEW");
    const std::optional<TableId> table = comparedTableOf(arguments);
    const bool isText = arguments.choice("--format", {"text", "csv", "json"}).value_or(0) == 0;
    const Number allowedGrowth = allowedGrowthOf(arguments);
    const auto gate =
        arguments.chosen<Gate>("--gate", {{"cost", Gate::Cost}, {"latency", Gate::Latency}, {"memory", Gate::Memory}});
    const ChartSpec *chart = chosenChart(arguments, {ChartSubject::Comparison});
    if (chart || arguments.has("-o"))
        drawing.checkPicture(arguments.required("-o"));

    auto [base, diagnostics, inputs] = openSide(arguments, baseSide);
    const AnalysedRun next = openSide(arguments, newSide);
    const ComparisonPtr comparison =
        compare(base, next.analysis, table, arguments.has("--by") ? Measure::Chosen : Measure::OfTable);
    appendAll(inputs, next.inputs);
    appendAll(diagnostics, next.diagnostics);
    appendAll(diagnostics, comparison->diagnostics);
    if (table != tables::blocks)
        noteIgnored(arguments, {"--block"}, "it is for --table blocks", diagnostics);
    std::optional<std::string> tripped;
    if (allowedGrowth)
        tripped = judge(*comparison, gate.value_or(Gate::Cost), *allowedGrowth, diagnostics);
    else
        noteIgnored(arguments, {"--gate"}, "it needs --fail-above", diagnostics);

    if (arguments.has("-o"))
        drawing.saveChart(chart ? *chart : chartCalled("changes", ChartSubject::Comparison), {.comparison = comparison},
                          arguments, inputs);
    if (isText)
        streams.out << printable(titleOf(*comparison)) << '\n'
                    << withCaveat(*comparison, join(headlinesOf(*comparison), "\n")) << "\n\n";
    const RunInfo &info = base->profile().info;
    writeTable(comparison->table,
               {.format = info.format,
                .run = info.name,
                .table = "diff",
                .diagnostics = diagnostics,
                .records = {{"totals", totalsTable(*comparison)}}},
               arguments, streams);
    if (!tripped)
        return ExitStatus::Done;
    streams.err << "layerscope: " << *tripped << '\n';
    return ExitStatus::GateTripped;
}

} // namespace

Command diffCommand(const Drawing &drawing)
{
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", "blocks, layers, operators or device-items; by default what suits both runs"},
        {"--format", "FORMAT", "text, csv or json"},
        {"--fail-above", "PERCENT", "exit with status 1 if NEW's total exceeds BASE's by more"},
        {"--gate", "WHAT", "what --fail-above judges: cost (the default), latency or memory"},
        {"-o", "FILE", "also draw a chart, as .png, .svg or .pdf"},
        {"--chart", "CHART", join(chartNames({ChartSubject::Comparison}), ", ") + "; by default the first"},
        {"--base-run", "NAME", "the run within BASE"},
        {"--new-run", "NAME", "the run within NEW"},
    };
    appendAll(options, queryOptions());
    return {.name = "diff",
            .operands = "BASE NEW",
            .summary = "Compare two runs through their original layers.",
            .options = withRunOptions(std::move(options)),
            .run = std::bind_front(diff, std::cref(drawing))};
}

} // namespace layerscope
