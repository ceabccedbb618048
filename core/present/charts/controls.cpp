#include "core/present/charts/controls.h"

#include "core/analysis/precision/precision.h"
#include "core/analysis/ranking.h"
#include "core/present/charts/rollup.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

using Choice = ChartControl::Choice;

template <class T>
Choice setting(const std::string &label, T ChartOptions::*option, std::type_identity_t<T> value)
{
    return {.label = label, .apply = [option, value](ChartOptions &options) { options.*option = value; }};
}

/// Sets the first or the second measure.
Choice measuring(std::string_view label, std::string_view key, size_t slot = 0)
{
    return {.label = std::string(label), .apply = [key, slot](ChartOptions &options) {
                options.measures.resize(std::max(options.measures.size(), slot + 1));
                options.measures[slot] = key;
            }};
}

std::vector<Choice> measureChoices(const std::vector<ColumnSpec> &measures, size_t slot = 0)
{
    std::vector<Choice> choices;
    choices.reserve(measures.size());
    for (const ColumnSpec &measure : measures)
        choices.push_back(measuring(measure.label, measure.id.key(), slot));
    return choices;
}

std::optional<size_t> placeOf(const std::vector<ColumnSpec> &columns, ColumnId id)
{
    const auto found = std::ranges::find(columns, id, &ColumnSpec::id);
    if (found == columns.end())
        return std::nullopt;
    return found - columns.begin();
}

ChartControl rankedOrOneOf(const std::vector<ColumnSpec> &measures)
{
    ChartControl control{.name = "Measure", .choices = {measuring("Ranking metric", "")}, .initial = 0};
    appendAll(control.choices, measureChoices(measures));
    return control;
}

ChartControl colourControl(const std::string &lead)
{
    return {.name = "Colour",
            .choices = {setting(lead + " type", &ChartOptions::colourBy, ColourBy::Type),
                        setting(lead + " precision", &ChartOptions::colourBy, ColourBy::Precision)}};
}

} // namespace

ChartControls layerControls(const ChartInput &input)
{
    ChartControls controls = {rankedOrOneOf(input.analysis->chartableMeasures())};
    if (hasPrecisions(*input.analysis)) {
        controls.push_back(colourControl("Colour by"));
        controls.back().initial = 0;
    }
    return controls;
}

ChartControls rollUpControls(const Analysis &analysis, ColumnId category)
{
    const std::vector<ColumnSpec> &categories = analysis.categoryColumns();
    ChartControl by{.name = "Added up by", .initial = placeOf(categories, category).value_or(0)};
    for (const ColumnSpec &spec : categories)
        by.choices.push_back(setting(std::string(spec.label), &ChartOptions::category, spec.id));
    std::vector<ColumnSpec> sums = analysis.chartableMeasures();
    std::erase_if(sums, [&](const ColumnSpec &spec) { return !canBeAddedUp(analysis, spec); });
    ChartControl measure = rankedOrOneOf(sums);
    measure.choices.insert(measure.choices.begin() + 1, measuring("Count", countMeasure));
    return {by, measure};
}

ChartControls treemapControls(const ChartInput &input)
{
    // The choices are in the order of the enum.
    return {{.name = "Grouping",
             .choices = {setting("Ungrouped", &ChartOptions::grouping, Grouping::None),
                         setting("By name scope", &ChartOptions::grouping, Grouping::Scope),
                         setting("By type", &ChartOptions::grouping, Grouping::Type)},
             .initial = static_cast<size_t>(input.analysis->naturalGrouping())}};
}

ChartControls rooflineControls(const ChartInput &input)
{
    if (input.analysis->isInCycles())
        return {};
    return {colourControl("By")};
}

ChartControls coreControls(const ChartInput &input)
{
    return {{.name = "Measure", .choices = measureChoices(perCoreColumns(*input.analysis)), .initial = 0}};
}

ChartControls holderControls(const ChartInput &)
{
    return {{.name = "Held by",
             .choices = {setting("By operator", &ChartOptions::isSecondForm, false),
                         setting("By block", &ChartOptions::isSecondForm, true)}}};
}

