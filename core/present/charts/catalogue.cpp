#include "core/analysis/precision/precision.h"
#include "core/analysis/ranking.h"
#include "core/present/captions.h"
#include "core/present/charts/chartspec.h"
#include "core/present/charts/comparisoncharts.h"
#include "core/present/charts/controls.h"
#include "core/present/charts/distributions.h"
#include "core/present/charts/multicharts.h"
#include "core/present/charts/rollup.h"
#include "core/present/charts/roofline.h"
#include "core/present/charts/whybars.h"
#include "core/present/comparisontext.h"
#include "core/present/multitext.h"
#include "core/present/ranktext.h"
#include "core/support/errors.h"

// Each chart is declared here, and nowhere else.

namespace layerscope {

namespace {

std::string measureOf(const ChartOptions &options)
{
    return options.measures.empty() ? std::string() : options.measures.front();
}

BarOptions barOptionsOf(const ChartOptions &options)
{
    return {.measure = measureOf(options), .colourBy = options.colourBy, .maxBars = options.maxBars};
}

Refs focusOf(const ChartInput &input)
{
    return chosenOrCostliest(*input.analysis, input.chosen);
}

ChartData barsOrLines(BarData bars)
{
    constexpr size_t mostBars = 120;
    if (bars.categories.size() > mostBars)
        return asLines(bars);
    return bars;
}

template <const TableId &id>
bool offersTable(const Analysis &analysis)
{
    return analysis.offers(id);
}

/// Whether the rows of the main table differ in a column. A look at the first of them must do, since it has to be
/// quick.
bool varies(const Analysis &analysis, ColumnId column)
{
    constexpr size_t mostRows = 2000;
    const Table &table = analysis.table(analysis.mainTable());
    Value first;
    for (size_t row = 0; row < std::min(table.rowCount, mostRows); ++row) {
        const Value value = table.value(column, row);
        if (first.isNull())
            first = value;
        else if (!value.isNull() && value != first)
            return true;
    }
    return false;
}

bool hasCosts(const Analysis &analysis)
{
    return analysis.runCost() > 0.0;
}

ChartSpec layersChart()
{
    const auto titleFor = [](const Analysis &analysis) {
        return "Costliest " + lowerCase(analysis.kindOf(analysis.mainTable()).title);
    };
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return layerBars(*input.analysis, barOptionsOf(options));
    };
    return {.name = "layers",
            .build = build,
            .controls = layerControls,
            .takesMeasure = true,
            .fillsHeight = true,
            .dock = {{.id = "layers-chart",
                      .title = "Costliest layers",
                      .place = DockPlace::LowerCentre,
                      .applies = hasCosts,
                      .titleFor = titleFor}}};
}

template <const ColumnSpec &category>
ChartSpec rollUpChart(std::string_view name, std::string_view title)
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return rollUp(*input.analysis, options.category ? options.category : category.id, barOptionsOf(options));
    };
    const auto controls = [](const ChartInput &input) { return rollUpControls(*input.analysis, category); };
    const auto applies = [](const Analysis &analysis) {
        return std::ranges::count(analysis.categoryColumns(), category.id, &ColumnSpec::id) > 0 &&
               varies(analysis, category);
    };
    return {.name = name,
            .build = build,
            .controls = controls,
            .takesMeasure = true,
            .fillsHeight = true,
            .dock = {{.id = name, .title = title, .place = DockPlace::LowerCentre, .applies = applies}}};
}

ChartSpec blocksChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &) -> ChartData {
        return icicleOf(input.analysis);
    };
    return {.name = "blocks",
            .build = build,
            .dock = {{.id = "blocks-chart",
                      .title = "Blocks",
                      .place = DockPlace::Centre,
                      .applies = offersTable<tables::blocks>}}};
}

