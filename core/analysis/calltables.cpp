#include "core/analysis/tables.h"

#include "core/analysis/names.h"
#include "core/support/containers.h"

#include <unordered_map>

namespace layerscope {
namespace {

constexpr uint32_t noRow = UINT32_MAX;

/// The calls of one row, whatever their kind. What a kind lacks stays uncounted, and so absent.
struct Totals {
    Tally own;
    Tally host;
    Tally device;
    Tally kernel;
    Nanos hostSelf = 0;
    Nanos deviceSelf = 0;
    /// The index of its first call.
    size_t first = 0;

    size_t calls() const { return std::max(own.count, host.count); }

    void add(const Profile &profile, const LayerCall &call)
    {
        own.add(call.cost);
        addHost(profile, call);
    }

    void add(const Profile &profile, const OperatorCall &call)
    {
        if (addHost(profile, call))
            kernel.add(call.kernelTotal);
    }

    void add(const Profile &profile, const ItemCall &call) { own.add(profile.events.duration[call.event]); }

    /// Says whether the call has device time as well.
    template <class Call>
    bool addHost(const Profile &profile, const Call &call)
    {
        host.add(profile.events.duration[call.event]);
        addTime(hostSelf, call.hostSelf);
        if (profile.itemCalls.empty() || profile.events.role[call.event] == Role::Call)
            return false;
        device.add(call.deviceTotal);
        addTime(deviceSelf, call.deviceSelf);
        return true;
    }
};

using SharedTotals = std::shared_ptr<const std::vector<Totals>>;

bool inScope(const Analysis &analysis, const ItemCall &call)
{
    return analysis.counts(call);
}
template <class Call>
bool inScope(const Analysis &analysis, const Call &call)
{
    return analysis.scope().isWhole() || analysis.counts(call.event);
}

/// Adds each call in scope to the row that `rowOf` gives, and the format's own measures to `table`.
template <class Call, class RowOf>
void addUp(const Analysis &analysis, const std::vector<Call> &calls, const std::vector<CallMeasure> &measures,
           std::vector<Totals> &totals, Table &table, RowOf rowOf)
{
    struct Sum {
        Number value;
        size_t count = 0;
    };
    std::vector<std::vector<Sum>> sums(measures.size());
    for (size_t i = 0; i < calls.size(); ++i) {
        const uint32_t row = inScope(analysis, calls[i]) ? static_cast<uint32_t>(rowOf(calls[i])) : noRow;
        if (row == noRow)
            continue;
        if (row >= totals.size())
            totals.resize(size_t(row) + 1);
        if (totals[row].calls() == 0)
            totals[row].first = i;
        totals[row].add(analysis.profile(), calls[i]);
        for (size_t m = 0; m < measures.size(); ++m) {
            if (const Number value = measures[m].value(i)) {
                sums[m].resize(totals.size());
                accumulate(sums[m][row].value, value);
                ++sums[m][row].count;
            }
        }
    }
    table.rowCount = totals.size();
    for (size_t m = 0; m < measures.size(); ++m) {
        std::vector<Value> values;
        for (const Sum &sum : sums[m])
            values.emplace_back(measures[m].combine == CallMeasure::Combine::Sum
                                    ? sum.value
                                    : quotient(sum.value, static_cast<double>(sum.count)));
        table.add(measures[m].spec, std::move(values));
    }
}

void addColumn(Table &table, const ColumnSpec &spec, const SharedTotals &totals, Number (*read)(const Totals &))
{
    table.add(spec, [totals, read](size_t row) { return read((*totals)[row]); });
}

void addTally(Table &table, const SharedTotals &totals, Tally Totals::*tally, const std::array<ColumnSpec, 4> &specs)
{
    const std::array reads = {&Tally::total, &Tally::average, &Tally::min, &Tally::max};
    for (size_t i = 0; i < specs.size(); ++i)
        table.add(specs[i], [totals, tally, read = reads[i]](size_t row) { return ((*totals)[row].*tally.*read)(); });
}

void addCalls(Table &table, const SharedTotals &totals)
{
    table.add(col::calls, [totals](size_t row) { return (*totals)[row].calls(); });
}

void addOwnColumns(Table &table, const SharedTotals &totals)
{
    addTally(table, totals, &Totals::own, {col::total, col::avg, col::min, col::max});
}

void addHostAndDeviceColumns(Table &table, const SharedTotals &totals)
{
    addColumn(table, col::hostTotal, totals, [](const Totals &row) { return row.host.total(); });
    addColumn(table, col::hostSelf, totals, [](const Totals &row) { return row.host.ifAny(row.hostSelf); });
    addTally(table, totals, &Totals::host, {col::hostTotal, col::hostAvg, col::hostMin, col::hostMax});
    addColumn(table, col::deviceTotal, totals, [](const Totals &row) { return row.device.total(); });
    addColumn(table, col::deviceSelf, totals, [](const Totals &row) { return row.device.ifAny(row.deviceSelf); });
    addTally(table, totals, &Totals::device, {col::deviceTotal, col::deviceAvg, col::deviceMin, col::deviceMax});
    addTally(table, totals, &Totals::kernel, {col::kernelTotal, col::kernelAvg, col::kernelMin, col::kernelMax});
}

Table layerCallColumns(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<Totals> rows(profile.layers.size());
    std::vector<Numbers> costs(rows.size());
    Table extras;
    addUp(analysis, profile.layerCalls, profile.layerCallMeasures, rows, extras, [&](const LayerCall &call) {
        costs[call.layer.index()].push_back(toMicros(call.cost));
        return call.layer.index();
    });
    std::vector<Value> medians;
    medians.reserve(costs.size());
    for (Numbers &list : costs)
        medians.emplace_back(median(std::move(list)));

    const SharedTotals totals = shared(std::move(rows));
    Table table{.rowCount = totals->size()};
    addCalls(table, totals);
    addOwnColumns(table, totals);
    table.columns.insert(table.columns.begin() + 3,
                         Table{.rowCount = table.rowCount}.add(col::median, std::move(medians)));
    addPercent(table, col::total);
    Table all;
    addHostAndDeviceColumns(all, totals);
    for (const ColumnSpec &spec : {col::hostTotal, col::hostSelf, col::deviceTotal, col::deviceSelf})
        table.add(spec.onRequest(), all.find(spec.id)->value);
    table.addAll(extras);
    return table;
}

void addLayerText(Table &table, const Profile &profile, const ColumnSpec &spec, std::string Layer::*member)
{
    table.add(spec,
              [&profile, member](size_t row) { return Value::unlessEmpty(profile.layers[LayerId(row)].*member); });
}

/// Adds `name`, the subjects and `fused_ops` for rows that go by an interned name.
void addNames(Table &table, const Profile &profile, std::vector<StringId> list, Ref (*refTo)(RunId, StringId))
{
    const auto names = shared(std::move(list));
    table.add(col::name, [&profile, names](size_t row) { return profile.strings[(*names)[row]]; }).brief =
        [&profile, names](size_t row) { return shortName(profile.strings[(*names)[row]]); };
    table.subjects = [run = profile.id, names, refTo](size_t row) { return Refs{refTo(run, (*names)[row])}; };
}

void addFusedOperators(Table &table, const Profile &profile)
{
    if (profile.hooks.fusedOperators)
        table.add(col::fusedOps, [&profile, name = table.columns.front().value](size_t row) {
            return profile.hooks.fusedOperators(*name(row).text());
        });
}

/// For runs that hold figures rather than calls, a node has the columns of its row in its kind's table.
Table nodeTableByLookUp(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const std::array sources = {&analysis.layerCosts(), &analysis.table(TableId::Operators),
                                &analysis.table(TableId::DeviceItems)};
    std::array<std::unordered_map<StringId, uint32_t>, 3> rowsByName;
    for (size_t kind = 1; kind < sources.size(); ++kind) {
        for (const uint32_t row : sources[kind]->allRows())
            rowsByName[kind][sources[kind]->subjectsOf(row).front().name()] = row;
    }
    Rows rows;
    for (const Node &node : profile.nodes) {
        rows.push_back(node.kind == NodeKind::Layer
                           ? static_cast<uint32_t>(node.layer.index())
                           : lookUp(rowsByName[static_cast<size_t>(node.kind)], node.name).value_or(noRow));
    }
    Table table{.rowCount = rows.size()};
    const auto sourceRows = shared(std::move(rows));
    for (const Table *source : sources) {
        for (const Column &column : source->rowCount ? source->columns : std::vector<Column>()) {
            const std::array perKind = {sources[0]->find(column.spec.id), sources[1]->find(column.spec.id),
                                        sources[2]->find(column.spec.id)};
            table.add(column.spec, [&profile, perKind, sourceRows](size_t node) {
                const Column *own = perKind[static_cast<size_t>(profile.nodes[NodeId(node)].kind)];
                return own && (*sourceRows)[node] != noRow ? own->value((*sourceRows)[node]) : Value();
            });
        }
    }
    return table;
}

} // namespace

void addPercent(Table &table, const ColumnSpec &of)
{
    if (const Column *column = table.find(of.id))
        table.add(col::percent, [read = column->value, whole = table.sum(of.id)](size_t row) {
            return percentOf(read(row).number(), whole);
        });
}

Table layerTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const auto layer = [&profile](size_t row) -> const Layer & { return profile.layers[LayerId(row)]; };
    Table table{.rowCount = profile.layers.size(),
                .subjects = [run = profile.id](size_t row) { return Refs{Ref(run, LayerId(row))}; }};
    table.add(col::name, [layer](size_t row) { return layer(row).name; }).brief = [layer](size_t row) {
        return layer(row).shownName();
    };
    addLayerText(table, profile, col::type, &Layer::type);
    addLayerText(table, profile, col::precision, &Layer::precision);
    table.columns.back().brief = [layer](size_t row) { return Value::unlessEmpty(layer(row).precisionText()); };
    addLayerText(table, profile, col::outputPrecision, &Layer::outputPrecision);
    addLayerText(table, profile, col::device, &Layer::device);
    if (!profile.layerCalls.empty())
        table.addAll(layerCallColumns(analysis));
    if (const auto *own = pointerTo(profile.hooks.tables, TableId::Layers))
        table.addAll((*own)(analysis));
    table.addAll(profile.layerMeasures);

