#include "core/present/showntables.h"
#include "core/analysis/compare/difftable.h"
#include "core/analysis/labels.h"
#include "core/analysis/layerlabels.h"
#include "core/model/names.h"
#include "core/model/shortname.h"
#include "core/present/charts/chartdata.h"
#include "core/support/containers.h"

#include <fmt/format.h>
#include <ranges>

namespace layerscope {

namespace {

/// Whether the first column holds names, rather than a rule or a number.
bool namesItsSubjects(const Table &table)
{
    const ColumnSpec &first = table.columns.front().spec;
    return table.subjects && first.unit == Unit::Text && first.id != col::rule.id && first.id != col::path.id;
}

/// "uid 26, 27", "Conv_3, Relu_4 +2": the origins as briefly as they can be told.
std::string briefOriginsOf(const Network &network, const Layer &layer)
{
    constexpr size_t mostNamed = 2;
    constexpr size_t mostUids = 5;
    const bool hasUids = !layer.origins.empty() && network.origins[layer.origins.front()].uid;
    const auto isTelling = [&](OriginId id) {
        return hasUids || layer.origins.size() <= 1 || !containsIgnoringCase(network.origins[id].name, "quantize");
    };
    Names names;
    for (const OriginId id :
         layer.origins | std::views::filter(isTelling) | std::views::take(hasUids ? mostUids : mostNamed)) {
        const Origin &origin = network.origins[id];
        if (origin.uid)
            names.push_back(fmt::format("{}{}", names.empty() ? "uid " : "", *origin.uid));
        else
            names.emplace_back(afterLast(labelOfOrigin(origin), "/"));
    }
    if (names.empty() && !layer.origins.empty())
        return counted(layer.origins.size(), "quantiser");
    const size_t others = layer.origins.size() - names.size();
    return join(names, ", ") + (others ? fmt::format(" +{}", others) : "");
}

/// The cells of a column that lists layers or origins by name.
void shortenLists(const Analysis &analysis, TableId id, Table &table)
{
    const Network &network = analysis.profile().network;
    if (Column *origins = table.find(col::origins); origins && id == tables::layers) {
        origins->brief = [&network, subjects = table.subjects](size_t row) {
            return Value::unlessEmpty(briefOriginsOf(network, network.layers[subjects(row).front().layer()]));
        };
    }
    if (Column *layers = table.find(col::layers); layers && id == tables::origins) {
        layers->brief = [&analysis, &network, subjects = table.subjects](size_t row) {
            Names names;
            for (const LayerId layer :
                 network.origins[subjects(row).front().origin()].layers | std::views::take(briefListLength))
                names.push_back(analysis.run()->labels().ofLayer(layer));
            return names;
        };
    }
}

void shortenCells(const Analysis &analysis, TableId id, Table &table)
{
    if (table.columns.empty())
        return;
    if (namesItsSubjects(table))
        table.columns.front().brief = [&analysis, whole = table](size_t row) {
            return labelOfRow(analysis, whole, row);
        };
    shortenLists(analysis, id, table);
    if (Column *shapes = table.find(col::inputShapes)) {
        shapes->brief = [read = shapes->value](size_t row) {
            const Value raw = read(row);
            return raw.text() ? Value(shortShapes(*raw.text())) : raw;
        };
    }
}

/// Moves the columns that the table has, in this order, to the place ahead of its first figure, and of any
/// column that the user may have added.
void putFirstAmongFigures(Table &table, const std::vector<ColumnId> &ids)
{
    std::vector<Column> moved;
    for (const ColumnId id : ids) {
        if (const Column *column = table.find(id)) {
            moved.push_back(*column);
            moved.back().spec.shown = Shown::Main;
            table.remove(id);
        }
    }
    const auto firstFigure = std::ranges::find_if(table.columns, [](const Column &column) {
        return isMeasure(column.spec.unit) || column.spec.shown == Shown::OnRequest;
    });
    table.columns.insert(firstFigure, moved.begin(), moved.end());
}

/// Where some layers fell back to the CPU, the device matters as much as the type.
void showDeviceIfMixed(const Network &network, Table &layers)
{
    const auto isOn = [&](Processor processor) {
        return std::ranges::count(network.layers, processor, &Layer::processor) > 0;
    };
    const auto device =
        std::ranges::find(layers.columns, col::device.id, [](const Column &column) { return column.spec.id; });
    if (device == layers.columns.end() || !isOn(Processor::Cpu) ||
        !(isOn(Processor::Gpu) || isOn(Processor::OtherAccelerator)))
        return;
    device->spec.shown = Shown::Main;
    std::rotate(layers.columns.begin() + 1, device, device + 1);
}

void addShares(const Ranking &ranking, TableId id, Table &table)
{
    // A second percentage beside the share would only puzzle, and so would the same figure under two ids.
    for (Column &column : table.columns) {
        if (column.spec.id == col::percent.id || column.spec.label == ranking.column->spec.label)
            column.spec.shown = Shown::OnRequest;
    }
    table.add(id == tables::origins ? col::share.unsummed() : col::share,
              [read = ranking.column->value, whole = ranking.whole](size_t row) {
                  return percentOf(read(row).number(), whole);
              });
    // The figure that ranks comes first among the numbers, so that it shows in a narrow dock.
    putFirstAmongFigures(table, {ranking.column->spec.id, col::share});
}

} // namespace

std::string labelOfRow(const Analysis &analysis, const Table &table, size_t row)
{
    const Refs subjects = table.subjectsOf(row);
    if (!subjects.empty() && !subjects.front().block() && namesItsSubjects(table)) {
        const Ref subject = subjects.front();
        const Value name = table.columns.front().value(row);
        // Some rows are named otherwise than what they select, as an NPU's nodes are.
        if (subject.layer() || name == Value(fullNameOf(analysis.profile(), subject)))
            return analysis.run()->labels().of(subject);
    }
    return formatValue(table.columns.front().shown(row), Unit::Text);
}

Table withShares(const Analysis &analysis, TableId id)
{
    Table table = analysis.table(id);
    table.dropEmptyColumns();
    shortenCells(analysis, id, table);
    if (id == tables::layers && !table.columns.empty()) {
        showDeviceIfMixed(analysis.profile().network, table);
        putFirstAmongFigures(table,
                             {col::macs, table.find(col::totalBytes) ? col::totalBytes : col::readBytes, col::origins});
        const auto orderOf = [subjects = table.subjects](size_t row) {
            return subjects(row).front().layer().index() + 1;
        };
        table.columns.insert(table.columns.begin() + 1, {.spec = col::order, .value = orderOf});
    }
    if (const Ranking ranking = rankingOf(analysis, id); ranking.whole)
        addShares(ranking, id, table);
    return table;
}

Table withShares(const Tree &tree)
{
    Table result{.rowCount = tree.table.rowCount, .subjects = tree.table.subjects};
    result.add(col::name, [entries = tree.entries](size_t row) { return (*entries)[row].name; });
    // The caption says which cycles, and the names need the room.
    result.add(tree.cost.unit == Unit::Cycles ? tree.cost.labelled("Cycles") : tree.cost,
               [entries = tree.entries](size_t row) { return (*entries)[row].cost; });
    result.add(col::share.unsummed(), [entries = tree.entries, whole = tree.whole](size_t row) {
        return percentOf((*entries)[row].cost, whole);
    });
    for (const Column &column : tree.table.columns) {
        if (!result.find(column.spec) && column.spec.id != col::path.id)
            result.add(column.spec.id == col::calls.id ? column.spec : column.spec.onRequest(), column.value);
    }
    result.dropEmptyColumns();
    return result;
}

Table withShortNames(const Comparison &comparison)
{
    Table table = comparison.table;
    table.columns.front().brief = [&comparison](size_t row) { return labelOfSet(comparison, row); };
    table.find(col::match)->brief = [&comparison](size_t row) { return labelOfMatch(comparison.sets[row].match); };
    for (const ColumnId change : {col::delta.id, col::deltaPercent.id}) {
        table.find(change)->trend = [&comparison](size_t row) {
            const Table &diff = comparison.table;
            if (comparison.isWaiting(comparison.sets[row]))
                return Value();
            return diff.value(col::withinNoise, row) == Value(true) ? Value() : diff.value(col::delta, row);
        };
    }
    return table;
}

std::string labelOfSet(const Comparison &comparison, size_t set)
{
    if (comparison.rowsOf == tables::blocks)
        return comparison.table.text(col::name, set);
    // It goes by the costliest of its rows, on whichever side that is.
    const auto &rows = comparison.sets[set].rows;
    const auto costliestOn = [&](size_t of) {
        return std::ranges::max(rows[of], {}, [&](uint32_t row) { return comparison.costs[of].cost[row]; });
    };
    const bool takesNew = rows[baseSide].empty() ||
                          (!rows[newSide].empty() && comparison.costs[newSide].cost[costliestOn(newSide)] >
                                                         comparison.costs[baseSide].cost[costliestOn(baseSide)]);
    const size_t side = takesNew ? newSide : baseSide;
    const Analysis &run = *comparison.runs[side];
    const std::string first = labelOfRow(run, run.table(comparison.rowsOf), costliestOn(side));
    return rows[side].size() > 1 ? fmt::format("{} and {} more", first, rows[side].size() - 1) : first;
}

std::string_view labelOfMatch(Match match)
{
    if (match == Match::User)
        return "by hand";
    if (match == Match::BaseOnly)
        return verdict::removed;
    return match == Match::NewOnly ? verdict::added : nameOf(match);
}

} // namespace layerscope
