#include "core/analysis/compare/matching.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/compare/evidence.h"
#include "core/model/names.h"
#include "core/support/containers.h"
#include "core/support/unionfind.h"

#include <deque>
#include <span>
#include <unordered_map>

namespace layerscope {
namespace {

/// A row of the base table, or after those a row of the new one.
using Member = size_t;
using Members = std::vector<Member>;

class Matcher
{
public:
    Matcher(const Sides<AnalysisPtr> &runs, TableId id, const Task &task)
        : m_runs(runs), m_id(id), m_task(task), m_baseCount(runs[baseSide]->table(id).rowCount),
          m_setOf(m_baseCount + runs[newSide]->table(id).rowCount), m_connected(m_setOf.size()),
          m_sharesOrigin(m_setOf.size())
    {}

    std::vector<MatchedSet> run()
    {
        if (m_id == tables::layers)
            matchLayers();
        else
            pairUp(
                Match::Name, [this](Member member) { return nameOfRow(member); }, [](Member, Member) { return true; });
        for (Members members : m_connected.sets()) {
            std::erase_if(members, [this](Member member) { return isMatched(member); });
            if (!members.empty())
                add(sideOf(members.front()) == baseSide ? Match::BaseOnly : Match::NewOnly, members);
        }
        return std::move(m_sets);
    }

private:
    using Holders = std::map<std::string_view, Sides<Members>>;

    size_t sideOf(Member member) const { return member < m_baseCount ? baseSide : newSide; }
    uint32_t rowOf(Member member) const { return static_cast<uint32_t>(member - sideOf(member) * m_baseCount); }
    bool isMatched(Member member) const { return m_setOf[member].has_value(); }
    const Network &network(Member member) const { return m_runs[sideOf(member)]->profile().network; }
    const Table &table(Member member) const { return m_runs[sideOf(member)]->table(m_id); }
    std::string nameOfRow(Member member) const { return table(member).text(col::name, rowOf(member)); }
    const Layer &layerOf(Member member) const { return *m_layers[member]; }

    void matchLayers()
    {
        for (Member member = 0; member < m_setOf.size(); ++member)
            m_layers.push_back(&network(member).layers[table(member).subjectsOf(rowOf(member)).front().layer()]);
        connectByWeights();
        connectByOrigins();
        for (const Members &members : m_connected.sets()) {
            if (sideOf(members.front()) == sideOf(members.back()))
                continue;
            const bool byOrigins =
                std::ranges::any_of(members, [this](Member member) { return bool(m_sharesOrigin[member]); });
            add(byOrigins ? Match::Origins : Match::Name, members);
        }
        pairUp(
            Match::Name, [this](Member member) { return nameOfRow(member); },
            [this](Member base, Member next) {
                return !hasOnlyNumberedNames(base) || (!m_numberingDiffers && !contradicts(base, next));
            });
        // Where the runs share no weight's name, as after wrapping a model in another, those names say nothing.
        pairUp(
            Match::Shape, [this](Member member) { return signatureOf(layerOf(member)); },
            [this](Member base, Member next) {
                return !m_sharesWeights || !weightsContradict(layerOf(base), layerOf(next));
            });
        matchByPosition();
    }

    void connect(const Members &members)
    {
        for (const Member member : members)
            m_connected.join(member, members.front());
    }

    void connectByWeights()
    {
        Holders holders;
        for (Member member = 0; member < m_setOf.size(); ++member) {
            for (const std::string &weight : layerOf(member).weightNames)
                holders[weight][sideOf(member)].push_back(member);
        }
        for (const auto &[weight, sides] : holders) {
            if (sides[baseSide].empty() || sides[newSide].empty())
                continue;
            m_sharesWeights = true;
            connect(sides[baseSide]);
            connect(sides[newSide]);
            m_connected.join(sides[baseSide].front(), sides[newSide].front());
        }
    }