    const auto originsOf = [&profile, layer](size_t limit) {
        return [&profile, layer, limit](size_t row) {
            return layer(row).evidence == Evidence::Unknown ? Value()
                                                            : Value(namesOf(profile, layer(row).origins, limit));
        };
    };
    table.add(col::origins, originsOf(SIZE_MAX)).brief = originsOf(briefListLength);
    if (!table.find(col::originSource.id))
        table.add(col::originSource, [layer](size_t row) {
            return layer(row).origins.empty() ? Value() : Value(nameOf(layer(row).evidence));
        });
    table.add(col::estimatedOrigins, [&profile, layer](size_t row) {
        return layer(row).estimatedOrigins.empty() ? Value() : Value(namesOf(profile, layer(row).estimatedOrigins));
    });
    addLayerText(table, profile, col::tactic, &Layer::tactic);
    return table;
}

Table operatorTable(const Analysis &analysis, bool byShape)
{
    const Profile &profile = analysis.profile();
    std::vector<Totals> rows;
    std::vector<StringId> names;
    IdVector<StringId, uint32_t> rowByName(profile.strings.size(), noRow);
    std::unordered_map<uint64_t, uint32_t> rowByShape;
    Table extras;
    addUp(analysis, profile.operatorCalls, profile.operatorCallMeasures, rows, extras, [&](const OperatorCall &call) {
        if (!call.name)
            return noRow;
        uint32_t &row = byShape ? rowByShape.try_emplace(pairKey(call.name, call.shapes), noRow).first->second
                                : rowByName[call.name];
        if (row == noRow) {
            row = static_cast<uint32_t>(names.size());
            names.push_back(call.name);
        }
        return row;
    });
    const SharedTotals totals = shared(std::move(rows));
    const auto firstCall = [&profile, totals](size_t row) { return profile.operatorCalls[(*totals)[row].first]; };
    Table table{.rowCount = totals->size(), .rankedBy = col::hostSelf.id};
    addNames(table, profile, std::move(names), Ref::toOperator);
    if (byShape)
        table.add(col::inputShapes, [&profile, firstCall](size_t row) {
            return Value::unlessEmpty(profile.strings[firstCall(row).shapes]);
        });
    table.add(col::category.onRequest(), [&profile, firstCall](size_t row) {
        const Role role = profile.events.role[firstCall(row).event];
        return nameOf(role == Role::Layer ? Role::Operator : role);
    });
    addCalls(table, totals);
    addHostAndDeviceColumns(table, totals);
    table.addAll(extras);
    addFusedOperators(table, profile);
    return table;
}

