#include "app/desktop/desktop.h"

#include "core/present/captions.h"
#include "core/present/multitext.h"
#include "core/support/errors.h"
#include "ui/export/htmlcomparison.h"
#include "ui/export/htmlreport.h"
#include "ui/export/picturefile.h"
#include "ui/session/savefile.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// Those of the run that is drawn, or of the base.
std::shared_ptr<const Colours> coloursOf(const ChartInput &input)
{
    if (input.analysis)
        return std::make_shared<Colours>(input.analysis->profile());
    if (input.multiComparison)
        return std::make_shared<Colours>(input.multiComparison->run(0).analysis->profile());
    if (input.comparison)
        return std::make_shared<Colours>(input.comparison->runs[baseSide]->profile());
    return std::make_shared<Colours>();
}

std::vector<ReportChart> forPage(const std::vector<NamedPicture> &pictures)
{
    std::vector<ReportChart> charts;
    std::ranges::transform(pictures, std::back_inserter(charts), toReportChart);
    return charts;
}

class QtDrawing : public Drawing
{
public:
    void checkPicture(const std::string &file) const override { pictureFormatOf(fromPath(file)); }
    void checkPage() const override {}

    void saveChart(const ChartSpec &chart, const ChartInput &input, const Arguments &arguments,
                   const Names &inputs) const override
    {
        const auto qt = startQt(Display::Never);
        const QString file = fromPath(arguments.required("-o"));
        const std::optional<QSize> size = sizeOf(arguments);
        ChartRequest request{
            .input = input, .colours = coloursOf(input), .options = {.measures = arguments.all("--measure")}};
        if (size)
            request.height = size->height();
        Names untouchable = arguments.paths(); // Also those that turned out to be no profile.
        appendAll(untouchable, inputs);
        try {
            saveFile(file, encode(pictureOf(chart, request), pictureFormatOf(file), size), untouchable);
        } catch (const NothingToDraw &reason) {
            throw FileError(inputs.front(), fmt::format("no {} chart can be drawn. {}", chart.name, reason.what()));
        }
    }

    std::string pageOf(const AnalysisPtr &analysis, const Diagnostics &diagnostics) const override
    {
        const auto qt = startQt(Display::Never);
        const ChartInput input{.analysis = analysis};
        const auto charts =
            forPage(drawableCharts({.input = input, .colours = coloursOf(input)}, ChartChoice::ForHtmlReport));
        return htmlPage(titleOf(*analysis), runHtml({.analysis = analysis, .diagnostics = diagnostics}, charts))
            .toStdString();
    }

    std::string pageOf(const MultiComparisonPtr &comparison) const override
    {
        const auto qt = startQt(Display::Never);
        const auto charts = forPage(
            comparisonCharts(comparison, coloursOf({.multiComparison = comparison}), ChartChoice::ForHtmlReport));
        return htmlPage(titleOf(*comparison), comparisonHtml(comparison, charts)).toStdString();
    }
};

} // namespace

std::optional<QSize> sizeOf(const Arguments &arguments)
{
    const std::optional<PixelSize> size = arguments.size();
    return size ? std::optional(QSize(size->width, size->height)) : std::nullopt;
}

Program desktopProgram()
{
    static const QtDrawing drawing;
    std::vector<Command> commands = sharedCommands(drawing);
    commands.insert(commands.begin() + 1, exportCommand(drawing));
    commands.insert(commands.begin(), windowCommand());
    return {.name = "layerscope", .commands = std::move(commands)};
}

} // namespace layerscope
