#include "core/analysis/tables/builders.h"
#include "core/analysis/tables/calltotals.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"

#include <array>
#include <unordered_map>

// The tables whose rows go by name: operators and device items.

namespace layerscope {

namespace {

/// A table with the `name` column and its subjects.
Table tableOfNames(const Profile &profile, std::vector<StringId> rows, Ref (*refTo)(RunId, StringId))
{
    const auto names = shared(std::move(rows));
    const auto nameAt = [&profile, names](size_t row) { return profile.strings[(*names)[row]]; };
    Table table{.rowCount = names->size()};
    table.add(col::name, nameAt).brief = [nameAt](size_t row) { return shortName(nameAt(row)); };
    table.subjects = [run = profile.id, names, refTo](size_t row) { return Refs{refTo(run, (*names)[row])}; };
    return table;
}

void addFusedOperators(const FormatExtension &format, Table &table)
{
    if (!format.namesShowFusion())
        return;
    table.add(col::fusedOps, [&format, nameAt = table.at(col::name).value](size_t row) {
        return format.fusedOperators(*nameAt(row).text());
    });
}

enum class ShapeRows : uint8_t { Merged, Apart };

Table operatorsWith(const Analysis &analysis, ShapeRows shapes)
{
    const Profile &profile = analysis.profile();
    CallTotals totals(analysis);
    totals.addByKey(analysis.counted().operators, analysis.format().callMeasures(CallList::Operators),
                    [shapes](const OperatorCall &call) -> uint64_t {
                        if (!call.name)
                            return CallTotals::noRow;
                        return pairKey(shapes == ShapeRows::Apart ? call.shapes : StringId(), call.name);
                    });

    std::vector<StringId> rows;
    std::vector<Value> inputShapes;
    std::vector<Value> categories;
    Refs firstCalls;
    for (size_t row = 0; row < totals.rowCount(); ++row) {
        const OperatorCall &first = profile.calls.operators[totals.firstCallOf(row)];
        rows.push_back(first.name);
        if (shapes == ShapeRows::Apart) {
            inputShapes.push_back(Value::unlessEmpty(profile.strings[first.shapes]));
            firstCalls.push_back(Ref::toShapesOf(profile.id, OperatorCallId(totals.firstCallOf(row))));
        }
        // Where one event is both a layer's call and its operator's, it is listed here as the operator's.
        const Role role = profile.timeline.events.role[first.event];
        categories.emplace_back(nameOf(role == Role::Layer || role == Role::Replayed ? Role::Operator : role));
    }

    Table table = tableOfNames(profile, std::move(rows), Ref::toOperator);
    table.rankedBy = col::hostSelf;
    if (shapes == ShapeRows::Apart) {
        table.add(col::inputShapes, std::move(inputShapes));
        table.subjects = [calls = shared(std::move(firstCalls))](size_t row) { return Refs{(*calls)[row]}; };
    }
    table.add(col::category.onRequest(), std::move(categories));
    totals.addCallsColumn(table);
    totals.addHostAndDeviceColumns(table);
    totals.addMeasureColumns(table);
    addFusedOperators(analysis.format(), table);
    if (!table.hasNumbers(col::hostSelf) && table.hasNumbers(col::deviceSelf))
        table.rankedBy = col::deviceSelf;
    return table;
}

} // namespace

Table operatorTable(const Analysis &analysis)
{
    return operatorsWith(analysis, ShapeRows::Merged);
}

Table operatorTableByShape(const Analysis &analysis)
{
    return operatorsWith(analysis, ShapeRows::Apart);
}

Table itemTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    // A kernel and a copy of the same name are two rows.
    CallTotals totals(analysis);
    totals.addByKey(analysis.counted().items, analysis.format().callMeasures(CallList::Items),
                    [&](const ItemCall &call) {
                        return static_cast<uint64_t>(events.role[call.event]) << 32 | events.name[call.event].index();
                    });

    std::vector<StringId> rows;
    std::vector<Value> kinds;
    for (size_t row = 0; row < totals.rowCount(); ++row) {
        const EventId first = profile.calls.items[totals.firstCallOf(row)].event;
        rows.push_back(events.name[first]);
        kinds.emplace_back(nameOf(events.role[first]));
    }

    Table table = tableOfNames(profile, std::move(rows), Ref::toItem);
    table.rankedBy = col::total;
    table.add(col::kind, std::move(kinds));
    totals.addCallsColumn(table);
    totals.addOwnColumns(table);
    table.find(col::total)->spec.label = col::launched.label;
    addPercent(table, col::total);
    totals.addMeasureColumns(table);
    addFusedOperators(analysis.format(), table);
    if (profile.calls.hasEarlierItems()) {
        table.find(col::total)->spec.label = "With earlier launches";
        totals.addLaunchedColumn(table);
        table.rankedBy = col::launched;
    }
    return table;
}

} // namespace layerscope