ChartControls scatterControls(const ChartInput &input)
{
    // At first, time against the amount of work, where the run has both.
    const std::vector<ColumnSpec> &measures = input.analysis->chartableMeasures();
    const size_t second = measures.size() > 1 ? 1 : 0;
    const size_t up = std::max(placeOf(measures, col::avg).value_or(0), second);
    const size_t across = std::max(placeOf(measures, col::macs), placeOf(measures, col::outputBytes)).value_or(0);
    return {{.name = "Vertical measure", .choices = measureChoices(measures, 1), .initial = up},
            {.name = "Horizontal measure", .choices = measureChoices(measures, 0), .initial = across},
            colourControl("By")};
}

ChartControls stepControls(const ChartInput &)
{
    return {{.name = "Form",
             .choices = {setting("Each step", &ChartOptions::isSecondForm, false),
                         setting("Histogram", &ChartOptions::isSecondForm, true)}}};
}

ChartControls distributionControls(const ChartInput &input)
{
    const Analysis &analysis = *input.analysis;
    const Profile &profile = analysis.profile();
    const std::vector<ColumnSpec> &measures = analysis.chartableMeasures();
    ChartControl control{.name = "What is spread", .initial = 0};

    const bool layersAreAverages = profile.costModel.lacksCalls() && !profile.network.layers.empty();
    if (!layersAreAverages)
        control.choices.push_back(setting("Calls of the selection", &ChartOptions::isSecondForm, true));
    else if (const Column *ranked = rankColumn(analysis, analysis.table(analysis.mainTable())))
        control.initial = placeOf(measures, ranked->spec).value_or(0);

    const std::string_view rows = analysis.kindOf(analysis.mainTable()).title;
    for (const ColumnSpec &measure : measures)
        control.choices.push_back(
            measuring(fmt::format("{} by {}", rows, inSentence(measure.label)), measure.id.key()));
    return {control};
}

ChartControls runControls(const ChartInput &input)
{
    const Table &runs = input.runs->table();
    std::vector<ColumnSpec> measures;
    const auto offer = [&](const ColumnSpec &spec) {
        if (isMeasure(spec.unit) && runs.hasNumbers(spec) && !placeOf(measures, spec))
            measures.push_back(spec);
    };
    for (const ColumnSpec &mostTelling : {col::latencyMedian, col::latencyMean, col::stepMedian, col::duration})
        offer(mostTelling);
    for (const Column &column : runs.columns)
        offer(column.spec);

    ChartControl control{.name = "Measure of the chart", .initial = 0};
    if (runs.hasNumbers(col::commExposed))
        control.choices.push_back(measuring("Compute and communication", ""));
    appendAll(control.choices, measureChoices(measures));
    return {control};
}

ChartControls rankControls(const ChartInput &input)
{
    ChartControl control{.name = "Measure of the heat map", .initial = 0};
    for (const RankMeasure &measure : rankMeasuresOf(input.runs->jobOf(input.runOfJob)))
        control.choices.push_back(measuring(measure.label, measure.key));
    return {control};
}

ChartControls stackControls(const ChartInput &input)
{
    const auto stackingBy = [](std::string label, ColumnId category) -> ChartControl::Choice {
        return {.label = std::move(label), .apply = [category](ChartOptions &options) { options.category = category; }};
    };
    ChartControl control{.name = "What the bars are stacked by",
                         .choices = {stackingBy("By block", {}), stackingBy("By type", col::type),
                                     stackingBy("By precision", col::precision)}};
    if (!comparesByBlock(*input.multiComparison))
        control.initial = 1;
    return {control};
}

ChartOptions initialOptions(const ChartControls &controls)
{
    ChartOptions options;
    for (const ChartControl &control : controls) {
        if (!control.choices.empty())
            control.choices.at(control.initial.value_or(0)).apply(options);
    }
    return options;
}

} // namespace layerscope
