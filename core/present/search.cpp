#include "core/present/search.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/labels.h"
#include "core/model/names.h"
#include "core/support/text.h"

namespace layerscope {
namespace {

enum class Fit : uint8_t { Uid, Whole, Start, Part };

std::optional<Fit> fitOf(std::string_view name, std::string_view text)
{
    if (!containsIgnoringCase(name, text))
        return std::nullopt;
    if (name.size() == text.size())
        return Fit::Whole;
    if (containsIgnoringCase(name.substr(0, text.size()), text))
        return Fit::Start;
    return Fit::Part;
}

std::optional<int64_t> uidIn(std::string_view text)
{
    for (const std::string_view prefix : {"#", "uid "}) {
        if (text.starts_with(prefix))
            return parseInteger(trimmed(text.substr(prefix.size())));
    }
    return parseInteger(text);
}

struct Match {
    Fit fit;
    Ref subject;
};

class Finder
{
public:
    Finder(const Analysis &analysis, std::string_view text, const Task &task)
        : m_analysis(analysis), m_profile(analysis.profile()), m_text(text), m_task(task),
          m_seenOperators(m_profile.strings.size()), m_seenItems(m_profile.strings.size())
    {}

    /// Best first.
    std::vector<Match> find()
    {
        findBlocks();
        findLayers();
        findOrigins();
        findOperatorsAndItems();
        std::ranges::stable_sort(m_matches, {}, &Match::fit);
        return std::move(m_matches);
    }

private:
    void consider(std::optional<Fit> fit, Ref subject)
    {
        m_task.check();
        if (fit)
            m_matches.push_back({.fit = *fit, .subject = subject});
    }

    void considerOnce(Ref named)
    {
        IdVector<StringId, bool> &seen = named.kind() == Ref::Kind::Item ? m_seenItems : m_seenOperators;
        if (seen[named.name()])
            return;
        seen[named.name()] = true;
        consider(fitOf(m_profile.strings[named.name()], m_text), named);
    }

    /// An instance is found only by a name that its row does not answer to, or it would bury all else.
    void findBlocks()
    {
        const Hierarchy &blocks = m_analysis.blockMap().blocks;
        const auto fitOfBlock = [&](BlockId id) {
            const std::optional<Fit> fit = fitOf(blocks[id].name, m_text);
            return fit ? fit : fitOf(blocks[id].type, m_text);
        };
        for (const Folding folding : {Folding::Folded, Folding::Unfolded}) {
            for (const BlockId id : blocks.inOrder(folding)) {
                const BlockId row = blocks[id].row;
                if (m_analysis.blockCosts()[id].occurs() && !(row && fitOfBlock(row)))
                    consider(fitOfBlock(id), Ref(m_profile.id, id));
            }
        }
    }

    void findLayers()
    {
        for (const LayerId id : m_profile.network.layers.ids()) {
            const Layer &layer = m_profile.network.layers[id];
            std::optional<Fit> fit = fitOf(layer.name, m_text);
            if (!fit)
                fit = fitOf(layer.alias, m_text);
            if (!fit)
                fit = fitOf(m_analysis.run()->labels().ofLayer(id), m_text);
            consider(fit, Ref(m_profile.id, id));
        }
    }

    void findOrigins()
    {
        const std::optional<int64_t> uid = uidIn(m_text);
        for (const OriginId id : m_profile.network.origins.ids()) {
            const Origin &origin = m_profile.network.origins[id];
            if (uid && origin.uid == uid)
                consider(Fit::Uid, Ref(m_profile.id, id));
            else
                consider(fitOf(containsIgnoringCase(origin.name, m_text) ? origin.name : origin.module, m_text),
                         Ref(m_profile.id, id));
        }
    }

    void findOperatorsAndItems()
    {
        for (const TableKind &kind : m_analysis.run()->tables) {
            if (!kind.rowsGoByName)
                continue;
            const Table &table = m_analysis.table(kind.id);
            for (size_t row = 0; row < table.rowCount; ++row)
                considerOnce(table.subjectsOf(row).front());
        }
        for (const Node &node : m_profile.calls.nodes) {
            if (node.kind == NodeKind::Operator)
                considerOnce(Ref::toOperator(m_profile.id, node.name));
            else if (node.kind != NodeKind::Layer)
                considerOnce(Ref::toItem(m_profile.id, node.name));
        }
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    std::string_view m_text;
    const Task &m_task;
    IdVector<StringId, bool> m_seenOperators;
    IdVector<StringId, bool> m_seenItems;
    std::vector<Match> m_matches;
};

std::string noteOn(const Analysis &analysis, Ref ref)
{
    const Profile &profile = analysis.profile();
    Names parts;
    if (ref.block()) {
        const Hierarchy &blocks = analysis.blockMap().blocks;
        const BlockId parent = blocks[ref.block()].parent;
        parts = {"block", parent ? "in " + blocks[parent].name : ""};
    } else if (ref.layer()) {
        parts = {"layer", profile.network.layers[ref.layer()].type};
    } else if (ref.origin()) {
        const Origin &origin = profile.network.origins[ref.origin()];
        parts = {"origin", origin.uid ? "uid " + std::to_string(*origin.uid) : "", origin.module, origin.type};
    } else {
        parts = {ref.kind() == Ref::Kind::Operator ? "operator" : "device item"};
    }
    return joinNonEmpty(std::move(parts), " · ");
}

} // namespace

SearchResult search(const Analysis &analysis, std::string_view text, size_t limit, const Task &task)
{
    text = trimmed(text);
    if (text.empty())
        return {};
    const std::vector<Match> matches = Finder(analysis, text, task).find();
    SearchResult result{.hits = {}, .total = matches.size()};
    for (size_t i = 0; i < std::min(limit, matches.size()); ++i) {
        const Ref subject = matches[i].subject;
        result.hits.push_back(
            {.subject = subject, .name = labelOf(analysis, subject), .note = noteOn(analysis, subject)});
    }
    return result;
}

} // namespace layerscope
