#include "core/present/search.h"

#include "core/model/names.h"
#include "core/support/text.h"

namespace layerscope {
namespace {

enum class Fit : uint8_t { Uid, Whole, Start, Part };

std::optional<Fit> fitOf(std::string_view name, std::string_view text)
{
    if (!containsIgnoringCase(name, text))
        return std::nullopt;
    return name.size() == text.size()                                ? Fit::Whole
           : containsIgnoringCase(name.substr(0, text.size()), text) ? Fit::Start
                                                                     : Fit::Part;
}

std::string noteOn(const Profile &profile, Ref ref)
{
    Names parts;
    if (ref.layer()) {
        parts = {"layer", profile.network.layers[ref.layer()].type};
    } else if (ref.origin()) {
        const Origin &origin = profile.network.origins[ref.origin()];
        parts = {"origin", origin.uid ? "uid " + std::to_string(*origin.uid) : "", origin.type};
    } else {
        parts = {ref.kind() == Ref::Kind::Operator ? "operator" : "device item"};
    }
    return joinNonEmpty(std::move(parts), " · ");
}

} // namespace

SearchResult search(const Analysis &analysis, std::string_view text, size_t limit, const Task &task)
{
    const Profile &profile = analysis.profile();
    text = trimmed(text);
    if (text.empty())
        return {};
    std::string_view digits = text;
    if (!stripPrefix(digits, "#"))
        stripPrefix(digits, "uid ");
    const auto uid = parseInteger(trimmed(digits));

    std::vector<std::pair<Fit, Ref>> found;
    const auto consider = [&](std::optional<Fit> fit, Ref ref) {
        task.check();
        if (fit)
            found.emplace_back(*fit, ref);
    };
    for (const LayerId id : profile.network.layers.ids()) {
        const auto fit = fitOf(profile.network.layers[id].name, text);
        consider(fit ? fit : fitOf(profile.network.layers[id].alias, text), {profile.id, id});
    }
    for (const OriginId id : profile.network.origins.ids())
        consider(uid && profile.network.origins[id].uid == uid ? Fit::Uid
                                                               : fitOf(profile.network.origins[id].name, text),
                 {profile.id, id});
    std::vector<bool> seen(2 * profile.strings.size());
    const auto considerNamed = [&](Ref ref) {
        const size_t key = 2 * ref.name().index() + (ref.kind() == Ref::Kind::Item);
        if (!seen[key])
            consider(fitOf(profile.strings[ref.name()], text), ref);
        seen[key] = true;
    };
    for (const TableKind &kind : analysis.run()->tables) {
        if (!kind.rowsGoByName)
            continue;
        const Table &table = analysis.table(kind.id);
        for (size_t row = 0; row < table.rowCount; ++row)
            considerNamed(table.subjectsOf(row).front());
    }
    for (const Node &node : profile.calls.nodes) {
        if (node.kind != NodeKind::Layer)
            considerNamed((node.kind == NodeKind::Operator ? Ref::toOperator : Ref::toItem)(profile.id, node.name));
    }

    std::ranges::stable_sort(found, {}, [](const auto &entry) { return entry.first; });
    SearchResult result{{}, found.size()};
    for (size_t i = 0; i < std::min(limit, found.size()); ++i)
        result.hits.push_back({found[i].second, labelOf(profile, found[i].second), noteOn(profile, found[i].second)});
    return result;
}

} // namespace layerscope
