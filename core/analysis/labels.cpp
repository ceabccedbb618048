#include "core/analysis/labels.h"

#include "core/analysis/layerlabels.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <filesystem>
#include <fmt/format.h>
#include <map>
#include <numeric>

namespace layerscope {
namespace {

Names wordsOf(std::string_view name)
{
    static const Pattern word("[A-Za-z0-9]+");
    Names words;
    while (const auto match = word.search(name)) {
        words.emplace_back((*match)[0]);
        name.remove_prefix(static_cast<size_t>((*match)[0].data() - name.data()) + (*match)[0].size());
    }
    return words;
}

/// A compiler names a graph by a long hash, whose start is enough to tell it from the others.
std::string withShortHash(std::string name)
{
    constexpr size_t shortestHash = 32;
    constexpr size_t keptLetters = 6;
    static const Pattern hash(R"( ([a-z0-9]{32,})( |$))");
    if (const auto match = name.size() > shortestHash ? hash.search(name) : std::nullopt)
        name.erase(static_cast<size_t>((*match)[1].data() - name.data()) + keptLetters,
                   (*match)[1].size() - keptLetters);
    return name;
}

/// For each of some names, the first word that not all of them have, such as an element type. Where they differ only
/// in numbers, the first of those that differs.
Names firstDifferences(const Names &names)
{
    std::vector<Names> words(names.size());
    std::ranges::transform(names, words.begin(), [](const std::string &name) { return wordsOf(demangled(name)); });
    std::map<std::string, size_t> users;
    for (Names own : words) {
        sortUnique(own);
        for (const std::string &word : own)
            ++users[word];
    }
    const auto isTelling = [&](const std::string &word) {
        return users[word] < names.size() && !isDigit(word.front()) &&
               !isAnyOf(word, {"at", "c10", "native", "std", "anonymous", "namespace", "const", "lambda", "operator",
                               "detail", "internal"});
    };
    Names differences;
    for (const Names &own : words) {
        const auto found = std::ranges::find_if(own, isTelling);
        differences.push_back(found == own.end() ? "" : *found);
    }
    if (std::ranges::count(differences, differences.front()) < std::ssize(differences))
        return differences;

    size_t common = words.front().size();
    for (const Names &other : words)
        common = std::min(common, static_cast<size_t>(std::ranges::mismatch(words.front(), other).in2 - other.begin()));
    for (size_t i = 0; i < words.size(); ++i)
        differences[i] = common < words[i].size() ? "(" + words[i][common] + ")" : "";
    return differences;
}

} // namespace

Labels::Labels(const Profile &profile) : m_profile(profile), m_layers(labelsOfLayers(profile))
{
    labelItems();
}

void Labels::labelItems()
{
    IdVector<StringId, bool> isItem(m_profile.strings.size());
    for (const ItemCall &item : m_profile.calls.items)
        isItem[m_profile.timeline.events.name[item.event]] = true;
    for (const StringId name : isItem.ids()) {
        if (isItem[name])
            m_items[name] = shortName(m_profile.strings[name]);
    }

    constexpr int mostFurtherWords = 3;
    for (int round = 0; round < mostFurtherWords; ++round) {
        std::unordered_map<std::string, std::vector<StringId>> alike;
        for (const auto &[name, label] : m_items)
            alike[label].push_back(name);
        if (alike.size() == m_items.size())
            return;
        for (const auto &[label, ids] : alike) {
            if (ids.size() == 1)
                continue;
            Names names;
            for (const StringId id : ids)
                names.emplace_back(m_profile.strings[id]);
            const Names differences = firstDifferences(names);
            for (size_t i = 0; i < ids.size(); ++i)
                m_items[ids[i]] = joinNonEmpty({label, differences[i]}, " ");
        }
    }
}

std::string Labels::ofName(StringId name) const
{
    const std::string *item = pointerTo(m_items, name);
    return item ? *item : withShortHash(shortName(m_profile.strings[name]));
}

std::string Labels::of(Ref ref) const
{
    if (ref.layer())
        return m_layers[ref.layer()];
    if (ref.origin())
        return labelOfOrigin(m_profile.network.origins[ref.origin()]);
    if (ref.name())
        return ofName(ref.name());
    if (const OperatorCallId id = ref.callWithShapes())
        return ofName(m_profile.calls.operators[id.index()].name);
    const Events &events = m_profile.timeline.events;
    const NodeId node = ref.event() ? events.node[ref.event()] : ref.node();
    if (node && m_profile.calls.nodes[node].kind == NodeKind::Layer)
        return m_layers[m_profile.calls.nodes[node].layer];
    return ofName(ref.event() ? events.name[ref.event()] : m_profile.calls.nodes[node].name);
}

std::string labelOfRun(const std::string &name, const std::string &file)
{
    static const Pattern generic(
        R"((mediapipe_trace_)?\d+|run_metadata|step_stats|trace|profile|timeline|events\.out\.tfevents.*)");
    std::error_code error;
    const std::filesystem::path place = std::filesystem::absolute(file, error).lexically_normal().parent_path();
    // TensorBoard's profiler names a file after its host, in LOG/plugins/profile/DATE.
    if (place.parent_path().generic_string().ends_with("/plugins/profile"))
        return fmt::format("{}/{}", validUtf8(place.parent_path().parent_path().parent_path().filename().string()),
                           name);
    if (!generic.matchWhole(name))
        return name;
    const std::string folder = place.filename();
    return folder.empty() ? name : validUtf8(folder);
}

std::string labelOfRun(const RunInfo &info)
{
    return info.files.empty() ? info.name : labelOfRun(info.name, info.files.front());
}

std::vector<int64_t> stepNumbersOf(const Profile &profile)
{
    std::vector<int64_t> numbers;
    for (const Step &step : profile.timeline.steps) {
        const std::string_view name = step.name;
        const auto number = parseInteger(name.substr(name.find_last_not_of("0123456789") + 1));
        if (!number || (!numbers.empty() && *number <= numbers.back())) {
            numbers.resize(profile.timeline.steps.size());
            std::iota(numbers.begin(), numbers.end(), 0);
            break;
        }
        numbers.push_back(*number);
    }
    return numbers;
}

} // namespace layerscope