    void connectByOrigins()
    {
        Holders holders;
        for (Member member = 0; member < m_setOf.size(); ++member) {
            for (const OriginId origin : layerOf(member).origins)
                holders[network(member).origins[origin].name][sideOf(member)].push_back(member);
        }
        // One number on the wrong layer shows that the exports count differently, and then all of them mislead.
        m_numberingDiffers = std::ranges::any_of(holders, [this](const auto &entry) {
            return isNumberedName(entry.first) && allPairs(entry.second, [this](Member base, Member next) {
                       return weightsContradict(layerOf(base), layerOf(next));
                   });
        });
        for (const auto &[origin, sides] : holders) {
            connect(sides[baseSide]);
            connect(sides[newSide]);
            if (sides[baseSide].empty() || sides[newSide].empty())
                continue;
            if (isNumberedName(origin) && (m_numberingDiffers || allPairs(sides, [this](Member base, Member next) {
                                               return contradicts(base, next);
                                           })))
                continue;
            m_connected.join(sides[baseSide].front(), sides[newSide].front());
            m_sharesOrigin[sides[baseSide].front()] = true;
        }
    }

    /// Whether there are pairs of a base layer and a new one, and the test holds for each.
    template <class Test>
    bool allPairs(const Sides<Members> &sides, Test test) const
    {
        const auto holdsWithAll = [&](Member base) {
            m_task.check();
            return std::ranges::all_of(sides[newSide], [&](Member next) { return test(base, next); });
        };
        return !sides[baseSide].empty() && !sides[newSide].empty() &&
               std::ranges::all_of(sides[baseSide], holdsWithAll);
    }

    /// Whether all that `inner` holds lies within `outer`, between its first and its last origin.
    bool liesInside(Member inner, Member outer) const
    {
        const Names all = namesOf(m_runs[sideOf(outer)]->profile(), layerOf(outer).origins);
        if (all.size() < 3)
            return false;
        return std::ranges::all_of(layerOf(inner).origins, [&](OriginId origin) {
            return hasElement(std::span(all).subspan(1, all.size() - 2), network(inner).origins[origin].name);
        });
    }

    bool contradicts(Member base, Member next) const
    {
        if (weightsContradict(layerOf(base), layerOf(next)))
            return true;
        // A fused layer does not show the tensors in its middle.
        return extentsContradict(layerOf(base), layerOf(next)) && !liesInside(base, next) && !liesInside(next, base);
    }

    bool hasOnlyNumberedNames(Member member) const
    {
        const Layer &layer = layerOf(member);
        if (layer.origins.empty())
            return isNumberedName(afterLast(layer.name, " ")); // An inserted copy is named after its neighbour.
        return std::ranges::all_of(
            layer.origins, [&](OriginId origin) { return isNumberedName(network(member).origins[origin].name); });
    }

    void add(Match match, const Members &members)
    {
        MatchedSet set{.match = match};
        for (const Member member : members) {
            set.rows[sideOf(member)].push_back(rowOf(member));
            m_setOf[member] = m_sets.size();
        }
        m_sets.push_back(std::move(set));
    }

    /// Among rows with the same key, the first of each run pair up, then the second, in order of execution.
    void pairUp(Match match, const std::function<std::optional<std::string>(Member)> &keyOf,
                const std::function<bool(Member base, Member next)> &accepts)
    {
        std::unordered_map<std::string, std::deque<Member>> waiting;
        for (Member member = 0; member < m_setOf.size(); ++member) {
            m_task.check();
            if (isMatched(member))
                continue;
            const std::optional<std::string> key = keyOf(member);
            if (!key)
                continue;
            std::deque<Member> &queue = waiting[*key];
            if (sideOf(member) == baseSide) {
                queue.push_back(member);
            } else if (!queue.empty() && accepts(queue.front(), member)) {
                add(match, {queue.front(), member});
                queue.pop_front();
            }
        }
    }

    /// The sets of the matched layers before and after a stretch of others; none at either end of the network.
    using Neighbours = std::pair<std::optional<size_t>, std::optional<size_t>>;

    void findGaps(Member first, Member end, std::map<Neighbours, Sides<Members>> &gaps) const
    {
        std::optional<size_t> previous;
        Members gap;
        for (Member member = first; member <= end; ++member) {
            if (member < end && !isMatched(member)) {
                gap.push_back(member);
                continue;
            }
            const std::optional<size_t> following = member < end ? m_setOf[member] : std::nullopt;
            if (!gap.empty())
                appendAll(gaps[{previous, following}][sideOf(first)], gap);
            gap.clear();
            previous = following;
        }
    }