Table itemTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<Totals> rows;
    std::vector<StringId> names;
    IdVector<StringId, std::array<uint32_t, 4>> rowByName(profile.strings.size(), {noRow, noRow, noRow, noRow});
    Table extras;
    addUp(analysis, profile.itemCalls, profile.itemCallMeasures, rows, extras, [&](const ItemCall &call) {
        const StringId name = profile.events.name[call.event];
        uint32_t &row =
            rowByName[name][static_cast<size_t>(profile.events.role[call.event]) - static_cast<size_t>(Role::Kernel)];
        if (row == noRow) {
            row = static_cast<uint32_t>(names.size());
            names.push_back(name);
        }
        return row;
    });
    const SharedTotals totals = shared(std::move(rows));
    Table table{.rowCount = totals->size(), .rankedBy = col::total.id};
    addNames(table, profile, std::move(names), Ref::toItem);
    table.add(col::kind, [&profile, totals](size_t row) {
        return nameOf(profile.events.role[profile.itemCalls[(*totals)[row].first].event]);
    });
    addCalls(table, totals);
    addOwnColumns(table, totals);
    addPercent(table, col::total);
    table.addAll(extras);
    addFusedOperators(table, profile);
    return table;
}

Table nodeTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    if (profile.layerCalls.empty() && profile.operatorCalls.empty() && profile.itemCalls.empty())
        return nodeTableByLookUp(analysis);
    std::vector<Totals> rows(profile.nodes.size());
    Table table;
    addUp(analysis, profile.layerCalls, {}, rows, table, [](const LayerCall &call) { return call.node.index(); });
    addUp(analysis, profile.operatorCalls, {}, rows, table, [](const OperatorCall &call) { return call.node.index(); });
    addUp(analysis, profile.itemCalls, {}, rows, table,
          [&](const ItemCall &call) { return profile.events.node[call.event].index(); });
    const SharedTotals totals = shared(std::move(rows));
    addCalls(table, totals);
    addHostAndDeviceColumns(table, totals);
    addOwnColumns(table, totals);
    // What describes a layer rather than counts its calls holds for each of its nodes.
    for (const Column &column : analysis.layerCosts().columns) {
        if (!table.find(column.spec.id) &&
            (column.spec.unit == Unit::Text || profile.layerMeasures.find(column.spec.id))) {
            table.add(column.spec, [&profile, read = column.value](size_t row) {
                const Node &node = profile.nodes[NodeId(row)];
                return node.kind == NodeKind::Layer ? read(node.layer.index()) : Value();
            });
        }
    }
    return table;
}

} // namespace layerscope
