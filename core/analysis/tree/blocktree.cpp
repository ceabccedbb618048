#include "core/analysis/tree/blocktree.h"

#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/blocks/charges.h"
#include "core/analysis/blocks/oddinstances.h"
#include "core/analysis/families.h"
#include "core/analysis/labels.h"

#include <fmt/format.h>

#include <ranges>

namespace layerscope {
namespace {

constexpr uint32_t none = Tree::noParent;

class BlockArranger
{
public:
    explicit BlockArranger(const Analysis &analysis)
        : m_analysis(analysis), m_profile(analysis.profile()), m_nodes(m_profile.calls.nodes),
          m_map(analysis.blockMap()), m_costs(analysis.blockCosts()), m_entryOfBlock(m_map.blocks.size(), none)
    {}

    Entries run()
    {
        const std::vector<BlockId> rows = m_map.blocks.inOrder(Folding::Folded);
        for (const BlockId row : rows) {
            if (m_costs[row].occurs())
                entryOf(row);
        }
        if (m_map.isOfTrace) {
            addWorkOfTrace();
            addRemainders();
            noteModules();
        } else {
            addLayers();
        }
        for (const BlockId row : rows)
            addInstances(row);
        return std::move(m_entries);
    }

private:
    uint32_t append(Tree::Entry entry)
    {
        m_entries.push_back(std::move(entry));
        return static_cast<uint32_t>(m_entries.size() - 1);
    }

    uint32_t appendBlock(uint32_t parent, BlockId block, std::string name)
    {
        return append({.parent = parent,
                       .kind = NodeKind::Block,
                       .name = std::move(name),
                       .cost = m_costs[block].total,
                       .subjects = {Ref(m_profile.id, block)},
                       .block = block,
                       .passes = m_costs[block].passes,
                       .shared = m_costs[block].shared});
    }

    std::string labelOf(BlockId block) const
    {
        // Where no module has its backward pass, the caption says so once.
        const bool lacksBackward = m_map.isOfTrace && m_map.hasBackward &&
                                   m_map.blocks[block].source == BlockSource::Name && m_costs[block].total &&
                                   m_costs[block].passes.of(Pass::Backward) == 0;
        return blockLabel(m_analysis, block) + (lacksBackward ? " (forward only)" : "");
    }

    /// Shows what makes an instance odd.
    void addInnerBlocks(uint32_t entry, BlockId instance)
    {
        for (const BlockId inner : m_map.blocks[instance].children) {
            if (m_costs[inner].occurs())
                addInnerBlocks(appendBlock(entry, inner, labelOf(inner)), inner);
        }
    }

    uint32_t entryOf(BlockId row)
    {
        if (!row)
            return none;
        if (m_entryOfBlock[row] == none)
            m_entryOfBlock[row] = appendBlock(entryOf(m_map.blocks[row].parent), row, labelOf(row));
        return m_entryOfBlock[row];
    }

    void addInstances(BlockId row)
    {
        std::vector<BlockId> instances = m_map.blocks[row].instances;
        std::erase_if(instances, [this](BlockId instance) { return !m_costs[instance].occurs(); });
        if (instances.size() < 2)
            return;
        const std::vector<OddInstance> odd = oddInstancesOf(m_map.blocks, row, m_costs);
        std::string heading = counted(instances.size(), "instance");
        if (!odd.empty())
            heading += fmt::format(", {} odd", odd.size());
        // It has no cost: that would be the row's once more.
        const uint32_t list =
            append({.parent = entryOf(row), .name = std::move(heading), .listsInstances = true, .isOdd = !odd.empty()});
        for (const BlockId instance : instances) {
            const uint32_t entry = appendBlock(list, instance, instanceLabel(m_map.blocks, instance));
            if (const auto found = std::ranges::find(odd, instance, &OddInstance::block); found != odd.end()) {
                m_entries[entry].name += fmt::format(" ({})", oddnessText(*found));
                m_entries[entry].isOdd = true;
                addInnerBlocks(entry, instance);
            } else if (costOfCommonModules(m_map.blocks, instance, m_costs) > 0) {
                m_entries[entry].name += " (+ common)";
                addInnerBlocks(entry, instance);
            }
        }
    }

