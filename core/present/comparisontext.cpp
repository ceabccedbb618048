#include "core/present/comparisontext.h"

#include "core/analysis/compare/difftable.h"
#include "core/io/folderscan.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

constexpr ColumnSpec baseText = col::baseCost.meaning("text").inUnit(Unit::Text).unsummed();
constexpr ColumnSpec newText = col::newCost.meaning("text").inUnit(Unit::Text).unsummed();
constexpr ColumnSpec changeText{"change", "Change", Unit::Text, Aggregation::None, Shown::Main};

std::string headline(std::string_view what, const Sides<Number> &values, Unit unit)
{
    std::string text =
        fmt::format("{}: {} → {}", what, formatQuantity(values[baseSide], unit), formatQuantity(values[newSide], unit));
    if (const Number percent = percentOf(deltaOf(values), values[baseSide]))
        text += fmt::format(" ({})", formatChange(*percent, Unit::Percent));
    return text;
}

void addFigure(TableBuilder &builder, std::string_view name, const Value &base, const Value &next, Unit unit)
{
    if (base.isNull() && next.isNull())
        return;
    const Number ratio = quotient(next.number(), base.number());
    builder.addRow().set(col::name.labelled("Figure"), name);
    builder.set(baseText, formatValue(base, unit)).set(newText, formatValue(next, unit));
    builder.set(changeText, ratio && *ratio != 1 ? formatChange(100 * (*ratio - 1), Unit::Percent) : "");
}

} // namespace

std::string nameOfSide(const Comparison &comparison, size_t side)
{
    const RunInfo &info = comparison.runs[side]->profile().info;
    if (comparison.runs[baseSide]->profile().info.name != comparison.runs[newSide]->profile().info.name)
        return info.name;
    return validUtf8(folderName(owningFolder(info.files.front()))) + "/" + info.name;
}

std::string titleOf(const Comparison &comparison)
{
    return nameOfSide(comparison, baseSide) + " → " + nameOfSide(comparison, newSide);
}

std::string costLabelOf(const Comparison &comparison)
{
    return fmt::format("{} of one {}", comparison.measure().label, comparison.costs[baseSide].period);
}

std::string withCaveat(const Comparison &comparison, const std::string &text)
{
    return comparison.modelsMayDiffer ? fmt::format("{} {}", modelsMayDifferText, text) : text;
}

Names headlinesOf(const Comparison &comparison)
{
    Names lines;
    if (comparison.latencies[baseSide] && comparison.latencies[newSide])
        lines.push_back(headline("Median latency, as recorded", comparison.latencies, Unit::Micros));
    lines.push_back(headline(fmt::format("Sum of {}s in one {}, by {}", comparison.noun(),
                                         comparison.costs[baseSide].period, inSentence(comparison.measure().label)),
                             comparison.totals, comparison.unit));
    return lines;
}

Table summariesSideBySide(const Comparison &comparison)
{
    constexpr double microsInSecond = 1e6;
    const auto &[baseLatency, newLatency] = comparison.latencies;
    TableBuilder builder;
    addFigure(builder, "Median latency", baseLatency, newLatency, Unit::Micros);
    addFigure(builder, "Steps a second", quotient(microsInSecond, baseLatency), quotient(microsInSecond, newLatency),
              Unit::PerSecond);
    addFigure(builder, costLabelOf(comparison), comparison.totals[baseSide], comparison.totals[newSide],
              comparison.unit);

    const Table &base = comparison.runs[baseSide]->table(tables::summary);
    const Table &next = comparison.runs[newSide]->table(tables::summary);
    std::set<ColumnId> shown = {col::latencyMedian, col::stepMedian}; // The first row has these.
    for (const Table *summary : {&base, &next}) {
        for (const Column &column : summary->columns) {
            if (shown.insert(column.spec).second)
                addFigure(builder, column.spec.label, base.value(column.spec, 0), next.value(column.spec, 0),
                          column.spec.unit);
        }
    }
    return builder.finish();
}

} // namespace layerscope