ChartSpec treemapChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return treemapOf(input.analysis, options.grouping ? *options.grouping : input.analysis->naturalGrouping());
    };
    return {.name = "treemap",
            .build = build,
            .controls = treemapControls,
            .dock = {{.id = "treemap", .title = "Treemap", .place = DockPlace::Centre, .applies = hasCosts}}};
}

ChartSpec rooflineChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return rooflinePlot(*input.analysis, options.colourBy);
    };
    return {.name = "roofline",
            .build = build,
            .controls = rooflineControls,
            .takesPeaks = true,
            .dock = {{.id = "roofline", .title = "Roofline", .place = DockPlace::LowerRight, .applies = hasRoofline}}};
}

ChartSpec scatterChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        if (options.measures.size() != 2)
            throw NothingToDraw("Name its two columns: --measure X --measure Y.");
        return scatterPlot(*input.analysis, options.measures[0], options.measures[1], options.colourBy);
    };
    // The roofline says the same better. Without amounts of work, only the number of calls could spread the points.
    const auto applies = [](const Analysis &analysis) {
        return analysis.chartableMeasures().size() > 1 && !hasRoofline(analysis) &&
               (varies(analysis, col::outputBytes) || varies(analysis, col::calls));
    };
    return {.name = "scatter",
            .build = build,
            .controls = scatterControls,
            .takesMeasure = true,
            .dock = {{.id = "scatter", .title = "Scatter", .place = DockPlace::LowerRight, .applies = applies}}};
}

ChartData stepHistogram(const ChartInput &input, const ChartOptions &)
{
    return rowHistogram(*input.analysis, tables::steps, {});
}

ChartSpec stepsChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        if (options.isSecondForm)
            return stepHistogram(input, options);
        return barsOrLines(stepBars(*input.analysis));
    };
    const auto applies = [](const Analysis &analysis) {
        return analysis.table(tables::steps).rowCount > 1 || !analysis.format().stageColumns().empty();
    };
    return {.name = "steps",
            .build = build,
            .controls = stepControls,
            .dock = {{.id = "steps", .title = "Steps", .place = DockPlace::LowerRight, .applies = applies}}};
}

ChartData callsHistogram(const ChartInput &input, const ChartOptions &)
{
    return callHistogram(*input.analysis, focusOf(input));
}

ChartSpec distributionChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        if (options.isSecondForm)
            return callsHistogram(input, options);
        return rowHistogram(*input.analysis, input.analysis->mainTable(), measureOf(options));
    };
    const auto applies = [](const Analysis &analysis) {
        return !analysis.profile().costModel.lacksCalls() && analysis.table(tables::steps).rowCount != 1 &&
               hasCosts(analysis);
    };
    return {.name = "distribution",
            .build = build,
            .controls = distributionControls,
            .takesMeasure = true,
            .isInHtmlReport = false,
            .dock = {{.id = "distribution",
                      .title = "Distribution",
                      .place = DockPlace::LowerRight,
                      .applies = applies,
                      .followsSelection = true}}};
}

ChartSpec memoryChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &) -> ChartData {
        return memoryPlot(*input.analysis);
    };
    const auto applies = [](const Analysis &analysis) {
        return std::ranges::count(analysis.profile().timeline.counters, Unit::Bytes, &Counter::unit) > 0;
    };
    return {.name = "memory",
            .build = build,
            .dock = {{.id = "memory", .title = "Memory", .place = DockPlace::LowerRight, .applies = applies}}};
}

ChartSpec holdersChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return holderBars(*input.analysis, options.isSecondForm, options.maxBars);
    };
    return {.name = "allocations",
            .build = build,
            .controls = holderControls,
            .fillsHeight = true,
            .dock = {{.id = "allocations",
                      .title = "At the peak",
                      .place = DockPlace::LowerRight,
                      .applies = offersTable<tables::allocations>}}};
}

bool isOftenIdle(const Analysis &analysis)
{
    constexpr double mostBusy = 70;
    return analysis.table(tables::summary).number(col::deviceBusyPercent, 0).value_or(100) < mostBusy;
}