    /// What is left over on both sides between the same neighbours does the same work, however it was fused.
    void matchByPosition()
    {
        std::map<Neighbours, Sides<Members>> gaps;
        findGaps(0, m_baseCount, gaps);
        findGaps(m_baseCount, m_setOf.size(), gaps);
        const auto nameOfMember = [this](Member member) { return nameOfRow(member); };
        for (auto &[neighbours, sides] : gaps) {
            auto &[base, next] = sides;
            if (base.empty() || next.empty())
                continue;
            if (std::ranges::equal(base, next, {}, nameOfMember, nameOfMember)) {
                // The same layers with other extents: one export, run on another size of input.
                for (size_t i = 0; i < base.size(); ++i)
                    add(Match::Position, {base[i], next[i]});
            } else if (neighbours.first || neighbours.second) {
                appendAll(base, next);
                add(Match::Position, base);
            }
        }
    }

    const Sides<AnalysisPtr> &m_runs;
    TableId m_id;
    const Task &m_task;
    size_t m_baseCount;
    std::vector<std::optional<size_t>> m_setOf;
    std::vector<const Layer *> m_layers;
    UnionFind m_connected;
    std::vector<bool> m_sharesOrigin;
    bool m_sharesWeights = false;
    bool m_numberingDiffers = false;
    std::vector<MatchedSet> m_sets;
};

/// One model has `model › blocks.* › mlp` when it runs eagerly, `blocks › blocks.* › mlp` compiled, and
/// `blocks.* › mlp` exported.
Names barePathOf(const Hierarchy &blocks, BlockId id)
{
    Names path;
    for (; id; id = blocks[id].parent) {
        const Block &block = blocks[id];
        const bool isList = !path.empty() && path.back().starts_with(block.name + ".");
        const bool isModel = !path.empty() && !block.parent && block.source == BlockSource::Module;
        if (!isList && !isModel)
            path.push_back(block.name);
    }
    return path;
}

std::vector<MatchedSet> matchBlocks(const Sides<AnalysisPtr> &runs)
{
    const Sides<const Table *> listed = {&runs[baseSide]->table(tables::blocks), &runs[newSide]->table(tables::blocks)};
    Sides<Rows> unmatched = {listed[baseSide]->allRows(), listed[newSide]->allRows()};
    std::vector<MatchedSet> sets;
    for (const bool isBare : {false, true}) {
        std::map<Names, Sides<Rows>> byPath;
        for (const size_t side : {baseSide, newSide}) {
            const Hierarchy &blocks = runs[side]->blockMap().blocks;
            for (const uint32_t row : std::exchange(unmatched[side], {})) {
                const BlockId id = listed[side]->subjectsOf(row).front().block();
                byPath[isBare ? barePathOf(blocks, id) : blocks.pathOf(id)][side].push_back(row);
            }
        }
        for (const auto &[path, rows] : byPath) {
            if (rows[baseSide].size() == 1 && rows[newSide].size() == 1) {
                sets.push_back({.match = Match::Name, .rows = rows});
            } else {
                appendAll(unmatched[baseSide], rows[baseSide]);
                appendAll(unmatched[newSide], rows[newSide]);
            }
        }
    }
    for (const uint32_t row : unmatched[baseSide])
        sets.push_back({.match = Match::BaseOnly, .rows = {Rows{row}, Rows()}});
    for (const uint32_t row : unmatched[newSide])
        sets.push_back({.match = Match::NewOnly, .rows = {Rows(), Rows{row}}});
    return sets;
}

} // namespace

std::string_view nameOf(Match match)
{
    return std::array{
        "origins", "name", "shape", "position", "base-only", "new-only", "user"}[static_cast<size_t>(match)];
}

Match weakerOf(Match a, Match b)
{
    const auto isNone = [](Match match) { return match == Match::BaseOnly || match == Match::NewOnly; };
    if (isNone(a) || isNone(b))
        return isNone(b) ? a : b;
    return std::max(a, b);
}

std::vector<MatchedSet> matchRows(const Sides<AnalysisPtr> &runs, TableId id, const Task &task)
{
    if (id == tables::blocks)
        return matchBlocks(runs);
    return Matcher(runs, id, task).run();
}

} // namespace layerscope
