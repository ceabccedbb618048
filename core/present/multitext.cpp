#include "core/present/multitext.h"

#include "core/analysis/compare/difftable.h"
#include "core/present/captions.h"
#include "core/present/comparisontext.h"
#include "core/present/showntables.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

constexpr ColumnSpec costList{"costs", "Costs"};

/// What the runs are judged by: the first of these that all have.
enum class Basis : uint8_t { OwnWork, Latency, Cost };

Basis basisFor(const MultiComparison &comparison)
{
    const auto allHave = [&](Sides<Number> Comparison::*figures) {
        return std::ranges::all_of(comparison.pairs, [&](const ComparisonPtr &pair) {
            return (*pair.*figures)[baseSide] && (*pair.*figures)[newSide];
        });
    };
    if (allHave(&Comparison::ownWork))
        return Basis::OwnWork;
    return allHave(&Comparison::latencies) ? Basis::Latency : Basis::Cost;
}

Number figureOf(const MultiComparison &comparison, size_t run)
{
    const std::array figures = {comparison.ownWorkOf(run), comparison.latencyOf(run), comparison.totalOf(run)};
    return figures[static_cast<size_t>(basisFor(comparison))];
}

Unit unitOfFigures(const MultiComparison &comparison)
{
    return basisFor(comparison) == Basis::Cost ? comparison.unit() : Unit::Micros;
}

/// `ratio` is the base's figure over the run's.
Standing standingFor(Number ratio, bool isOfSpeed)
{
    constexpr double leastChange = 1.005;
    constexpr double leastFactor = 1.25;
    if (!ratio || *ratio <= 0)
        return {.verdict = "not comparable", .figure = {}};
    const double factor = std::max(*ratio, 1 / *ratio);
    if (factor < leastChange)
        return {.verdict = isOfSpeed ? "as fast" : "as costly", .figure = {}};
    const bool isBetter = *ratio > 1;
    const Sides<std::string_view> words =
        isOfSpeed ? Sides<std::string_view>{"slower", "faster"} : Sides<std::string_view>{"costlier", "cheaper"};
    const std::string size =
        factor < leastFactor ? fmt::format("{:.0f}%", 100 * (factor - 1)) : fmt::format("{:.1f} times", factor);
    return {.verdict = fmt::format("{} {}", size, words[isBetter]), .figure = {}, .trend = isBetter ? -1 : 1};
}

Numbers withGaps(const std::vector<Number> &values)
{
    Numbers list(values.size());
    std::ranges::transform(values, list.begin(), [](Number value) { return value.value_or(NAN); });
    return list;
}

/// A ColumnSpec only points to its key and heading, so the column's reader keeps them.
Column &addNamed(Table &table, const ColumnSpec &like, std::string key, std::string heading, CellReader value)
{
    const auto texts = shared(std::pair(std::move(key), std::move(heading)));
    const ColumnSpec spec(texts->first.c_str(), texts->second, like.unit, like.aggregation, like.shown);
    return table.add(spec, [texts, value = std::move(value)](size_t row) { return value(row); });
}

void addColumnsOfRun(Table &table, const MultiComparison &comparison, size_t run)
{
    const auto &rows = comparison.rows;
    const Aggregation rule = comparison.rowsOf() == tables::blocks ? Aggregation::Inclusive : Aggregation::Sum;
    addNamed(table, col::baseCost.inUnit(comparison.unit()).aggregatedAs(rule), fmt::format("cost_{}", run + 1),
             comparison.run(run).label, [&rows, run](size_t row) { return rows[row].costs[run]; });
    if (run == 0)
        return;
    const auto percent = [&rows, run](size_t row) -> Value {
        const std::vector<Number> &costs = rows[row].costs;
        if (!costs[run])
            return {};
        return percentOf(deltaOf({costs.front(), costs[run]}), costs.front());
    };
    addNamed(table, col::deltaPercent, fmt::format("delta_percent_{}", run + 1), "Change", percent).trend =
        [&rows, run, percent](size_t row) { return rows[row].isNoise[run] ? Value() : percent(row); };
}

} // namespace

std::vector<Standing> standingsOf(const MultiComparison &comparison)
{
    const Unit unit = unitOfFigures(comparison);
    std::vector<Standing> standings;
    for (size_t run = 0; run < comparison.runCount(); ++run) {
        const Number figure = figureOf(comparison, run);
        Standing standing{.verdict = "Baseline", .figure = {}};
        if (run > 0)
            standing =
                standingFor(quotient(figureOf(comparison, 0), figure), unit == Unit::Micros || unit == Unit::Cycles);
        standing.figure = formatAmount(figure, unit);
        standings.push_back(std::move(standing));
    }
    return standings;
}

