#include "app/commands.h"

#include "core/analysis/chartdata.h"
#include "core/analysis/search.h"
#include "ui/charts/catalogue.h"

#include <QFile>

namespace layerscope {
namespace {

Names chartNames()
{
    Names names;
    for (const ChartKind &chart : allCharts())
        names.emplace_back(chart.name);
    return names;
}

Refs selectedBy(const Arguments &arguments, const Analysis &analysis)
{
    const auto name = arguments.value("--select");
    const SearchResult found = name ? search(analysis, *name, 1) : SearchResult();
    if (name && found.hits.empty())
        throw UsageError("nothing in this run has the name or uid “" + *name + "”");
    return name ? Refs{found.hits.front().subject} : Refs();
}

Number peakOf(const Arguments &arguments, const std::string &option)
{
    const Number value = parseNumber(arguments.value(option).value_or(""));
    if (arguments.has(option) && value <= 0.0)
        throw UsageError(option + " takes a number above 0");
    return value;
}

ExitStatus exportChart(const Arguments &arguments, Streams streams)
{
    arguments.required("--chart");
    const ChartKind &chart = allCharts()[arguments.choice("--chart", chartNames()).value_or(0)];
    const QString file = QFile::decodeName(arguments.required("-o").c_str());
    const PictureFormat format = pictureFormatOf(file);
    const auto size = arguments.size();

    const auto [analysis, diagnostics] = openRun(arguments.paths(), arguments);
    printDiagnostics(diagnostics, streams.err);
    const auto qt = startQt(Display::Never);
    ChartRequest request{analysis, std::make_shared<Colours>(analysis->profile()), selectedBy(arguments, *analysis),
                         size ? std::optional(size->second) : std::nullopt};
    request.measures = arguments.all("--measure");
    request.peaks = {peakOf(arguments, "--peak-compute"), peakOf(arguments, "--peak-bandwidth")};
    try {
        saveFile(file, encode(chart.make(request), format, size ? QSize(size->first, size->second) : QSize()),
                 analysis->profile().files);
    } catch (const NothingToDraw &reason) {
        throw FileError(analysis->profile().files.front(),
                        "no " + std::string(chart.name) + " chart can be drawn. " + reason.what());
    }
    return ExitStatus::Done;
}

} // namespace

Command exportCommand()
{
    return {"export", "PATH... --chart CHART -o FILE", "Draw a chart, with no display.",
            withRunOptions({
                {"--chart", "CHART", replaced(join(chartNames(), ", "), " steps", "\nsteps")},
                {"-o", "FILE", "a .png, .svg or .pdf"},
                {"--size", "WxH", "in pixels; by default what suits the chart, doubled for PNG"},
                {"--select", "NAME", "the layer, origin or uid to draw around; by default the costliest"},
                {"--measure", "COLUMN", "what layers, types or precision shows, also `count`; twice for scatter"},
                {"--peak-compute", "N", "the roofline's ceiling in GMAC/s, or MACs a cycle"},
                {"--peak-bandwidth", "N", "the same in GB/s, or bytes a cycle"},
            }),
            exportChart};
}

} // namespace layerscope
