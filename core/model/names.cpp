#include "core/model/names.h"

#include "core/model/shortname.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope {
namespace {

std::string_view scopeSeparatorOf(std::string_view name)
{
    for (const std::string_view separator : {"/", "__"}) {
        if (contains(name, separator))
            return separator;
    }
    return ".";
}

} // namespace

Names namesOf(const Profile &profile, const std::vector<OriginId> &origins, size_t limit)
{
    Names names;
    for (size_t i = 0; i < std::min(origins.size(), limit); ++i)
        names.push_back(profile.network.origins[origins[i]].name);
    if (origins.size() > limit)
        names.push_back("and " + withThousands(static_cast<int64_t>(origins.size() - limit)) + " more");
    return names;
}

std::string_view fullNameOf(const Profile &profile, Ref ref)
{
    LAYERSCOPE_ASSERT(!ref.block());
    if (ref.layer())
        return profile.network.layers[ref.layer()].shownName();
    if (ref.origin())
        return profile.network.origins[ref.origin()].name;
    if (ref.node())
        return profile.shownName(ref.node());
    if (const OperatorCallId call = ref.callWithShapes())
        return profile.strings[profile.calls.operators[call.index()].name];
    if (!ref.event())
        return profile.strings[ref.name()];
    const NodeId node = profile.timeline.events.node[ref.event()];
    if (node && profile.calls.nodes[node].kind == NodeKind::Layer)
        return profile.shownName(node);
    return profile.strings[profile.timeline.events.name[ref.event()]];
}

std::string labelOf(const Profile &profile, Ref ref)
{
    return shortName(fullNameOf(profile, ref));
}

std::vector<std::string_view> scopesOf(std::string_view name)
{
    constexpr size_t deepest = 32;
    if (contains(name, " "))
        return {}; // A description, such as "Reformatting CopyNode for /a/b", is no path.
    std::vector<std::string_view> scopes = split(name, scopeSeparatorOf(name));
    scopes.pop_back();
    std::erase(scopes, std::string_view());
    scopes.resize(std::min(scopes.size(), deepest));
    return scopes;
}

} // namespace layerscope
