#include "core/runs/bookmark.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/model/names.h"

#include <set>

namespace layerscope {

namespace {

Names pathOfNode(const Profile &profile, NodeId node)
{
    Names path;
    for (; node; node = profile.calls.nodes[node].parent)
        path.emplace_back(profile.shownName(node));
    std::ranges::reverse(path);
    return path;
}

/// Calls visit(ref) for all that a bookmark of this kind can stand for.
template <class Visit>
void forEachOfKind(const Analysis &analysis, std::string_view kind, Visit visit)
{
    const Profile &profile = analysis.profile();
    const auto visitAll = [&](auto ids) {
        for (const auto id : ids)
            visit(Ref(profile.id, id));
    };
    if (kind == "layer") {
        visitAll(profile.network.layers.ids());
    } else if (kind == "origin") {
        visitAll(profile.network.origins.ids());
    } else if (kind == "node") {
        visitAll(profile.calls.nodes.ids());
    } else if (kind == "event") {
        visitAll(profile.timeline.events.ids());
    } else if (kind == "block" || kind == "block-instance") {
        visitAll(analysis.blockMap().blocks.ids());
    } else if (kind == "shapes") {
        for (size_t call = 0; call < profile.calls.operators.size(); ++call)
            visit(Ref::toShapesOf(profile.id, OperatorCallId(call)));
    } else {
        for (const StringId name : profile.strings.ids())
            visit(kind == "operator" ? Ref::toOperator(profile.id, name) : Ref::toItem(profile.id, name));
    }
}

} // namespace

Bookmark bookmarkOf(const Analysis &analysis, Ref ref)
{
    const Profile &profile = analysis.profile();
    if (const BlockId block = ref.block()) {
        const Hierarchy &blocks = analysis.blockMap().blocks;
        return {.kind = blocks[block].folding == Folding::Folded ? "block" : "block-instance",
                .path = blocks.pathOf(block)};
    }
    if (ref.node())
        return {.kind = "node", .path = pathOfNode(profile, ref.node())};
    const std::string name(fullNameOf(profile, ref));
    if (ref.event())
        return {.kind = "event", .path = {name, std::to_string(profile.timeline.events.start[ref.event()])}};
    if (const OperatorCallId call = ref.callWithShapes()) {
        const StringId shapes = profile.calls.operators[call.index()].shapes;
        return {.kind = "shapes", .path = {name, shapes ? std::string(profile.strings[shapes]) : ""}};
    }
    if (ref.name())
        return {.kind = ref.kind() == Ref::Kind::Operator ? "operator" : "device-item", .path = {name}};
    return {.kind = ref.layer() ? "layer" : "origin", .path = {name}};
}

Refs refsOf(const Analysis &analysis, const std::vector<Bookmark> &bookmarks)
{
    std::map<Bookmark, std::optional<Ref>> found;
    std::set<std::string_view> kinds;
    for (const Bookmark &bookmark : bookmarks) {
        found.try_emplace(bookmark);
        kinds.insert(bookmark.kind);
    }
    for (const std::string_view kind : kinds) {
        forEachOfKind(analysis, kind, [&](Ref ref) {
            const auto entry = found.find(bookmarkOf(analysis, ref));
            if (entry != found.end() && !entry->second)
                entry->second = ref;
        });
    }
    Refs refs;
    for (const Bookmark &bookmark : bookmarks) {
        if (const std::optional<Ref> &ref = found.at(bookmark))
            refs.push_back(*ref);
    }
    return refs;
}

} // namespace layerscope