std::string basisOf(const MultiComparison &comparison)
{
    if (basisFor(comparison) == Basis::OwnWork)
        return "the work of one step outside collectives";
    if (basisFor(comparison) == Basis::Latency)
        return "median latency, as recorded";
    const Comparison &pair = *comparison.pairs.front();
    return fmt::format("{}, summed over the {}s", inSentence(costLabelOf(pair)), pair.noun());
}

Names headlinesOf(const MultiComparison &comparison)
{
    const std::vector<Standing> standings = standingsOf(comparison);
    Names lines;
    for (size_t run = 1; run < standings.size(); ++run) {
        const Standing &standing = standings[run];
        std::string_view link = "than";
        if (standing.trend == 0)
            link = standing.verdict.starts_with("as ") ? "as" : "with";
        lines.push_back(
            fmt::format("{} is {} {} {}", comparison.run(run).label, standing.verdict, link, comparison.run(0).label));
    }
    return lines;
}

std::string titleOf(const MultiComparison &comparison)
{
    Names others;
    for (size_t run = 1; run < comparison.runCount(); ++run)
        others.push_back(comparison.run(run).label);
    return comparison.run(0).label + " → " + join(others, ", ");
}

std::string captionOfCosts(const MultiComparison &comparison)
{
    Names sums;
    for (size_t run = 0; run < comparison.runCount(); ++run)
        sums.push_back(formatQuantity(comparison.totalOf(run), comparison.unit()));
    return fmt::format("{}; in all {}.", costLabelOf(*comparison.pairs.front()), join(sums, ", "));
}

std::string scopeNoteOf(const MultiComparison &comparison)
{
    Names narrowed;
    for (const ComparedRun &run : comparison.request.runs) {
        if (!run.analysis->scope().isWhole())
            narrowed.push_back(titleOf(*run.analysis, run.label));
    }
    return narrowed.empty() ? "" : "Only a part counts: " + join(narrowed, "; ") + ".";
}

Diagnostics allDiagnosticsOf(const MultiComparison &comparison)
{
    Diagnostics all = comparison.diagnostics;
    for (const ComparedRun &run : comparison.request.runs) {
        for (Diagnostic diagnostic : run.diagnostics) {
            const bool isOfAll = std::ranges::all_of(comparison.request.runs, [&](const ComparedRun &other) {
                return std::ranges::count(other.diagnostics, diagnostic.message, &Diagnostic::message) > 0;
            });
            diagnostic.message =
                fmt::format("{}: {}", isOfAll ? "Every run" : "“" + run.label + "”", diagnostic.message);
            if (isOfAll)
                diagnostic.file.clear();
            appendUnique(all, diagnostic);
        }
    }
    return all;
}

Names notesOf(const MultiComparison &comparison, const Comparison *pair)
{
    Names lines;
    for (const ComparedRun &run : comparison.request.runs) {
        if (pair && !hasElement(pair->labels, run.label))
            continue;
        if (!run.note.empty())
            lines.push_back(fmt::format("{}: {}", run.label, run.note));
        for (const auto &[subject, text] : run.notes)
            lines.push_back(fmt::format("{}, {}: {}", run.label, subject, text));
    }
    return lines;
}

std::string labelOfRow(const MultiComparison &comparison, size_t index)
{
    const MultiComparison::Row &row = comparison.rows[index];
    if (comparison.rowsOf() == tables::blocks)
        return row.name;
    const auto rows = std::ranges::find_if_not(row.rows, &Rows::empty);
    const auto run = static_cast<size_t>(rows - row.rows.begin());
    const uint32_t costliest =
        std::ranges::max(*rows, {}, [&](uint32_t own) { return comparison.costsOf(run).cost[own]; });
    const std::string label = labelOfRow(*comparison.run(run).analysis, comparison.tableOf(run), costliest);
    return rows->size() > 1 ? fmt::format("{} and {} more", label, rows->size() - 1) : label;
}

