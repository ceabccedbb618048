#include "core/present/showntables.h"

#include <mutex>
#include <set>

namespace layerscope {

namespace {

/// The `share` column, under a heading that says of what: "% of device time".
ColumnSpec shareOf(std::string_view measure)
{
    // It stands next to the column that it is a share of, so a long name need not be said twice.
    constexpr size_t longestRepeated = 12;
    if (measure.size() > longestRepeated)
        return col::share.labelled("% of all");
    // A ColumnSpec only points to its heading. There are as many of these as there are measures.
    static std::mutex mutex;
    static std::set<std::string> headings;
    const std::scoped_lock lock(mutex);
    return col::share.labelled(*headings.insert("% of " + inSentence(measure)).first);
}

} // namespace

Table withShares(const Analysis &analysis, TableId id)
{
    Table table = analysis.table(id);
    table.dropEmptyColumns();
    const Ranking ranking = rankingOf(analysis, id);
    if (!ranking.whole)
        return table;

    // A second percentage beside the share would only puzzle, and so would the same figure under two ids.
    for (Column &column : table.columns) {
        if (column.spec.id == col::percent.id || column.spec.label == ranking.column->spec.label)
            column.spec.shown = Shown::OnRequest;
    }
    const ColumnSpec shareSpec = shareOf(ranking.label);
    const Column cost{.spec = ranking.column->spec.main(), .value = ranking.column->value};
    const Column share{.spec = id == tables::origins ? shareSpec.unsummed() : shareSpec,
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

Table withShares(const Tree &tree)
{
    Table result{.rowCount = tree.table.rowCount, .subjects = tree.table.subjects};
    result.add(col::name, [entries = tree.entries](size_t row) { return (*entries)[row].name; });
    result.add(tree.cost, [entries = tree.entries](size_t row) { return (*entries)[row].cost; });
    result.add(shareOf(tree.measure).unsummed(), [entries = tree.entries, whole = tree.whole](size_t row) {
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
