#include "core/analysis/treeshape.h"

#include "core/analysis/names.h"
#include "core/analysis/ranking.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <set>

namespace layerscope {
namespace {

constexpr uint32_t none = Tree::noParent;

uint32_t append(Entries &entries, Tree::Entry entry)
{
    entries.push_back(std::move(entry));
    return static_cast<uint32_t>(entries.size() - 1);
}

IdVector<NodeId, Number> inclusiveCosts(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Metric &metric = analysis.metric();
    const Table &table = analysis.nodeCosts();
    const Column *ofItems = table.find(metric.ofItems);
    const Column *ofOthers = table.find(metric.inclusive.empty() ? metric.own.front() : metric.inclusive);
    IdVector<NodeId, Number> costs(profile.nodes.size());
    for (const NodeId id : profile.nodes.ids()) {
        const Node &node = profile.nodes[id];
        if (const Column *column = node.kind == NodeKind::DeviceItem ? ofItems : ofOthers)
            costs[id] = column->number(id.index());
        // Where cost belongs to layers, a layer's operator is that same execution.
        if (!costs[id] && metric.inclusive.empty() && node.kind == NodeKind::Operator && node.parent)
            costs[id] = costs[node.parent];
    }
    for (size_t i = metric.inclusive.empty() ? costs.size() : 0; i-- > 0;) {
        if (const Node &node = profile.nodes[NodeId(i)]; node.kind == NodeKind::Layer && node.parent)
            accumulate(costs[node.parent], costs[NodeId(i)]);
    }
    return costs;
}

/// A fused layer lies in the scope that all its origins share.
std::vector<std::string_view> scopeOf(const Profile &profile, const Node &node)
{
    std::optional<std::vector<std::string_view>> common;
    for (const OriginId origin :
         node.kind == NodeKind::Layer ? profile.layers[node.layer].origins : std::vector<OriginId>()) {
        const std::vector<std::string_view> scopes = scopesOf(profile.origins[origin].name);
        if (common && !scopes.empty())
            common->erase(std::ranges::mismatch(*common, scopes).in1, common->end());
        else if (!scopes.empty())
            common = scopes;
    }
    return common ? *common : scopesOf(profile.strings[node.name]);
}

std::string_view typeOf(const Profile &profile, const Node &node)
{
    if (node.kind != NodeKind::Layer)
        return node.kind == NodeKind::Operator ? "(operators)" : "(device items)";
    const std::string &type = profile.layers[node.layer].type;
    return type.empty() ? "(unknown type)" : std::string_view(type);
}

Entries withoutGroupsOfOne(const Entries &entries)
{
    std::vector<size_t> childCounts(entries.size());
    for (const Tree::Entry &entry : entries) {
        if (entry.parent != none)
            ++childCounts[entry.parent];
    }
    Entries result;
    Rows place(entries.size());
    Names prefix(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        Tree::Entry entry = entries[i];
        if (entry.parent != none) {
            if (entry.kind == NodeKind::Group)
                entry.name.insert(0, prefix[entry.parent]);
            entry.parent = place[entry.parent];
        }
        const bool dropped = entry.kind == NodeKind::Group && childCounts[i] == 1;
        if (dropped)
            prefix[i] = entry.name + "/";
        place[i] = dropped ? entry.parent : append(result, std::move(entry));
    }
    return result;
}

/// Under `body`, `/body/a/Conv + /body/a/Relu` reads `a/Conv + a/Relu`: a narrow tree has no room to say it twice.
Entries withoutRepeatedScopes(Entries entries)
{
    for (Tree::Entry &entry : entries) {
        if (entry.kind == NodeKind::Group || entry.parent == none || entries[entry.parent].kind != NodeKind::Group)
            continue;
        const std::string scope = std::string(afterLast(entries[entry.parent].name, "/")) + "/";
        Names parts;
        for (const std::string_view part : split(entry.name, " + "))
            parts.emplace_back(contains(part, " ") || after(part, scope).empty() ? part : after(part, scope));
        entry.name = join(parts, " + ");
    }
    return entries;
}

} // namespace

Entries topDown(const Analysis &analysis, bool forWindow)
{
    const Profile &profile = analysis.profile();
    const IdVector<NodeId, Number> costs = inclusiveCosts(analysis);
    const Column *calls = analysis.nodeCosts().find(col::calls.id);
    IdVector<NodeId, bool> shown(profile.nodes.size());
    for (size_t i = profile.nodes.size(); i-- > 0;) {
        const Node &node = profile.nodes[NodeId(i)];
        if (!shown[NodeId(i)])
            shown[NodeId(i)] = node.detail ? forWindow : !calls || calls->number(i) != 0.0;
        if (shown[NodeId(i)] && node.parent)
            shown[node.parent] = true;
    }
    Entries entries;
    IdVector<NodeId, uint32_t> place(profile.nodes.size());
    for (const NodeId id : profile.nodes.ids()) {
        const Node &node = profile.nodes[id];
        if (shown[id]) {
            std::string name = forWindow ? shortName(profile.shownName(id)) : std::string(profile.strings[node.name]);
            place[id] =
                append(entries, {node.parent ? place[node.parent] : none, node.kind, std::move(name), id, costs[id]});
        }
    }
    return entries;
}

Entries grouped(const Profile &profile, const Entries &entries, Grouping grouping, bool dropGroupsOfOne)
{
    Entries result;
    Rows place(entries.size());
    std::map<std::pair<uint32_t, std::string_view>, uint32_t> groups;
    for (size_t i = 0; i < entries.size(); ++i) {
        Tree::Entry entry = entries[i];
        if (entry.parent != none) {
            entry.parent = place[entry.parent];
        } else {
            const Node &node = profile.nodes[entry.node];
            for (const std::string_view name :
                 grouping == Grouping::Type ? std::vector{typeOf(profile, node)} : scopeOf(profile, node)) {
                const auto [group, isNew] = groups.try_emplace({entry.parent, name});
                if (isNew)
                    group->second = append(result, {.parent = entry.parent, .name = std::string(name)});
                entry.parent = group->second;
                if (!profile.rootsOverlap)
                    accumulate(result[entry.parent].cost, entry.cost);
            }
        }
        place[i] = append(result, std::move(entry));
    }
    return dropGroupsOfOne && grouping == Grouping::Scope ? withoutRepeatedScopes(withoutGroupsOfOne(result)) : result;
}

Entries bottomUp(const Analysis &analysis, const Entries &entries)
{
    const Profile &profile = analysis.profile();
    std::vector<Number> own(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        own[i] = entries[i].cost;
        if (entries[i].parent != none && own[entries[i].parent])
            accumulate(own[entries[i].parent], scaled(entries[i].cost, -1));
    }
    Entries result;
    std::map<std::tuple<uint32_t, NodeKind, StringId>, uint32_t> known;
    for (uint32_t leaf = 0; leaf < entries.size(); ++leaf) {
        constexpr double roundingNoise = 1e-4;
        if (own[leaf].value_or(0) < roundingNoise)
            continue;
        for (uint32_t caller = leaf, parent = none; caller != none; caller = entries[caller].parent) {
            const Tree::Entry &source = entries[caller];
            const auto [entry, isNew] = known.try_emplace({parent, source.kind, profile.nodes[source.node].name});
            if (isNew)
                entry->second = append(result, {.parent = parent, .kind = source.kind, .name = source.name});
            parent = entry->second;
            accumulate(result[parent].cost, own[leaf]);
            result[parent].subjects.emplace_back(profile.id, source.node);
        }
    }
    for (Tree::Entry &entry : result)
        sortUnique(entry.subjects);
    return result;
}

Entries byShape(const Analysis &analysis)
{
    const Table &table = analysis.table(TableId::OperatorsByShape);
    const Column *cost = rankColumn(analysis, table);
    Entries entries;
    std::map<Refs, uint32_t> operators;
    for (size_t row = 0; cost && row < table.rowCount; ++row) {
        const Refs subjects = table.subjectsOf(row);
        const auto [root, isNew] = operators.try_emplace(subjects);
        if (isNew)
            root->second =
                append(entries, {.kind = NodeKind::Operator, .name = table.text(col::name, row), .subjects = subjects});
        accumulate(entries[root->second].cost, cost->number(row));
        const std::string shapes = table.text(col::inputShapes, row);
        append(entries, {root->second,
                         NodeKind::Operator,
                         shapes.empty() ? "(no shapes)" : shapes,
                         {},
                         cost->number(row),
                         subjects});
    }
    return entries;
}

Grouping naturalGrouping(const Profile &profile)
{
    if (profile.naturalGrouping)
        return *profile.naturalGrouping;
    size_t roots = 0;
    size_t scoped = 0;
    std::set<std::vector<std::string_view>> scopes;
    std::set<std::string_view> types;
    for (const Node &node : profile.nodes) {
        if (node.parent || node.kind != NodeKind::Layer)
            continue;
        ++roots;
        scoped += !scopes.insert(scopeOf(profile, node)).first->empty();
        types.insert(typeOf(profile, node));
    }
    // Scopes help when most layers have one, and some scope above the last level holds several.
    std::set<std::string_view> outermost;
    for (const auto &scope : scopes) {
        if (!scope.empty())
            outermost.insert(scope.front());
    }
    if (scoped * 2 > roots && scopes.size() > 2 && outermost.size() * 4 <= scoped * 3)
        return Grouping::Scope;
    return types.size() > 1 && types.size() < roots ? Grouping::Type : Grouping::None;
}

} // namespace layerscope