    /// Many layers beside inner blocks would push the next blocks off the screen, so they get a row of their own.
    IdVector<BlockId, uint32_t> addListsOfLayers(const IdVector<LayerId, Number> &costs)
    {
        constexpr size_t mostUnlisted = 6;
        IdVector<BlockId, size_t> counts(m_map.blocks.size());
        for (const LayerId layer : costs.ids()) {
            if (costs[layer])
                ++counts[m_map.places[m_map.ofLayers[layer]].folded];
        }
        IdVector<BlockId, uint32_t> lists(counts.size(), none);
        for (const BlockId row : counts.ids()) {
            if (counts[row] > mostUnlisted && !m_map.blocks[row].children.empty())
                lists[row] = append(
                    {.parent = entryOf(row), .name = counted(counts[row], "other layer"), .cost = m_costs[row].self});
        }
        return lists;
    }

    /// Each layer stands in its block with all that it ran.
    void addLayers()
    {
        IdVector<LayerId, Number> costs(m_profile.network.layers.size());
        forEachCharge(m_analysis, [&](const Charge &charge) { costs[charge.layer] = charge.cost; });
        IdVector<LayerId, bool> isShown(costs.size());
        const IdVector<BlockId, uint32_t> lists = addListsOfLayers(costs);
        Rows places;
        for (Tree::Entry &entry : topDown(m_analysis, true)) {
            if (entry.kind == NodeKind::Layer) {
                const LayerId layer = m_nodes[entry.node].layer;
                const Place &place = m_map.places[m_map.ofLayers[layer]];
                entry.parent = lists[place.folded] == none ? entryOf(place.folded) : lists[place.folded];
                // One that ran at several places of the tree has its whole cost at the first.
                entry.cost = isShown[layer] ? Number() : costs[layer];
                isShown[layer] = true;
                entry.name = withinBlock(entry.name, place.folded);
                markIfEstimated(place, entry);
                if (const std::optional<Pass> pass = m_profile.network.layers[layer].pass)
                    entry.passes.of(*pass) = entry.cost.value_or(0);
            } else if (entry.parent == none) {
                entry.parent = entryOf(m_map.places[m_map.unplaced].folded);
            } else {
                entry.parent = places[entry.parent];
            }
            places.push_back(append(std::move(entry)));
        }
    }

    /// Leaves out the scopes that the rows above say already. Those from a repeated block on tell its instances apart.
    std::string withinBlock(const std::string &name, BlockId row) const
    {
        while (row && m_map.blocks[row].instances.size() > 1)
            row = m_map.blocks[row].parent;
        // A short name may lack the innermost of them.
        for (; row; row = m_map.blocks[row].parent) {
            if (std::string rest = withinScope(name, m_map.blocks[row].name); rest != name)
                return rest;
        }
        return name;
    }

    static void markIfEstimated(const Place &place, Tree::Entry &entry)
    {
        if (place.isEstimated)
            entry.name.insert(0, "≈ ");
    }

    bool isModule(NodeId node) const
    {
        return m_nodes[node].kind == NodeKind::Layer && m_profile.network.layers[m_nodes[node].layer].isModule();
    }

    /// The calls of one name in all of a row's instances are one entry.
    uint32_t entryUnder(uint32_t parent, NodeId id, const Place &place)
    {
        const Node &node = m_nodes[id];
        const auto [known, isNew] = m_work.try_emplace({parent, node.kind, node.name});
        if (isNew) {
            known->second = append({.parent = parent,
                                    .kind = node.kind,
                                    .name = m_analysis.run()->labels().of({m_profile.id, id}),
                                    .node = id});
            if (node.kind == NodeKind::Layer)
                markIfEstimated(place, m_entries.back());
        } else if (m_entries[known->second].node != id) {
            m_entries[known->second].subjects.emplace_back(m_profile.id, id);
        }
        return known->second;
    }

    uint32_t entryOfFamily(uint32_t parent, Family family)
    {
        const auto [known, isNew] = m_families.try_emplace({parent, family});
        if (isNew)
            known->second = append({.parent = parent, .name = std::string(nameOf(family)), .family = family});
        return known->second;
    }

