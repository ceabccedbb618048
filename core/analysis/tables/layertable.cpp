#include "core/analysis/tables/builders.h"
#include "core/analysis/tables/calltotals.h"
#include "core/model/names.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

/// For the total, average, median, least and greatest cost of a layer's calls.
using CostLabels = std::array<std::string_view, 5>;

/// A layer's cost is its device self time where its kernels were recorded, and otherwise its host self time.
CostLabels costLabelsOf(const Profile &profile)
{
    const auto &costsDeviceTime = profile.calls.nesting.costsDeviceTime;
    if (profile.costModel.callsAreLaidEndToEnd)
        return {col::total.label, col::avg.label, col::median.label, col::min.label, col::max.label};
    const bool isOnDevice = profile.costModel.callsRunOnDevice;
    if (!isOnDevice && !hasElement(costsDeviceTime, true))
        return {col::hostSelf.label, "Host self per call", "Host self, median", "Host self, min", "Host self, max"};
    if (isOnDevice || !hasElement(costsDeviceTime, false))
        return {col::deviceSelf.label, "Device self per call", "Device self, median", "Device self, min",
                "Device self, max"};
    return {"Layer time", "Layer time per call", "Layer time, median", "Layer time, min", "Layer time, max"};
}

void addCallColumns(const Analysis &analysis, Table &table)
{
    std::vector<Numbers> costs(table.rowCount);
    CallTotals totals(analysis, table.rowCount);
    totals.add(analysis.counted().layers, analysis.format().callMeasures(CallList::Layers),
               [](const LayerCall &call) { return call.layer.index(); });
    for (const LayerCall &call : analysis.counted().layers)
        costs[call.layer.index()].push_back(toMicros(call.cost));
    std::vector<Value> medians;
    medians.reserve(costs.size());
    for (Numbers &list : costs)
        medians.emplace_back(median(std::move(list)));

    // A layer shows only some of the columns that calls have, and in an order of its own.
    Table all{.rowCount = table.rowCount};
    totals.addCallsColumn(all);
    totals.addOwnColumns(all);
    totals.addHostAndDeviceColumns(all);
    all.add(col::median, std::move(medians));
    addPercent(all, col::total);
    const auto [total, average, middle, least, greatest] = costLabelsOf(analysis.profile());
    for (const ColumnSpec &spec :
         {col::calls, col::total.labelled(total), col::avg.labelled(average), col::median.labelled(middle),
          col::min.labelled(least), col::max.labelled(greatest), col::percent})
        table.add(spec, all.at(spec).value);
    for (const ColumnSpec &spec : {col::hostTotal, col::hostSelf, col::deviceTotal, col::deviceSelf})
        table.add(spec.onRequest(), all.at(spec).value);
    totals.addMeasureColumns(table);
}

/// Turns a function of a layer into the reader of a column.
template <class Read>
CellReader ofLayer(const Profile &profile, Read read)
{
    return [&profile, read](size_t row) -> Value { return read(profile.network.layers[LayerId(row)]); };
}

CellReader textOfLayer(const Profile &profile, std::string Layer::*member)
{
    return ofLayer(profile, [member](const Layer &layer) { return Value::unlessEmpty(layer.*member); });
}

CellReader originNames(const Profile &profile, size_t limit)
{
    return ofLayer(profile, [&profile, limit](const Layer &layer) -> Value {
        if (layer.evidence == Evidence::Unknown)
            return {}; // An empty list would claim that it has none.
        return namesOf(profile, layer.origins, limit);
    });
}

void addOriginColumns(const Profile &profile, Table &table)
{
    table.add(col::origins, originNames(profile, SIZE_MAX)).brief = originNames(profile, briefListLength);
    if (!table.find(col::originSource)) { // A format may have words of its own for this.
        table.add(col::originSource, ofLayer(profile, [](const Layer &layer) {
                      return layer.origins.empty() ? Value() : Value(nameOf(layer.evidence));
                  }));
    }
    table.add(col::estimatedOrigins, ofLayer(profile, [&profile](const Layer &layer) {
                  return layer.estimatedOrigins.empty() ? Value() : Value(namesOf(profile, layer.estimatedOrigins));
              }));
}

} // namespace

void addPercent(Table &table, ColumnId of)
{
    const Column *column = table.find(of);
    if (!column)
        return;
    table.add(col::percent, [read = column->value, whole = table.total(of)](size_t row) {
        return percentOf(read(row).number(), whole);
    });
}

Table layerCostTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    Table table{.rowCount = profile.network.layers.size(),
                .subjects = [run = profile.id](size_t row) { return Refs{Ref(run, LayerId(row))}; }};
    table.add(col::name, ofLayer(profile, [](const Layer &layer) { return layer.name; })).brief =
        ofLayer(profile, [](const Layer &layer) { return layer.shownName(); });
    const auto recordedType = [](const Layer &layer) {
        return Value::unlessEmpty(layer.recordedType.value_or(layer.type));
    };
    table.add(col::type, ofLayer(profile, recordedType)).brief = textOfLayer(profile, &Layer::type);
    table.add(col::precision, textOfLayer(profile, &Layer::precision)).brief =
        ofLayer(profile, [](const Layer &layer) { return Value::unlessEmpty(layer.precisionText()); });
    table.add(col::outputPrecision, textOfLayer(profile, &Layer::outputPrecision));
    table.add(col::device, textOfLayer(profile, &Layer::device));
    if (!profile.calls.layers.empty())
        addCallColumns(analysis, table);
    table.addAll(analysis.format().layerColumns(analysis));
    addOriginColumns(profile, table);
    table.add(col::tactic, textOfLayer(profile, &Layer::tactic));
    return table;
}

Table layerTable(const Analysis &analysis)
{
    const Table &all = analysis.layerCosts();
    if (analysis.scope().isWhole())
        return all;
    Rows ran = all.allRows();
    std::erase_if(ran, [&](uint32_t row) { return all.number(col::calls, row) == 0.0; });
    return all.select(std::move(ran));
}

} // namespace layerscope
