#include "core/analysis/compare/matching.h"

#include "core/support/unionfind.h"

#include <deque>
#include <unordered_map>

namespace layerscope {

namespace {

class Matcher
{
public:
    Matcher(const Sides<AnalysisPtr> &runs, TableId id)
        : m_runs(runs), m_id(id), m_baseCount(runs[0]->table(id).rowCount),
          m_done(m_baseCount + runs[1]->table(id).rowCount)
    {}

    std::vector<MatchedSet> run()
    {
        const std::vector<std::vector<size_t>> connected = connectedByOrigins();
        for (const std::vector<size_t> &members : connected) {
            if (sideOf(members.front()) != sideOf(members.back()))
                add(Match::Origins, members);
        }
        pairUp(Match::Name, [&](size_t member) { return table(member).text(col::name, rowOf(member)); });
        if (m_id == tables::layers)
            pairUp(Match::Shape, [&](size_t member) { return signatureOf(layerOf(member)); });
        for (std::vector<size_t> members : connected) {
            std::erase_if(members, [&](size_t member) { return bool(m_done[member]); });
            if (!members.empty())
                add(sideOf(members.front()) == baseSide ? Match::BaseOnly : Match::NewOnly, members);
        }
        return std::move(m_sets);
    }

private:
    // A member is a row of the base table, or after those a row of the new one.
    size_t sideOf(size_t member) const { return member < m_baseCount ? baseSide : newSide; }
    uint32_t rowOf(size_t member) const { return static_cast<uint32_t>(member - sideOf(member) * m_baseCount); }
    const Profile &profile(size_t member) const { return m_runs[sideOf(member)]->profile(); }
    const Table &table(size_t member) const { return m_runs[sideOf(member)]->table(m_id); }
    const Layer &layerOf(size_t member) const
    {
        return profile(member).network.layers[table(member).subjectsOf(rowOf(member)).front().layer()];
    }

    /// None where the shapes are unknown: the type alone is no evidence.
    static std::optional<std::string> signatureOf(const Layer &layer)
    {
        if (layer.outputs.empty() || !layer.outputs.front().extents)
            return std::nullopt;
        std::string signature = layer.type + " ";
        if (!layer.inputs.empty())
            signature += layer.inputs.front().shapeText();
        for (const Tensor &output : layer.outputs)
            signature += " " + output.shapeText();
        return signature;
    }

    std::vector<std::vector<size_t>> connectedByOrigins() const
    {
        UnionFind sets(m_done.size());
        if (m_id != tables::layers)
            return sets.sets();
        std::unordered_map<std::string_view, size_t> firstHolders;
        for (size_t member = 0; member < m_done.size(); ++member) {
            for (const OriginId origin : layerOf(member).origins) {
                const auto holder =
                    firstHolders.try_emplace(profile(member).network.origins[origin].name, member).first;
                sets.join(member, holder->second);
            }
        }
        return sets.sets();
    }

    void add(Match match, const std::vector<size_t> &members)
    {
        MatchedSet &set = m_sets.emplace_back(MatchedSet{match});
        for (const size_t member : members) {
            set.rows[sideOf(member)].push_back(rowOf(member));
            m_done[member] = true;
        }
    }

    /// Among rows with the same key, the first of each run pair up, then the second, in order of execution.
    void pairUp(Match match, const std::function<std::optional<std::string>(size_t)> &keyOf)
    {
        std::unordered_map<std::string, std::deque<size_t>> waiting;
        for (size_t member = 0; member < m_done.size(); ++member) {
            if (m_done[member])
                continue;
            const std::optional<std::string> key = keyOf(member);
            if (!key)
                continue;
            std::deque<size_t> &queue = waiting[*key];
            if (sideOf(member) == baseSide) {
                queue.push_back(member);
            } else if (!queue.empty()) {
                add(match, {queue.front(), member});
                queue.pop_front();
            }
        }
    }

    const Sides<AnalysisPtr> &m_runs;
    TableId m_id;
    size_t m_baseCount;
    std::vector<bool> m_done;
    std::vector<MatchedSet> m_sets;
};

} // namespace

std::string_view nameOf(Match match)
{
    return std::array{"origins", "name", "shape", "base-only", "new-only"}[static_cast<size_t>(match)];
}

std::vector<MatchedSet> matchRows(const Sides<AnalysisPtr> &runs, TableId id)
{
    return Matcher(runs, id).run();
}

} // namespace layerscope
