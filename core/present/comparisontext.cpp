#include "core/present/comparisontext.h"

#include "core/analysis/compare/difftable.h"
#include "core/analysis/labels.h"
#include "core/io/folderscan.h"
#include "core/support/containers.h"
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

std::string periodText(const Comparison &comparison)
{
    const StepCosts::Period period = comparison.costs[baseSide].period;
    return period == StepCosts::Period::Range ? "the range" : fmt::format("one {}", nameOf(period));
}

std::string changeBetween(Number base, Number next)
{
    const Number ratio = quotient(next, base);
    return ratio && *ratio != 1 ? formatChange(100 * (*ratio - 1), Unit::Percent) : "";
}

/// Without a `change`, gives that between the values.
void addFigure(TableBuilder &builder, std::string_view name, const Value &base, const Value &next, Unit unit,
               const std::optional<std::string> &change = {})
{
    // A long text, such as a GPU's name, would push the changes out of view for nothing.
    if ((base.isNull() || base.text()) && base == next)
        return;
    builder.addRow().set(col::name.labelled("Figure"), name);
    builder.set(baseText, formatValue(base, unit)).set(newText, formatValue(next, unit));
    builder.set(changeText, change.value_or(changeBetween(base.number(), next.number())));
}

bool growsWithEachStep(ColumnId id)
{
    constexpr std::array totals = {col::eventCount.id, col::duration.id,    col::wall.id,
                                   col::deviceBusy.id, col::earlierWork.id, col::compute.id,
                                   col::comm.id,       col::commOverlap.id, col::commExposed.id};
    return hasElement(totals, id);
}

/// One id under two headings is two figures, such as the duration of a whole run and that of some steps.
Value figureIn(const Table &summary, const ColumnSpec &spec)
{
    const Column *column = summary.find(spec);
    return column && column->spec.label == spec.label ? column->value(0) : Value();
}

} // namespace

std::string nameOfSide(const Comparison &comparison, size_t side)
{
    if (!comparison.labels[side].empty())
        return comparison.labels[side];
    const RunInfo &info = comparison.runs[side]->profile().info;
    if (labelOfRun(comparison.runs[baseSide]->profile().info) != labelOfRun(comparison.runs[newSide]->profile().info))
        return labelOfRun(info);
    return validUtf8(folderName(owningFolder(info.files.front()))) + "/" + info.name;
}

std::string titleOf(const Comparison &comparison)
{
    return nameOfSide(comparison, baseSide) + " → " + nameOfSide(comparison, newSide);
}

std::string costLabelOf(const Comparison &comparison)
{
    return fmt::format("{} of {}", comparison.measure().label, periodText(comparison));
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
    lines.push_back(headline(fmt::format("Sum of {}s in {}, by {}",
                                         comparison.rowsOf == tables::blocks ? "outermost block" : comparison.noun(),
                                         periodText(comparison), inSentence(comparison.measure().label)),
                             comparison.totals, comparison.unit));
    return lines;
}

Table summariesSideBySide(const Comparison &comparison)
{
    const auto &[baseLatency, newLatency] = comparison.latencies;
    TableBuilder builder;
    addFigure(builder, "Median latency", baseLatency, newLatency, Unit::Micros);
    addFigure(builder, "Throughput (1 / latency)", quotient(microsInSecond, baseLatency),
              quotient(microsInSecond, newLatency), Unit::PerSecond);
    addFigure(builder, costLabelOf(comparison), comparison.totals[baseSide], comparison.totals[newSide],
              comparison.unit);

    const Table &base = comparison.runs[baseSide]->table(tables::summary);
    const Table &next = comparison.runs[newSide]->table(tables::summary);
    const bool stepCountsDiffer = base.number(col::stepCount, 0) != next.number(col::stepCount, 0);
    std::set<std::string_view> shown = {col::latencyMedian.label, col::stepMedian.label}; // The first row has these.
    for (const Table *summary : {&base, &next}) {
        for (const Column &column : summary->columns) {
            const ColumnSpec &spec = column.spec;
            if (!shown.insert(spec.label).second)
                continue;
            std::optional<std::string> change;
            if (stepCountsDiffer && growsWithEachStep(spec.id))
                change = absentMark;
            addFigure(builder, spec.label, figureIn(base, spec), figureIn(next, spec), spec.unit, change);
        }
    }
    return builder.finish();
}

} // namespace layerscope
