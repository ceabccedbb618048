#include "core/analysis/tree/treeshape.h"

#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tree/nodecosts.h"
#include "core/model/names.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <set>
#include <tuple>

namespace layerscope {
namespace {

constexpr uint32_t none = Tree::noParent;

uint32_t append(Entries &entries, Tree::Entry entry)
{
    entries.push_back(std::move(entry));
    return static_cast<uint32_t>(entries.size() - 1);
}

using ScopePath = std::vector<std::string_view>;

/// The scope that all the layer's origins share; none if no origin has any.
std::optional<ScopePath> commonScope(const Profile &profile, const Layer &layer)
{
    std::optional<ScopePath> common;
    for (const OriginId origin : layer.origins) {
        const ScopePath scopes = scopesOf(profile.network.origins[origin].name);
        if (scopes.empty())
            continue;
        if (common)
            common->erase(std::ranges::mismatch(*common, scopes).in1, common->end());
        else
            common = scopes;
    }
    return common;
}

ScopePath scopeOf(const Profile &profile, const Node &node)
{
    if (node.kind == NodeKind::Layer) {
        const Layer &layer = profile.network.layers[node.layer];
        if (layer.scopes)
            return {layer.scopes->begin(), layer.scopes->end()};
        if (auto common = commonScope(profile, layer))
            return std::move(*common);
    }
    return scopesOf(profile.strings[node.name]);
}

std::string_view typeOf(const Profile &profile, const Node &node)
{
    if (node.kind != NodeKind::Layer)
        return node.kind == NodeKind::Operator ? "(operators)" : "(device items)";
    const std::string &type = profile.network.layers[node.layer].type;
    return type.empty() ? "(unknown type)" : std::string_view(type);
}

/// The names of the groups above a root, outermost first.
ScopePath groupsAbove(const Profile &profile, const Node &root, Grouping grouping)
{
    if (grouping == Grouping::Type)
        return {typeOf(profile, root)};
    return scopeOf(profile, root);
}

/// A group with one child gives way to it. If the child is a group too, it takes the name on: `a/b`.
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
        if (entry.kind == NodeKind::Group && childCounts[i] == 1) {
            prefix[i] = entry.name + "/";
            place[i] = entry.parent;
        } else {
            place[i] = append(result, std::move(entry));
        }
    }
    return result;
}

Entries withoutRepeatedScopes(Entries entries)
{
    for (Tree::Entry &entry : entries) {
        if (entry.kind == NodeKind::Group || entry.parent == none || entries[entry.parent].kind != NodeKind::Group)
            continue;
        entry.name = withinScope(entry.name, afterLast(entries[entry.parent].name, "/"));
    }
    return entries;
}

/// What each entry's children leave of its cost.
std::vector<Number> ownCosts(const Entries &entries)
{
    std::vector<Number> own(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        own[i] = entries[i].cost;
        if (entries[i].parent != none && own[entries[i].parent])
            accumulate(own[entries[i].parent], scaled(own[i], -1));
    }
    return own;
}

/// The nodes that ran in scope, and those above them. The window leaves out what was launched before the recording.
IdVector<NodeId, bool> shownNodes(const Analysis &analysis, bool forWindow)
{
    const IdVector<NodeId, Node> &nodes = analysis.profile().calls.nodes;
    const Column *calls = analysis.nodeCosts().find(col::calls);
    const Column *launched = analysis.nodeCosts().find(col::launched);
    IdVector<NodeId, bool> shown(nodes.size());
    for (size_t i = nodes.size(); i-- > 0;) {
        const NodeId id(i);
        const bool ran = !calls || calls->number(i) != 0.0;
        const bool isEarlierWork = launched && nodes[id].kind == NodeKind::DeviceItem && !launched->number(i);
        if (nodes[id].detail)
            shown[id] = forWindow;
        else if (ran && !(forWindow && isEarlierWork))
            shown[id] = true;
        if (shown[id] && nodes[id].parent)
            shown[nodes[id].parent] = true;
    }
    return shown;
}

} // namespace

std::string withinScope(std::string_view name, std::string_view scope)
{
    stripSuffix(name, " (" + std::string(scope) + ")");
    Names parts;
    for (const std::string_view part : split(name, " + ")) {
        const std::string_view rest = after(part, std::string(scope) + "/");
        const bool isPath = !rest.empty() && !contains(part.substr(0, part.size() - rest.size()), " ");
        parts.emplace_back(isPath ? rest : part);
    }
    return join(parts, " + ");
}

Entries topDown(const Analysis &analysis, bool forWindow)
{
    const Profile &profile = analysis.profile();
    const IdVector<NodeId, Number> costs = inclusiveCosts(analysis);
    const IdVector<NodeId, bool> shown = shownNodes(analysis, forWindow);
    Entries entries;
    IdVector<NodeId, uint32_t> place(profile.calls.nodes.size());
    for (const NodeId id : profile.calls.nodes.ids()) {
        const Node &node = profile.calls.nodes[id];
        if (shown[id]) {
            std::string name =
                forWindow ? analysis.run()->labels().of({profile.id, id}) : std::string(profile.strings[node.name]);
            place[id] = append(entries, {.parent = node.parent ? place[node.parent] : none,
                                         .kind = node.kind,
                                         .name = std::move(name),
                                         .node = id,
                                         .cost = costs[id]});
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
            const Node &node = profile.calls.nodes[entry.node];
            for (const std::string_view name : groupsAbove(profile, node, grouping)) {
                const auto [group, isNew] = groups.try_emplace({entry.parent, name});
                if (isNew)
                    group->second = append(result, {.parent = entry.parent, .name = std::string(name)});
                entry.parent = group->second;
                accumulate(result[entry.parent].cost, entry.cost);
            }
        }
        place[i] = append(result, std::move(entry));
    }
    if (dropGroupsOfOne && grouping == Grouping::Scope)
        return withoutRepeatedScopes(withoutGroupsOfOne(result));
    return result;
}

Entries bottomUp(const Analysis &analysis, const Entries &entries)
{
    const Profile &profile = analysis.profile();
    const std::vector<Number> own = ownCosts(entries);
    Entries result;
    std::map<std::tuple<uint32_t, NodeKind, StringId>, uint32_t> known;
    for (uint32_t leaf = 0; leaf < entries.size(); ++leaf) {
        constexpr double roundingNoise = 1e-4;
        if (own[leaf].value_or(0) < roundingNoise)
            continue;
        // It is charged along the way from the entry up to its root, which is the way down in the result.
        uint32_t parent = none;
        for (uint32_t caller = leaf; caller != none; caller = entries[caller].parent) {
            const Tree::Entry &source = entries[caller];
            const auto [entry, isNew] = known.try_emplace({parent, source.kind, profile.calls.nodes[source.node].name});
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

Grouping naturalGrouping(const Profile &profile)
{
    if (profile.calls.naturalGrouping)
        return *profile.calls.naturalGrouping;
    size_t roots = 0;
    size_t scoped = 0;
    std::set<ScopePath> scopes;
    std::set<std::string_view> types;
    for (const Node &node : profile.calls.nodes) {
        if (node.parent || node.kind != NodeKind::Layer)
            continue;
        ++roots;
        const ScopePath scope = scopeOf(profile, node);
        if (!scope.empty())
            ++scoped;
        scopes.insert(scope);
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
    if (types.size() > 1 && types.size() < roots)
        return Grouping::Type;
    return Grouping::None;
}

} // namespace layerscope
