#include "app/commands.h"
#include "core/analysis/comparison.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "ui/charts/barfigure.h"
#include "ui/text.h"

#include <QFile>
#include <fmt/core.h>
#include <ostream>

namespace layerscope {

namespace {

OpenRun openSide(const Arguments &arguments, size_t side)
{
    return openRun({arguments.paths()[side]}, arguments, arguments.value(side == 0 ? "--base-run" : "--new-run"));
}

void saveChart(const Comparison &comparison, const QString &file)
{
    const auto qt = startQt(Display::Never);
    Names inputs = comparison.runs[0]->profile().files;
    appendAll(inputs, comparison.runs[1]->profile().files);
    const QString runs = plain(comparison.title());
    saveFile(file, encode(toPicture(barFigure(changeBars(comparison, 25), {}), runs), pictureFormatOf(file)), inputs);
}

ExitStatus diff(const Arguments &arguments, Streams streams)
{
    if (arguments.paths().size() != 2)
        throw UsageError("name two profiles: BASE and NEW");
    const auto table = arguments.choice("--table", {"layers", "operators", "device-items"});
    const bool isText = arguments.choice("--format", {"text", "csv", "json"}).value_or(0) == 0;
    const auto gate = arguments.value("--fail-above");
    const Number limit = gate ? parseNumber(before(*gate, "%")) : std::nullopt;
    if (gate && !limit)
        throw UsageError("--fail-above takes a percentage, not “" + *gate + "”");
    const QString picture = QFile::decodeName(arguments.value("-o").value_or("").c_str());
    if (arguments.has("-o"))
        pictureFormatOf(picture);

    auto [base, diagnostics] = openSide(arguments, 0);
    const OpenRun next = openSide(arguments, 1);
    const ComparisonPtr comparison =
        compare(base, next.analysis,
                table ? std::optional(std::array{TableId::Layers, TableId::Operators, TableId::DeviceItems}[*table])
                      : std::nullopt);
    appendAll(diagnostics, next.diagnostics);
    appendAll(diagnostics, comparison->diagnostics);
    if (limit && (comparison->costs[0].isSingleSample || comparison->costs[1].isSingleSample))
        diagnostics.warn({}, "The gate judges single samples, which may differ by noise alone. Record several steps.");
    if (arguments.has("-o"))
        saveChart(*comparison, picture);
    if (isText)
        streams.out << printable(comparison->title()) << '\n' << join(comparison->headlines(), "\n") << "\n\n";
    writeTable(
        comparison->table,
        {base->profile().format, base->profile().name, "diff", diagnostics, {{"totals", comparison->totalsRow()}}},
        arguments, streams);

    const auto [before, after] = comparison->totals;
    if (!limit || *after - *before <= *before * *limit / 100)
        return ExitStatus::Done;
    streams.err << fmt::format("layerscope: the gate tripped: {} against {} is more than {}% higher.\n",
                               formatValue(after, comparison->unit), formatValue(before, comparison->unit), *limit);
    return ExitStatus::GateTripped;
}

} // namespace

Command diffCommand()
{
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", "layers, operators or device-items; by default what suits both runs"},
        {"--format", "FORMAT", "text, csv or json"},
        {"--fail-above", "PERCENT", "exit with status 1 if NEW's total exceeds BASE's by more"},
        {"-o", "FILE", "also draw the greatest changes, as .png, .svg or .pdf"},
        {"--base-run", "NAME", "the run within BASE"},
        {"--new-run", "NAME", "the run within NEW"},
    };
    appendAll(options, queryOptions());
    return {"diff", "BASE NEW", "Compare two runs through their original layers.", withRunOptions(std::move(options)),
            diff};
}

} // namespace layerscope
