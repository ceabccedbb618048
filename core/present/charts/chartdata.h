#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/tree/tree.h"

#include <stdexcept>

// The numbers behind the charts, free of any drawing. A run that cannot fill a chart throws NothingToDraw.
namespace layerscope {

class NothingToDraw : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

enum class ColourBy : uint8_t {
    Type,
    Precision,
    Series,
    Verdict,
    Stage,
    Cause,
    Operator,
    /// Series n has only category n's bar, in the colour that its subject has everywhere.
    Subject,
};

/// The names of the series that are coloured by ColourBy::Verdict.
namespace verdict {
inline constexpr std::string_view faster = "Faster";
inline constexpr std::string_view slower = "Slower";
inline constexpr std::string_view added = "Only in new";
inline constexpr std::string_view removed = "Only in base";
inline constexpr std::string_view waiting = "Waiting for other ranks";
inline constexpr std::string_view noise = "Within noise";
} // namespace verdict

/// The name of a series that holds all that the others leave. It is grey, however they are coloured.
inline constexpr std::string_view restSeries = "All others";

struct BarData {
    struct Category {
        std::string label;
        Refs subjects;
        /// Further lines for its tooltip.
        std::string note = {};
    };
    /// Stacked on one another; a category has no bar where a value is absent.
    struct Series {
        std::string name;
        std::vector<Number> values;
    };
    enum class Layout : uint8_t { Rows, Columns, RowsSideBySide };

    std::string title;
    std::string subtitle;
    std::string valueLabel;
    Unit unit = Unit::Micros;
    ColourBy colourBy = ColourBy::Series;
    Layout layout = Layout::Rows;
    std::string categoryLabel = {};
    std::vector<Category> categories = {};
    std::vector<Series> series = {};
    /// False where the series only repeat the categories.
    bool hasLegend = true;
    /// Several series lie in one bar, so two that would have one colour get shades of it.
    bool tellsSeriesApart = false;

    /// Sets the last category's value in the series of that name.
    void set(const std::string &seriesName, Number value);
};

/// The merged tree, for drawing as nested rectangles.
struct TreemapData {
    /// The tree points into it.
    AnalysisPtr analysis;
    Tree tree;
    std::string title;
    std::string subtitle;
};

TreemapData treemapOf(const AnalysisPtr &analysis, Grouping grouping);

/// The tree of blocks, for drawing as rows of bars in which each lies under its parent.
struct IcicleData {
    /// The tree points into it.
    AnalysisPtr analysis;
    Tree tree;
    std::string title;
    std::string subtitle;
};

IcicleData icicleOf(const AnalysisPtr &analysis);

/// The column of a table that the user named. Throws NothingToDraw, with the choices, if it has no figures.
const Column &measureCalled(const Analysis &analysis, TableId id, std::string_view key);

/// The column of a table whose text gives a row its colour.
ColumnId colourColumn(ColourBy colourBy);

struct BarOptions {
    /// A column's key, as the user gave it; empty for the chosen metric.
    std::string measure = {};
    ColourBy colourBy = ColourBy::Type;
    size_t maxBars = 20;
};

/// The greatest rows of the main table; the subtitle says what the others hold.
BarData layerBars(const Analysis &analysis, const BarOptions &options);

/// Each step, split into its stages where those are known.
BarData stepBars(const Analysis &analysis);

} // namespace layerscope
