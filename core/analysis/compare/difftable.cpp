#include "core/analysis/compare/difftable.h"

#include "core/model/names.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <unordered_set>

namespace layerscope {

namespace {

constexpr ColumnSpec speedUp{"speedup", "Speed-up", Unit::Ratio, Aggregation::None, Shown::Main};
constexpr ColumnSpec basePrecision{"base_precision", "Base precision"};
constexpr ColumnSpec newPrecision{"new_precision", "New precision"};
constexpr ColumnSpec baseLayers{"base_layers", "Base layers"};
constexpr ColumnSpec newLayers{"new_layers", "New layers"};

constexpr ColumnSpec baseRun{"base_run", "Base run"};
constexpr ColumnSpec newRun{"new_run", "New run"};
constexpr ColumnSpec matchedTable{"rows_of", "Rows of"};
constexpr ColumnSpec measureKey{"measure", "Measure"};
constexpr ColumnSpec period{"per", "Per"};
constexpr ColumnSpec baseLatency{"base_latency_us", "Base latency", Unit::Micros};
constexpr ColumnSpec newLatency{"new_latency_us", "New latency", Unit::Micros};

/// What one run has in a matched set. Only layers have more than subjects and names.
struct SetSide {
    Refs subjects;
    Names names;
    Names origins;
    // Each of these has the distinct values, in order.
    Names types;
    Names precisions;
    Names tactics;
    /// How many origins each layer holds, in order of size.
    std::vector<size_t> fusion;
};

SetSide describeSide(const Comparison &comparison, const MatchedSet &set, size_t side)
{
    const Profile &profile = comparison.runs[side]->profile();
    const Table &table = comparison.runs[side]->table(comparison.rowsOf);
    SetSide result;
    for (const uint32_t row : set.rows[side]) {
        const Ref subject = table.subjectsOf(row).front();
        result.subjects.push_back(subject);
        result.names.push_back(pairingNameOf(table, row));
        if (!subject.layer())
            continue;
        const Layer &layer = profile.network.layers[subject.layer()];
        appendAll(result.origins, namesOf(profile, layer.origins));
        result.types.push_back(layer.type);
        result.precisions.push_back(layer.precision);
        result.tactics.push_back(layer.tactic);
        result.fusion.push_back(layer.origins.size());
    }
    for (Names *values : {&result.types, &result.precisions, &result.tactics}) {
        std::erase(*values, "");
        sortUnique(*values);
    }
    std::ranges::sort(result.fusion);
    return result;
}

/// The origins of both sides, each once, in order of appearance.
Names originsOf(const SetSide &base, const SetSide &next)
{
    Names origins;
    std::unordered_set<std::string_view> known;
    for (const SetSide *side : {&base, &next}) {
        for (const std::string &origin : side->origins) {
            if (known.insert(origin).second)
                origins.push_back(origin);
        }
    }
    return origins;
}

/// What one side does not say is no change.
template <class List>
bool differ(const List &base, const List &next)
{
    return !base.empty() && !next.empty() && base != next;
}

Names changesOf(Match match, const SetSide &base, const SetSide &next)
{
    Names changes;
    if (differ(base.precisions, next.precisions))
        changes.emplace_back(nameOf(Change::Precision));
    if (differ(base.tactics, next.tactics))
        changes.emplace_back(nameOf(Change::Tactic));
    const bool isFusedOtherwise = match == Match::Position || match == Match::User
                                      ? base.names.size() != next.names.size()
                                      : match == Match::Origins && differ(base.fusion, next.fusion);
    if (isFusedOtherwise)
        changes.emplace_back(nameOf(Change::Fusion));
    return changes;
}

std::string nameOfSet(const Comparison &comparison, Match match, const Names &origins, const SetSide &side)
{
    if (match == Match::Origins && !origins.empty())
        return nameOfOrigins(origins);
    if ((match == Match::Position || match == Match::User) && side.names.size() > 1)
        return fmt::format("{} and {} more", shortName(side.names.front()), side.names.size() - 1);
    if (comparison.rowsOf == tables::layers)
        return shortName(side.names.front());
    return side.names.front();
}

/// Null unless both runs have enough steps to tell.
Value isWithinNoise(const Comparison &comparison, const MatchedSet &set)
{
    const Number baseSpread = comparison.costs[baseSide].spreadOf(set.rows[baseSide]);
    const Number newSpread = comparison.costs[newSide].spreadOf(set.rows[newSide]);
    const Number delta = deltaOf(comparison.costsOf(set));
    if (!baseSpread || !newSpread || !delta)
        return {};
    return std::abs(*delta) <= *baseSpread + *newSpread;
}

void setCosts(TableBuilder &builder, const Sides<Number> &costs, Unit unit)
{
    const Number delta = deltaOf(costs);
    builder.set(col::baseCost.inUnit(unit), costs[baseSide]);
    builder.set(col::newCost.inUnit(unit), costs[newSide]);
    builder.set(col::delta.inUnit(unit), delta);
    builder.set(col::deltaPercent, percentOf(delta, costs[baseSide]));
    builder.set(speedUp, quotient(costs[baseSide], costs[newSide]));
}

void addRow(TableBuilder &builder, const Comparison &comparison, const MatchedSet &set)
{
    const SetSide base = describeSide(comparison, set, baseSide);
    const SetSide next = describeSide(comparison, set, newSide);
    LAYERSCOPE_ASSERT(!base.names.empty() || !next.names.empty());
    // A row has the name that it had before, and the type that it has now.
    const SetSide &earliest = base.names.empty() ? next : base;
    const SetSide &latest = next.names.empty() ? base : next;
    const Names origins = originsOf(base, next);

    Refs subjects = base.subjects;
    appendAll(subjects, next.subjects);
    builder.addRow(std::move(subjects));
    builder.set(col::name, nameOfSet(comparison, set.match, origins, earliest));
    const Sides<Number> costs = comparison.costsOf(set);
    setCosts(builder, costs, comparison.unit);
    // A layer that is still there, but has no figure, has not gained 100%.
    if (!next.names.empty() && !costs[newSide])
        builder.set(col::deltaPercent, {});
    builder.set(col::match, nameOf(set.match));
    builder.set(col::changes, comparison.rowsOf == tables::layers ? Value(changesOf(set.match, base, next)) : Value());
    builder.set(col::withinNoise, isWithinNoise(comparison, set));
    builder.set(col::type.onRequest(), Value::unlessEmpty(join(latest.types, " + ")));
    builder.set(basePrecision, Value::unlessEmpty(join(base.precisions, ", ")));
    builder.set(newPrecision, Value::unlessEmpty(join(next.precisions, ", ")));
    builder.set(col::origins.onRequest(), origins);
    builder.set(baseLayers, base.names);
    builder.set(newLayers, next.names);
}

} // namespace

std::string_view nameOf(Change change)
{
    constexpr std::array names = {"precision", "tactic", "fusion"};
    return names[static_cast<size_t>(change)];
}

std::string nameOfOrigins(const Names &origins)
{
    return origins.size() > 1 ? fmt::format("{} +{}", origins.front(), origins.size() - 1) : origins.front();
}

Table diffTable(const Comparison &comparison, const Task &task)
{
    LAYERSCOPE_ASSERT(!comparison.sets.empty());
    TableBuilder builder;
    for (const MatchedSet &set : comparison.sets) {
        task.check();
        addRow(builder, comparison, set);
    }
    Table table = builder.finish();
    if (comparison.rowsOf == tables::blocks) {
        // A block includes those inside it.
        for (Column &column : table.columns) {
            if (column.spec.aggregation == Aggregation::Sum)
                column.spec = column.spec.aggregatedAs(Aggregation::Inclusive);
        }
        return table;
    }
    Column &names = table.columns.front();
    names.brief = [read = names.value](size_t row) { return shortName(*read(row).text()); };
    return table;
}

Table totalsTable(const Comparison &comparison)
{
    TableBuilder builder;
    builder.addRow();
    builder.set(baseRun, comparison.runs[baseSide]->profile().info.name);
    builder.set(newRun, comparison.runs[newSide]->profile().info.name);
    builder.set(matchedTable, comparison.rowsOf.key());
    setCosts(builder, comparison.totals, comparison.unit);
    builder.set(baseLatency, comparison.latencies[baseSide]);
    builder.set(newLatency, comparison.latencies[newSide]);
    builder.set(measureKey, comparison.measure().key);
    builder.set(period, nameOf(comparison.costs[baseSide].period));
    return builder.finish();
}

} // namespace layerscope
