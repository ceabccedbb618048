#pragma once

#include "core/analysis/compare/multicomparison.h"
#include "core/present/charts/heatmap.h"
#include "core/present/charts/plots.h"
#include "core/present/charts/rankcharts.h"
#include "core/present/fusionmap.h"
#include "core/runs/runset.h"

namespace layerscope {

/// What a chart is of.
enum class ChartSubject : uint8_t {
    Run,
    /// A base, and one run that is compared with it.
    Comparison,
    /// All the runs that are compared.
    MultiComparison,
    /// The digests of all the runs that were opened together.
    AllRuns,
};

/// The data to draw from. A chart uses the part that its subject names.
struct ChartInput {
    AnalysisPtr analysis = {};
    /// What the chart centres on, in that run; without any, the costliest layer.
    Refs chosen = {};
    ComparisonPtr comparison = {};
    MultiComparisonPtr multiComparison = {};
    RunSetPtr runs = {};
    /// For a chart of ranks: one of `runs` whose job is meant; which of its ranks to show, if not the usual ones; and
    /// the collective to mark.
    size_t runOfJob = 0;
    std::vector<size_t> ranks = {};
    std::optional<size_t> collective = {};
    /// The user's, for the run of `analysis`.
    std::string label = {};
};

/// All that options on the command line and controls in a dock can set. A chart ignores what it has no use for.
struct ChartOptions {
    /// Columns' keys in place of the chosen metric; for the scatter, two.
    Names measures = {};
    /// What a roll-up adds up by, in place of its usual column.
    ColumnId category = {};
    ColourBy colourBy = ColourBy::Type;
    std::optional<Grouping> grouping = {};
    /// For a dock that has two forms: the steps as a histogram; the distribution of the selection's calls; memory by
    /// block.
    bool isSecondForm = false;
    size_t maxBars = 25;
};

// These two are laid out where they are drawn: one needs the timeline's index, and the other Graphviz.
struct TimelineChart {
    AnalysisPtr analysis;
    std::optional<Span> span;
};
struct GraphChart {
    AnalysisPtr analysis;
    Refs centre;
};

using ChartData = std::variant<BarData, PlotData, HeatmapData, TreemapData, IcicleData, RankTimeline, FusionMap,
                               TimelineChart, GraphChart>;

/// A chooser above a chart.
struct ChartControl {
    struct Choice {
        std::string label;
        std::function<void(ChartOptions &)> apply;
    };

    std::string name;
    std::vector<Choice> choices = {};
    /// The choice for a new run; without one, what the user had chosen stays.
    std::optional<size_t> initial = {};
};

/// Where a dock stands at first. Docks in one place share it as tabs. The order is that of columns, left to right.
enum class DockPlace : uint8_t { Left, LowerLeft, Centre, LowerCentre, Right, LowerRight, Bottom };

/// How a chart appears in the window.
struct ChartDock {
    /// Stored layouts name docks by this, so it must never change.
    std::string_view id;
    std::string_view title;
    DockPlace place;
    /// Whether to show it for the open run; without this, always. It runs on the GUI thread, so it must be quick.
    bool (*applies)(const Analysis &) = nullptr;
    /// Whether it says more about this run than the tabs ahead of it. It must be quick too.
    bool (*leads)(const Analysis &) = nullptr;
    /// In place of `title`, where that depends on the run.
    std::string (*titleFor)(const Analysis &) = nullptr;
    /// It is built again when the selection changes.
    bool followsSelection = false;
};

/// The one declaration of a chart. `export`, `diff -o`, All Charts, the HTML report and the docks all go by it.
struct ChartSpec {
    /// As `--chart` takes it: of `diff` for a pair, of `compare` for several runs, and otherwise of `export`.
    std::string_view name;
    ChartSubject subject = ChartSubject::Run;
    /// Runs on any thread. Throws NothingToDraw.
    ChartData (*build)(const ChartInput &, const ChartOptions &);
    std::vector<ChartControl> (*controls)(const ChartInput &) = nullptr;
    // What it heeds, so that a command can say which of its options it ignores.
    bool takesMeasure = false;
    bool takesSelection = false;
    bool takesPeaks = false;
    /// Of all the runs, it shows only the ranks of one job.
    bool isOfJob = false;
    /// It heeds `maxBars`, so it is built again when its height changes.
    bool fillsHeight = false;
    bool isInHtmlReport = true;
    /// None for a chart that is a form of another dock, or whose dock does more than show it.
    std::optional<ChartDock> dock = {};
};

const std::vector<ChartSpec> &allCharts();

/// The chart must exist.
const ChartSpec &chartCalled(std::string_view name, ChartSubject subject);

/// What a picture of the chart says that it shows: a run and its scope, the two runs, or their number.
std::string subjectTitle(const ChartSpec &chart, const ChartInput &input);

} // namespace layerscope