ChartSpec idleChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return idleBars(*input.analysis, options.maxBars);
    };
    return {.name = "idle",
            .build = build,
            .fillsHeight = true,
            .dock = {{.id = "idle",
                      .title = "Idle time",
                      .place = DockPlace::LowerRight,
                      .applies = offersTable<tables::gapCauses>,
                      .leads = isOftenIdle}}};
}

ChartSpec coresChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return coreHeatmap(*input.analysis, measureOf(options), options.maxBars);
    };
    const auto applies = [](const Analysis &analysis) { return !perCoreColumns(analysis).empty(); };
    return {.name = "cores",
            .build = build,
            .controls = coreControls,
            .takesMeasure = true,
            .takesPeaks = true,
            .fillsHeight = true,
            .dock = {{.id = "cores", .title = "Cores", .place = DockPlace::LowerRight, .applies = applies}}};
}

ChartSpec framesChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &) {
        return barsOrLines(frameBars(*input.analysis));
    };
    return {.name = "frames",
            .build = build,
            .dock = {{.id = "frames",
                      .title = "Frames",
                      .place = DockPlace::LowerRight,
                      .applies = offersTable<tables::frames>}}};
}

ChartSpec criticalPathChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return criticalPathBars(*input.analysis, options.maxBars);
    };
    return {.name = "critical-path",
            .build = build,
            .fillsHeight = true,
            .dock = {{.id = "critical-path",
                      .title = "Latency chain",
                      .place = DockPlace::LowerRight,
                      .applies = offersTable<tables::criticalPath>}}};
}

ChartData fusionChart(const ChartInput &input, const ChartOptions &)
{
    return fusionMapOf(*input.analysis, Highlight(*input.analysis, focusOf(input)));
}

ChartData timelineChart(const ChartInput &input, const ChartOptions &)
{
    const Analysis &analysis = *input.analysis;
    return TimelineChart{.analysis = input.analysis, .span = spanOf(analysis.profile(), analysis.scope())};
}

ChartData graphChart(const ChartInput &input, const ChartOptions &)
{
    return GraphChart{.analysis = input.analysis, .centre = focusOf(input)};
}

ChartSpec runsChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        // Which measure tells most depends on the runs, so the default is the dock's.
        const std::string measure = measureOf(options.measures.empty() ? initialOptions(runControls(input)) : options);
        return runBars(*input.runs, measure, options.maxBars);
    };
    return {.name = "runs",
            .subject = ChartSubject::AllRuns,
            .build = build,
            .controls = runControls,
            .takesMeasure = true,
            .fillsHeight = true};
}

ChartSpec ranksChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return rankHeatmap(input.runs->jobOf(input.runOfJob), measureOf(options));
    };
    return {.name = "ranks",
            .subject = ChartSubject::AllRuns,
            .build = build,
            .controls = rankControls,
            .takesMeasure = true,
            .isOfJob = true};
}

ChartData rankTimelineChart(const ChartInput &input, const ChartOptions &)
{
    return rankTimelineOf(input.runs, input.runOfJob, input.ranks, input.collective);
}

ChartSpec runsByBlockChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        if (options.category)
            return runsByCategory(input.multiComparison, options.category);
        return runsByBlock(input.multiComparison);
    };
    return {.name = "blocks",
            .subject = ChartSubject::MultiComparison,
            .build = build,
            .controls = stackControls,
            .dock = {{.id = "diff-stacks", .title = "All runs", .place = DockPlace::LowerCentre}}};
}

template <const ColumnSpec &category>
ChartData runsByCategoryChart(const ChartInput &input, const ChartOptions &)
{
    return runsByCategory(input.multiComparison, category);
}