Table costsTable(const MultiComparison &comparison)
{
    const auto &rows = comparison.rows;
    Table table{.rowCount = rows.size()};
    table.subjects = [&comparison](size_t row) { return comparison.subjectsOf(comparison.rows[row]); };
    table.add(col::name, [&rows](size_t row) { return rows[row].name; }).brief = [&comparison](size_t row) {
        return labelOfRow(comparison, row);
    };
    table.add(costList.inUnit(comparison.unit()), [&rows](size_t row) { return withGaps(rows[row].costs); });
    for (size_t run = 0; run < comparison.runCount(); ++run)
        addColumnsOfRun(table, comparison, run);
    table.add(col::match, [&rows](size_t row) { return nameOf(rows[row].match); });
    table.add(col::origins.onRequest(), [&rows](size_t row) { return rows[row].origins; });
    return table;
}

Table shownCostsTable(const MultiComparison &comparison, Room room)
{
    Table table = costsTable(comparison);
    table.remove(costList);
    for (Column &column : table.columns) {
        if (!column.trend)
            continue;
        column.brief = [read = column.value](size_t row) {
            const Number percent = read(row).number();
            return percent ? Value(formatChange(*percent, Unit::Percent)) : Value();
        };
    }
    for (size_t i = 1; room == Room::Narrow && i < table.columns.size(); ++i) {
        Column &change = table.columns[i];
        Column &cost = table.columns[i - 1];
        if (!change.trend)
            continue;
        change.spec.shown = Shown::OnRequest;
        cost.trend = change.trend;
        cost.brief = [read = cost.value, unit = cost.spec.unit, percent = change.value](size_t row) {
            std::string text = formatValue(read(row), unit);
            if (const Number size = percent(row).number())
                text += fmt::format("  {}{:.0f}%", *size < 0 ? "−" : "+", std::abs(*size));
            return text;
        };
    }
    table.find(col::match)->brief = [&comparison](size_t row) {
        const Match match = comparison.rows[row].match;
        return match == Match::NewOnly ? "Not in base" : labelOfMatch(match);
    };
    return table;
}

Table totalsTable(const MultiComparison &comparison)
{
    Names labels;
    std::vector<Number> costs;
    std::vector<Number> latencies;
    std::vector<Number> speedUps;
    for (size_t run = 0; run < comparison.runCount(); ++run) {
        labels.push_back(comparison.run(run).label);
        costs.push_back(comparison.totalOf(run));
        latencies.push_back(comparison.latencyOf(run));
        speedUps.push_back(quotient(figureOf(comparison, 0), figureOf(comparison, run)));
    }
    TableBuilder builder;
    builder.addRow().set({"runs", "Runs"}, labels).set(costList, withGaps(costs));
    builder.set({"latencies_us", "Latencies"}, withGaps(latencies)).set({"speedups", "Speed-ups"}, withGaps(speedUps));
    builder.set({"speedups_by", "Speed-ups by"},
                std::array{"own-work", "latency", "cost"}[static_cast<size_t>(basisFor(comparison))]);
    const Table ofPair = totalsTable(*comparison.pairs.front());
    Table table = builder.finish();
    for (const std::string_view key : {"rows_of", "measure", "per"})
        table.columns.push_back(*ofPair.findByKey(key));
    return table;
}

Table standingsTable(const MultiComparison &comparison)
{
    constexpr ColumnSpec verdict{"verdict", "Against the baseline", Unit::Text, Aggregation::None, Shown::Main};
    constexpr ColumnSpec recordedBy{"format", "Profile", Unit::Text, Aggregation::None, Shown::Main};
    const std::vector<Standing> standings = standingsOf(comparison);
    TableBuilder builder;
    for (size_t run = 0; run < comparison.runCount(); ++run) {
        const Analysis &analysis = *comparison.run(run).analysis;
        const Table &summary = analysis.table(tables::summary);
        builder.addRow().set(col::name.labelled("Run"), comparison.run(run).label);
        builder.set(verdict, standings[run].verdict).set(col::latencyMedian, comparison.latencyOf(run));
        for (const ColumnSpec &spec : {col::layerCount, col::stepCount, col::peakDeviceBytes})
            builder.set(spec, summary.number(spec, 0) > 0.0 ? summary.value(spec, 0) : Value());
        builder.set(recordedBy, analysis.profile().info.formatTitle + ": " + analysis.profile().info.name);
    }
    Table table = builder.finish();
    table.find(verdict)->trend = [standings](size_t run) { return standings[run].trend; };
    addNamed(table, col::baseCost.inUnit(comparison.unit()), "cost", costLabelOf(*comparison.pairs.front()),
             [&comparison](size_t run) { return comparison.totalOf(run); });
    std::rotate(table.columns.begin() + 3, table.columns.end() - 1, table.columns.end());
    return table;
}

} // namespace layerscope