    /// The entries from a block down to a node.
    Rows chainOf(const Place &place, NodeId innermost, const Families &families)
    {
        std::vector<NodeId> nodes;
        for (NodeId node = innermost; node && !isModule(node); node = m_nodes[node].parent)
            nodes.push_back(node);
        Rows chain;
        uint32_t parent = entryOf(place.folded);
        // Where no module names the work, its kind is the best breakdown.
        const BlockSource source = m_map.blocks[place.folded].source;
        const bool isNameless =
            source == BlockSource::Unplaced || source == BlockSource::Inferred || source == BlockSource::Annotation;
        if (isNameless && m_nodes[innermost].kind == NodeKind::DeviceItem) {
            parent = entryOfFamily(parent, families.of(m_nodes[innermost].name));
            chain.push_back(parent);
        }
        for (const NodeId node : std::views::reverse(nodes)) {
            parent = entryUnder(parent, node, place);
            chain.push_back(parent);
        }
        return chain;
    }

    void addWorkOfTrace()
    {
        const Families families(m_profile);
        std::unordered_map<uint64_t, Rows> chains;
        forEachCharge(m_analysis, [&](const Charge &charge) {
            if (!charge.node)
                return;
            const Place &place = m_map.places[charge.place];
            const auto [chain, isNew] = chains.try_emplace(pairKey(place.folded, charge.node));
            if (isNew)
                chain->second = chainOf(place, charge.node, families);
            for (const uint32_t entry : chain->second) {
                accumulate(m_entries[entry].cost, charge.cost);
                m_entries[entry].passes.of(charge.pass) += charge.cost;
            }
        });
        for (Tree::Entry &entry : m_entries)
            sortUnique(entry.subjects);
    }

    /// Python's own time, that of annotations, and waits for the device have no node.
    void addRemainders()
    {
        std::vector<PassCosts> rests(m_entries.size());
        for (size_t i = 0; i < m_entries.size(); ++i) {
            rests[i] = m_entries[i].passes;
            if (const uint32_t parent = m_entries[i].parent; parent != none)
                std::ranges::transform(rests[parent], m_entries[i].passes, rests[parent].begin(), std::minus());
        }
        for (uint32_t i = 0; i < rests.size(); ++i) {
            const double rest = std::accumulate(rests[i].begin(), rests[i].end(), 0.0);
            if (m_entries[i].block && percentOf(rest, m_entries[i].cost) >= 1.0)
                append({.parent = i,
                        .kind = NodeKind::Operator,
                        .name = "(outside any operator)",
                        .cost = rest,
                        .passes = rests[i]});
        }
    }

    void noteModules()
    {
        for (const NodeId node : m_nodes.ids()) {
            if (!isModule(node))
                continue;
            const BlockId row = m_map.places[m_map.orUnplaced(m_map.ofLayers[m_nodes[node].layer])].folded;
            if (m_entryOfBlock[row] != none)
                m_entries[m_entryOfBlock[row]].modules.emplace_back(m_profile.id, node);
        }
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const IdVector<NodeId, Node> &m_nodes;
    const BlockMap &m_map;
    const BlockCosts &m_costs;
    Entries m_entries;
    IdVector<BlockId, uint32_t> m_entryOfBlock;
    // By the parent entry.
    std::map<std::tuple<uint32_t, NodeKind, StringId>, uint32_t> m_work;
    std::map<std::pair<uint32_t, Family>, uint32_t> m_families;
};

} // namespace

Entries byBlock(const Analysis &analysis)
{
    return BlockArranger(analysis).run();
}

bool blocksSuit(const Analysis &analysis)
{
    if (!analysis.offers(tables::blocks))
        return false;
    constexpr double leastPercent = 20;
    const bool hasFamilies = analysis.blockMap().isOfTrace && analysis.metric().ofItems;
    // A project's blocks may all have been made for another model.
    const bool hasUsersBlocks = analysis.scope().groups.size() > analysis.blockMap().unmatchedGroups.size();
    return hasFamilies || hasUsersBlocks ||
           percentOf(analysis.blockCosts().inBlocks, analysis.runCost()) >= leastPercent;
}

} // namespace layerscope