ChartSpec changesChart()
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        return changeBars(*input.comparison, options.maxBars);
    };
    return {.name = "changes",
            .subject = ChartSubject::Comparison,
            .build = build,
            .fillsHeight = true,
            .dock = {{.id = "diff-changes", .title = "Top changes", .place = DockPlace::LowerCentre}}};
}

template <const ColumnSpec &category>
ChartSpec comparedRollUpChart(std::string_view name, const ChartDock &dock)
{
    const auto build = [](const ChartInput &input, const ChartOptions &options) -> ChartData {
        // Two bars a row need half as much room again.
        return rollUpBoth(*input.comparison, category, options.maxBars * 2 / 3);
    };
    return {.name = name,
            .subject = ChartSubject::Comparison,
            .build = build,
            .fillsHeight = true,
            .isInHtmlReport = false,
            .dock = dock};
}

bool comparesPrecisions(const Analysis &analysis)
{
    return comparesByLayer(analysis) && hasPrecisions(analysis);
}

/// That of the greatest change.
ChartData comparedFusionChart(const ChartInput &input, const ChartOptions &)
{
    return fusionMapOf(*input.comparison, 0);
}

} // namespace

const std::vector<ChartSpec> &allCharts()
{
    static const std::vector<ChartSpec> charts = {
        layersChart(),
        blocksChart(),
        rollUpChart<col::type>("types", "Types"),
        rollUpChart<col::precision>("precision", "Precision"),
        treemapChart(),
        rooflineChart(),
        criticalPathChart(),
        idleChart(),
        coresChart(),
        framesChart(),
        stepsChart(),
        scatterChart(),
        {.name = "step-histogram", .build = stepHistogram},
        {.name = "calls", .build = callsHistogram, .takesSelection = true},
        distributionChart(),
        memoryChart(),
        holdersChart(),
        {.name = "fusion", .build = fusionChart, .takesSelection = true},
        {.name = "timeline", .build = timelineChart},
        {.name = "graph", .build = graphChart, .takesSelection = true},
        runsChart(),
        ranksChart(),
        {.name = "rank-timeline", .subject = ChartSubject::AllRuns, .build = rankTimelineChart, .isOfJob = true},
        runsByBlockChart(),
        {.name = "types", .subject = ChartSubject::MultiComparison, .build = runsByCategoryChart<col::type>},
        {.name = "precision", .subject = ChartSubject::MultiComparison, .build = runsByCategoryChart<col::precision>},
        changesChart(),
        comparedRollUpChart<col::type>(
            "types",
            {.id = "diff-types", .title = "By type", .place = DockPlace::LowerRight, .applies = comparesByLayer}),
        comparedRollUpChart<col::precision>("precision", {.id = "diff-precision",
                                                          .title = "By precision",
                                                          .place = DockPlace::LowerRight,
                                                          .applies = comparesPrecisions}),
        {.name = "fusion", .subject = ChartSubject::Comparison, .build = comparedFusionChart, .isInHtmlReport = false},
    };
    return charts;
}

const ChartSpec &chartCalled(std::string_view name, ChartSubject subject)
{
    const auto chart = std::ranges::find_if(
        allCharts(), [&](const ChartSpec &spec) { return spec.name == name && spec.subject == subject; });
    LAYERSCOPE_ASSERT(chart != allCharts().end());
    return *chart;
}

std::string subjectTitle(const ChartSpec &chart, const ChartInput &input)
{
    if (chart.subject == ChartSubject::Comparison)
        return titleOf(*input.comparison);
    if (chart.subject == ChartSubject::MultiComparison)
        return titleOf(*input.multiComparison);
    if (chart.subject == ChartSubject::Run)
        return titleOf(*input.analysis, input.label);
    if (!chart.isOfJob)
        return counted(input.runs->digests().size(), "run");
    const RankJob &job = input.runs->jobOf(input.runOfJob);
    return labelOfJob(job) + ": " + inSentence(verdictOn(job).title);
}

} // namespace layerscope
