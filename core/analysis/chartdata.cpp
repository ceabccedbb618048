#include "core/analysis/chartdata.h"

#include "core/analysis/ranking.h"
#include "core/report/quantities.h"
#include "core/report/query.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {

void BarData::set(const std::string &seriesName, Number value)
{
    auto found = std::ranges::find(series, seriesName, &Series::name);
    if (found == series.end())
        found = series.insert(found, {seriesName, {}});
    found->values.resize(categories.size());
    found->values.back() = value;
}

std::vector<ColumnSpec> chartableMeasures(const Analysis &analysis)
{
    const Table &table = analysis.table(analysis.profile().defaultTable());
    std::vector<ColumnSpec> measures;
    for (const Column &column : table.columns) {
        if (column.spec.unit != Unit::Text && column.spec.unit != Unit::Label && table.sum(column.spec.id) > 0.0)
            measures.push_back(column.spec);
    }
    return measures;
}

BarData layerBars(const Analysis &analysis, const BarOptions &options)
{
    const TableId id = analysis.profile().defaultTable();
    const Table &table = analysis.table(id);
    const Ranking ranking = rankingOf(analysis, id);
    const Column *column = options.measure.empty() ? ranking.column : table.find(options.measure);
    Rows rows = column ? filterRows(table, [&](size_t row) { return column->number(row).has_value(); }) : Rows();
    if (!column || rows.empty())
        throw NothingToDraw(fmt::format("This run has no such figure for any {}.", nameOf(id).noun));
    sortRows(rows, column->value, true);

    const std::string label = options.measure.empty() ? ranking.label : std::string(column->spec.label);
    const std::string_view noun = nameOf(id).noun;
    BarData data{fmt::format("{} by {}", label, noun), {}, label, column->spec.unit, options.colourBy};
    const Rows rest(rows.begin() + static_cast<ptrdiff_t>(std::min(rows.size(), options.maxBars)), rows.end());
    const Number whole = column->spec.sums == Sums::No ? std::nullopt : sumOf(*column, rows).number();
    rows.resize(rows.size() - rest.size());
    for (const uint32_t row : rows) {
        const Number share = percentOf(column->number(row), whole);
        data.categories.push_back({formatValue(table.columns.front().shown(row), Unit::Text), table.subjectsOf(row),
                                   share ? formatQuantity(*share, Unit::Percent) + " of all" : ""});
        const std::string key =
            id != TableId::Layers
                ? ""
                : table.text(options.colourBy == ColourBy::Precision ? col::precision : col::type, row);
        data.set(key.empty() ? table.text(col::category, row) : key, column->number(row));
    }
    data.subtitle = rest.empty()
                        ? "All " + counted(rows.size(), noun)
                        : fmt::format("The greatest {} of {}", rows.size(), counted(rows.size() + rest.size(), noun));
    if (const Number others = percentOf(sumOf(*column, rest).number(), whole))
        data.subtitle += fmt::format("; the others hold {}", formatQuantity(*others, Unit::Percent));
    if (const size_t absent = table.rowCount - rows.size() - rest.size())
        data.subtitle += fmt::format("; {} without a figure", counted(absent, noun));
    return data;
}

} // namespace layerscope
