#include "core/present/blockdetails.h"

#include "core/analysis/blocks/blockchoice.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/blocks/oddinstances.h"
#include "core/analysis/ranking.h"
#include "core/model/names.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

using Lines = std::vector<Details::Line>;

class Linker
{
public:
    Linker(const Analysis &analysis, BlockId id)
        : m_analysis(analysis), m_blocks(analysis.blockMap().blocks), m_costs(analysis.blockCosts()), m_id(id)
    {}

    Lines inner() const
    {
        Lines lines;
        for (const BlockId child : costliestFirst(m_blocks[m_id].children))
            lines.push_back(linkTo(child, blockLabel(m_analysis, child)));
        return lines;
    }

    Lines oddOnes() const
    {
        Lines lines;
        for (const OddInstance &odd : oddInstancesOf(m_blocks, m_id, m_costs))
            lines.push_back(linkTo(
                odd.block, fmt::format("{} ({} the median)", instanceLabel(m_blocks, odd.block), oddnessText(odd))));
        return lines;
    }

    Lines outer() const
    {
        Lines lines;
        if (const BlockId row = m_blocks[m_id].row; row && m_blocks[row].instances.size() > 1)
            lines.push_back(linkTo(row, "one of " + blockLabel(m_analysis, row)));
        for (BlockId parent = m_blocks[m_id].parent; parent; parent = m_blocks[parent].parent)
            lines.push_back(linkTo(parent, blockLabel(m_analysis, parent)));
        return lines;
    }

    Lines layers() const
    {
        constexpr size_t mostListed = 12;
        const Profile &profile = m_analysis.profile();
        const Column *cost = rankColumn(m_analysis, m_analysis.layerCosts());
        std::vector<LayerId> layers = BlockChoice(m_analysis.sharedBlockMap(), {m_id}).layers();
        std::erase_if(layers, [&](LayerId layer) { return !cost || profile.network.layers[layer].isModule(); });
        std::ranges::stable_sort(layers, std::greater(), [&](LayerId layer) { return cost->number(layer.index()); });
        Lines lines;
        for (size_t i = 0; i < std::min(layers.size(), mostListed); ++i) {
            const Ref layer(profile.id, layers[i]);
            lines.push_back({.name = formatQuantity(cost->number(layers[i].index()), cost->spec.unit),
                             .value = labelOf(m_analysis, layer),
                             .link = layer});
        }
        if (layers.size() > mostListed)
            lines.push_back({.name = "", .value = fmt::format("and {} more", layers.size() - mostListed)});
        return lines;
    }

private:
    std::vector<BlockId> costliestFirst(std::vector<BlockId> ids) const
    {
        constexpr size_t mostListed = 200;
        std::erase_if(ids, [this](BlockId id) { return !m_costs[id].occurs(); });
        std::ranges::stable_sort(ids, std::greater(), [this](BlockId id) { return m_costs[id].total; });
        ids.resize(std::min(ids.size(), mostListed));
        return ids;
    }

    Details::Line linkTo(BlockId id, std::string label) const
    {
        const BlockCost &cost = m_costs[id];
        const Unit unit = m_analysis.metric().unit;
        return {.name = cost.total ? formatQuantity(cost.total, unit) : formatQuantity(cost.shared, unit) + " shared",
                .value = std::move(label),
                .link = Ref(m_analysis.profile().id, id)};
    }

    const Analysis &m_analysis;
    const Hierarchy &m_blocks;
    const BlockCosts &m_costs;
    BlockId m_id;
};

} // namespace

std::vector<Details::Part> linksOfBlock(const Analysis &analysis, BlockId id)
{
    const Linker linker(analysis, id);
    const bool hasOwnCost = analysis.blockCosts()[id].total.has_value();
    return {{.title = "Costliest blocks inside", .lines = linker.inner()},
            {.title = "Odd ones out", .lines = linker.oddOnes()},
            {.title = hasOwnCost ? "Costliest layers" : "Fused into", .lines = linker.layers()},
            {.title = "Within", .lines = linker.outer()}};
}

} // namespace layerscope
