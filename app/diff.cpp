#include "app/commands.h"
#include "core/analysis/compare/comparison.h"
#include "core/analysis/compare/difftable.h"
#include "core/present/comparisontext.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "ui/export/picturefile.h"
#include "ui/style/text.h"

#include <fmt/format.h>

#include <ostream>

namespace layerscope {

namespace {

AnalysedRun openSide(const Arguments &arguments, size_t side)
{
    return analyseRun({arguments.paths()[side]}, arguments,
                      arguments.value(side == baseSide ? "--base-run" : "--new-run"));
}

Number gateOf(const Arguments &arguments)
{
    const auto text = arguments.value("--fail-above");
    if (!text)
        return std::nullopt;
    const Number percent = parseNumber(before(*text, "%"));
    if (!percent)
        throw UsageError("--fail-above takes a percentage, not “" + *text + "”");
    return percent;
}

ExitStatus judge(const Comparison &comparison, double allowedPercent, std::ostream &err)
{
    const auto [before, after] = comparison.totals;
    LAYERSCOPE_ASSERT(before && after);
    if (*after - *before <= *before * allowedPercent / 100)
        return ExitStatus::Done;
    err << fmt::format("layerscope: the gate tripped: {} against {} is more than {}% higher.\n",
                       formatQuantity(after, comparison.unit), formatQuantity(before, comparison.unit), allowedPercent);
    return ExitStatus::GateTripped;
}

void drawComparison(const ChartSpec &chart, const ComparisonPtr &comparison, const Arguments &arguments)
{
    const Profile &base = comparison->runs[baseSide]->profile();
    Names inputs = base.info.files;
    appendAll(inputs, comparison->runs[newSide]->profile().info.files);
    saveChart(chart, {.input = {.comparison = comparison}, .colours = std::make_shared<Colours>(base)}, arguments,
              inputs);
}

ExitStatus diff(const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    if (arguments.paths().size() != 2)
        throw UsageError("name two profiles: BASE and NEW");
    const auto table = arguments.chosen<TableId>(
        "--table",
        {{"layers", tables::layers}, {"operators", tables::operators}, {"device-items", tables::deviceItems}});
    const bool isText = arguments.choice("--format", {"text", "csv", "json"}).value_or(0) == 0;
    const Number gate = gateOf(arguments);
    const ChartSpec *chart = chosenChart(arguments, {ChartSubject::Comparison});
    if (chart || arguments.has("-o"))
        pictureFormatOf(fromPath(arguments.required("-o")));

    auto [base, diagnostics] = openSide(arguments, baseSide);
    const AnalysedRun next = openSide(arguments, newSide);
    const ComparisonPtr comparison = compare(base, next.analysis, table);
    appendAll(diagnostics, next.diagnostics);
    appendAll(diagnostics, comparison->diagnostics);
    if (gate && std::ranges::any_of(comparison->costs, &StepCosts::isSingleSample))
        diagnostics.warn({}, "The gate judges single samples, which may differ by noise alone. Record several steps.");

    if (arguments.has("-o"))
        drawComparison(chart ? *chart : chartCalled("changes", ChartSubject::Comparison), comparison, arguments);
    if (isText)
        streams.out << printable(titleOf(*comparison)) << '\n' << join(headlinesOf(*comparison), "\n") << "\n\n";
    const RunInfo &info = base->profile().info;
    writeTable(comparison->table,
               {.format = info.format,
                .run = info.name,
                .table = "diff",
                .diagnostics = diagnostics,
                .records = {{"totals", totalsTable(*comparison)}}},
               arguments, streams);
    return gate ? judge(*comparison, *gate, streams.err) : ExitStatus::Done;
}

} // namespace

Command diffCommand()
{
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", "layers, operators or device-items; by default what suits both runs"},
        {"--format", "FORMAT", "text, csv or json"},
        {"--fail-above", "PERCENT", "exit with status 1 if NEW's total exceeds BASE's by more"},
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
            .run = diff};
}

} // namespace layerscope
