#include "core/analysis/blocks/blockcosts.h"

#include "core/analysis/blocks/charges.h"
#include "core/analysis/deviceactivity.h"

#include <ranges>
#include <set>

namespace layerscope {
namespace {

void addPasses(PassCosts &sum, const PassCosts &part)
{
    std::ranges::transform(sum, part, sum.begin(), std::plus());
}

class Measurer
{
public:
    explicit Measurer(const Analysis &analysis)
        : m_analysis(analysis), m_map(analysis.blockMap()), m_blocks(m_map.blocks), m_ofPlaces(m_map.places.size())
    {
        m_costs.ofBlocks.resize(m_blocks.size());
    }

    BlockCosts run()
    {
        addCharges();
        noteModulesThatRan();
        for (const Folding folding : {Folding::Folded, Folding::Unfolded}) {
            addPlaces(folding);
            rollUp(folding);
        }
        findCoverage();
        return std::move(m_costs);
    }

private:
    struct PlaceCost {
        Number total;
        PassCosts passes = {};
    };

    void addCharges()
    {
        ItemClassifier classifier(m_analysis.profile());
        double charged = 0;
        const auto add = [&](const Charge &charge) {
            accumulate(m_ofPlaces[charge.place].total, charge.cost);
            m_ofPlaces[charge.place].passes.of(charge.pass) += charge.cost;
            if (charge.item && classifier.workOf(charge.item->event) == ItemClassifier::Work::Communication)
                accumulate(m_costs.communication, charge.cost);
            else
                accumulate(m_costs.ofPasses[static_cast<size_t>(charge.pass)], charge.cost);
            charged += charge.cost;
        };
        forEachCharge(m_analysis, add);

        const double whole = m_analysis.runCost().value_or(0);
        constexpr double rounding = 1e-7;
        if (whole - charged > whole * rounding)
            add({.place = m_map.unplaced, .cost = whole - charged});
    }

    /// A module that launched nothing costs 0, which is a measurement.
    void noteModulesThatRan()
    {
        if (!m_map.isOfTrace)
            return;
        for (const LayerCall &call : m_analysis.counted().layers) {
            if (const PlaceId place = m_map.ofLayers[call.layer])
                accumulate(m_ofPlaces[place].total, 0);
        }
    }

    void addPlaces(Folding folding)
    {
        for (const PlaceId id : m_ofPlaces.ids()) {
            const PlaceCost &own = m_ofPlaces[id];
            if (!own.total)
                continue;
            const Place &place = m_map.places[id];
            BlockCost &cost = m_costs.ofBlocks[place.in(folding)];
            accumulate(cost.self, own.total);
            addPasses(cost.passes, own.passes);
            if (place.isEstimated)
                accumulate(cost.estimated, own.total);
            addShared(place, folding, *own.total);
        }
    }

    void addShared(const Place &place, Folding folding, double cost)
    {
        std::set<BlockId> sharing;
        for (const BlockId part : place.parts) {
            BlockId block = m_blocks.placeOf(part).in(folding);
            while (block && !sharing.contains(block) && !m_blocks.holds(block, place.in(folding))) {
                sharing.insert(block);
                accumulate(m_costs.ofBlocks[block].shared, cost);
                block = m_blocks[block].parent;
            }
        }
    }

    void rollUp(Folding folding)
    {
        const std::vector<BlockId> order = m_blocks.inOrder(folding);
        for (const BlockId id : std::views::reverse(order)) {
            BlockCost &cost = m_costs.ofBlocks[id];
            accumulate(cost.total, cost.self);
            if (!cost.total)
                continue;
            cost.self = cost.self.value_or(0);
            if (!m_blocks[id].parent)
                continue;
            BlockCost &outer = m_costs.ofBlocks[m_blocks[id].parent];
            accumulate(outer.total, cost.total);
            accumulate(outer.estimated, cost.estimated);
            addPasses(outer.passes, cost.passes);
        }
    }

    void findCoverage()
    {
        m_costs.inBlocks = 0;
        IdVector<BlockId, bool> isInModule(m_blocks.size());
        for (const BlockId id : m_blocks.inOrder(Folding::Folded)) {
            const Block &block = m_blocks[id];
            if (!block.parent && block.source != BlockSource::Unplaced)
                accumulate(m_costs.inBlocks, m_costs[id].total);
            isInModule[id] = block.parent && isInModule[block.parent];
            if (!isInModule[id] && block.source == BlockSource::Module) {
                isInModule[id] = true;
                accumulate(m_costs.inModules, m_costs[id].total.value_or(0));
            }
        }
    }

    const Analysis &m_analysis;
    const BlockMap &m_map;
    const Hierarchy &m_blocks;
    IdVector<PlaceId, PlaceCost> m_ofPlaces;
    BlockCosts m_costs;
};

} // namespace

BlockCosts measureBlocks(const Analysis &analysis)
{
    return Measurer(analysis).run();
}

} // namespace layerscope
