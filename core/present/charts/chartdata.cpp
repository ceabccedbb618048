#include "core/present/charts/chartdata.h"

#include "core/analysis/ranking.h"
#include "core/present/blocktext.h"
#include "core/present/captions.h"
#include "core/present/showntables.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/table/query.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// Below 0 where the host ran ahead, while the device still worked on the step before.
double timeAfterHost(const Table &steps, size_t row)
{
    const Number wall = steps.number(col::wall, row);
    return wall ? *wall - steps.number(col::stepLength, row).value_or(0) : 0;
}

/// Stages divide the host's span, so they can be stacked only where that lies within the wall time.
std::vector<ColumnId> stagesThatFit(const Analysis &analysis)
{
    constexpr double unseenPart = 0.005;
    const Table &steps = analysis.table(tables::steps);
    for (size_t row = 0; row < steps.rowCount; ++row) {
        if (-timeAfterHost(steps, row) > unseenPart * steps.number(col::wall, row).value_or(0))
            return {};
    }
    std::vector<ColumnId> stages = analysis.format().stageColumns();
    std::erase_if(stages, [&](ColumnId stage) { return steps.total(stage) <= 0.0; });
    return stages;
}

std::string spansOfStep(const Table &steps, size_t row)
{
    const Number onDevice = steps.number(col::deviceSpan, row);
    if (!onDevice)
        return {};
    return fmt::format("Host span {}, device span {}", formatQuantity(steps.number(col::stepLength, row), Unit::Micros),
                       formatQuantity(onDevice, Unit::Micros));
}

} // namespace

void BarData::set(const std::string &seriesName, Number value)
{
    auto found = std::ranges::find(series, seriesName, &Series::name);
    if (found == series.end())
        found = series.insert(found, {seriesName, {}});
    found->values.resize(categories.size());
    found->values.back() = value;
}

TreemapData treemapOf(const AnalysisPtr &analysis, Grouping grouping)
{
    Tree tree = buildTree(*analysis, {.grouping = grouping, .forWindow = true});
    if (std::ranges::none_of(tree.roots, [&](uint32_t root) { return tree[root].cost > 0.0; }))
        throw NothingToDraw("This run has no costs to draw.");
    std::string subtitle = "Area is cost. " + shareCaption(*analysis, tree);
    return {.analysis = analysis,
            .tree = std::move(tree),
            .title = "Treemap of " + inSentence(analysis->metric().label),
            .subtitle = std::move(subtitle)};
}

IcicleData icicleOf(const AnalysisPtr &analysis)
{
    if (analysis->runCost().value_or(0) <= 0)
        throw NothingToDraw("This run has no costs to draw.");
    Tree tree = buildTree(*analysis, {.layout = TreeLayout::Blocks, .forWindow = true});
    const auto hasFamily = [](const Tree::Entry &entry) { return entry.family.has_value(); };
    const std::string note = noteOnBlocks(*analysis, tables::blocks);
    if (analysis->blockCosts().inBlocks.value_or(0) <= 0 && std::ranges::none_of(*tree.entries, hasFamily))
        throw NothingToDraw(joinNonEmpty({"This run has no blocks.", note}, " "));
    std::string subtitle = joinNonEmpty(
        {fmt::format("Width is cost, of {}.", runCostText(*analysis)), noteOnEstimates(*analysis), note}, " ");
    return {.analysis = analysis,
            .tree = std::move(tree),
            .title = "Blocks by " + inSentence(analysis->metric().label),
            .subtitle = std::move(subtitle)};
}

const Column &measureCalled(const Analysis &analysis, TableId id, std::string_view key)
{
    const Table &table = analysis.table(id);
    const Column *column = table.findByKey(key);
    if (column && isMeasure(column->spec.unit) && table.hasNumbers(column->spec))
        return *column;
    Names keys;
    for (const Column &other : table.columns) {
        if (isMeasure(other.spec.unit) && table.hasNumbers(other.spec))
            keys.emplace_back(other.spec.id.key());
    }
    throw NothingToDraw(fmt::format("No {} of this run has a figure “{}”. They have: {}", analysis.kindOf(id).noun, key,
                                    join(keys, ", ")));
}

ColumnId colourColumn(ColourBy colourBy)
{
    return colourBy == ColourBy::Precision ? col::precision : col::type;
}

