#include "core/present/showntables.h"

namespace layerscope {

Table withShares(const Analysis &analysis, TableId id)
{
    Table table = analysis.table(id);
    table.dropEmptyColumns();
    const Ranking ranking = rankingOf(analysis, id);
    if (!ranking.whole)
        return table;

    if (Column *percent = table.find(col::percent))
        percent->spec.shown = Shown::OnRequest;
    const Column cost{.spec = ranking.column->spec.main(), .value = ranking.column->value};
    const Column share{.spec = id == tables::origins ? col::share.unsummed() : col::share,
                       .value = [read = cost.value, whole = ranking.whole](size_t row) {
                           return percentOf(read(row).number(), whole);
                       }};
    // The figure that ranks comes first among the numbers, so that it shows in a narrow dock.
    table.remove(cost.spec);
    const auto firstNumber =
        std::ranges::find_if(table.columns, [](const Column &column) { return isMeasure(column.spec.unit); });
    table.columns.insert(firstNumber, {cost, share});
    return table;
}

Table withShares(const Tree &tree, const Metric &metric)
{
    constexpr size_t widestHeading = 12;
    ColumnSpec cost = col::entryCost.inUnit(metric.unit);
    if (metric.label.size() <= widestHeading)
        cost.label = metric.label;

    Table result{.rowCount = tree.table.rowCount, .subjects = tree.table.subjects};
    result.add(col::name, [entries = tree.entries](size_t row) { return (*entries)[row].name; });
    result.add(cost, [entries = tree.entries](size_t row) { return (*entries)[row].cost; });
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

Table unmeasuredFirst(const Analysis &analysis, const Table &table, const Ranking &ranking)
{
    const auto &layers = analysis.profile().network.layers;
    if (std::ranges::none_of(layers, &Layer::unmeasured))
        return table;
    Rows rows = table.allRows();
    std::ranges::stable_partition(rows, [&](uint32_t row) {
        if (const LayerId layer = table.subjectsOf(row).front().layer())
            return layers[layer].unmeasured;
        return !ranking.cost(row);
    });
    return table.select(std::move(rows));
}

} // namespace layerscope