BarData layerBars(const Analysis &analysis, const BarOptions &options)
{
    const TableId id = analysis.mainTable();
    const std::string_view noun = analysis.kindOf(id).noun;
    const Table &table = analysis.table(id);
    const Ranking ranking = rankingOf(analysis, id);
    const Column *column = options.measure.empty() ? ranking.column : &measureCalled(analysis, id, options.measure);
    if (!column || !table.hasNumbers(column->spec))
        throw NothingToDraw(fmt::format("This run has no such figure for any {}.", noun));

    Rows measured = filterRows(table, [&](size_t row) { return column->number(row).has_value(); });
    sortRows(measured, column->value, true);
    // Bars of no length would only crowd the others.
    const auto withLength =
        static_cast<size_t>(std::ranges::count_if(measured, [&](uint32_t row) { return column->number(row) != 0.0; }));
    const size_t barCount = std::min(withLength > 0 ? withLength : measured.size(), options.maxBars);
    const auto cut = measured.begin() + static_cast<ptrdiff_t>(barCount);
    const Rows drawn(measured.begin(), cut);
    const Rows others(cut, measured.end());
    const bool isRanked = column == ranking.column;
    const Number whole = isRanked ? ranking.whole : aggregate(*column, measured).number();

    const std::string label(column->spec.label);
    BarData data{.title = fmt::format("{} by {}", label, noun),
                 .subtitle = "All " + counted(drawn.size(), noun),
                 .valueLabel = label,
                 .unit = column->spec.unit,
                 .colourBy = options.colourBy};
    // Only layers have colours by type or precision.
    const ColumnId series = id == tables::layers ? colourColumn(options.colourBy) : col::category.id;
    if (analysis.profile().network.layers.empty()) {
        data.colourBy = ColourBy::Subject;
        data.hasLegend = false;
    }
    for (const uint32_t row : drawn) {
        const Number share = percentOf(column->number(row), whole);
        data.categories.push_back({.label = labelOfRow(analysis, table, row),
                                   .subjects = table.subjectsOf(row),
                                   .note = share ? fmt::format("{} of {}", formatQuantity(share, Unit::Percent),
                                                               formatAmount(whole, data.unit))
                                                 : ""});
        data.set(data.colourBy == ColourBy::Subject ? std::to_string(row) : table.text(series, row),
                 column->number(row));
    }

    if (!others.empty())
        data.subtitle = fmt::format("Top {} of {}", drawn.size(), counted(measured.size(), noun));
    if (const Number share = percentOf(aggregate(*column, others).number(), whole))
        data.subtitle += fmt::format("; the others hold {} of {}", formatQuantity(share, Unit::Percent),
                                     formatAmount(whole, data.unit));
    if (const auto outside = remainderOf(ranking.percentInRows); outside && isRanked)
        data.subtitle +=
            fmt::format("; {} of the run's {} lies outside any {}", *outside, formatAmount(whole, data.unit), noun);
    if (measured.size() < table.rowCount)
        data.subtitle += fmt::format("; {} without a figure", counted(table.rowCount - measured.size(), noun));
    return data;
}

BarData stepBars(const Analysis &analysis)
{
    const Table &steps = analysis.table(tables::steps);
    const Column *length = steps.find(steps.rankedBy);
    if (steps.rowCount == 0 || !length)
        throw NothingToDraw(whyEmpty(analysis, tables::steps));
    const std::vector<ColumnId> stages = stagesThatFit(analysis);

    const std::string whose = steps.hasNumbers(col::deviceSpan) ? " (host)" : "";
    const Unit unit = length->spec.unit;
    BarData data{.title = "Steps",
                 .subtitle =
                     fmt::format("{}, median {} {}", counted(steps.rowCount, "step"), inSentence(length->spec.label),
                                 formatQuantity(median(steps.numbers(length->spec)), unit)),
                 .valueLabel = std::string(length->spec.label),
                 .unit = unit,
                 .colourBy = ColourBy::Stage,
                 .layout = BarData::Layout::Columns,
                 .categoryLabel = "Step"};
    for (size_t row = 0; row < steps.rowCount; ++row) {
        data.categories.push_back(
            {.label = steps.text(col::name, row), .subjects = steps.subjectsOf(row), .note = spansOfStep(steps, row)});
        for (const ColumnId stage : stages)
            data.set(std::string(steps.at(stage).spec.label) + whose, steps.number(stage, row));
        if (stages.empty())
            data.set("", length->number(row));
        else if (const double wait = timeAfterHost(steps, row); wait > 0)
            data.set("Device still at work", wait);
    }
    return data;
}

} // namespace layerscope
