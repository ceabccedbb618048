#include "core/analysis/compare/lentblocks.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/tree/blocktree.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// A copy that belongs to no block does not take the layers beside it out of theirs.
BlockId blockOf(const Rows &layers, const Table &table, const BlockMap &map)
{
    std::optional<Place> common;
    for (const uint32_t row : layers) {
        const PlaceId place = map.ofLayers[table.subjectsOf(row).front().layer()];
        if (map.places[place].folded != map.places[map.unplaced].folded)
            common = common ? map.blocks.shared(*common, map.places[place]) : map.places[place];
    }
    return common && common->folded ? common->folded : map.places[map.unplaced].folded;
}

} // namespace

std::optional<size_t> lenderAmong(const std::vector<ComparedRun> &runs)
{
    const auto isOfLayers = [](const ComparedRun &run) {
        return comparesByLayer(*run.analysis) && !run.analysis->blockMap().isOfTrace;
    };
    const auto hasBlocks = [](const ComparedRun &run) { return blocksSuit(*run.analysis); };
    if (!std::ranges::all_of(runs, isOfLayers) || std::ranges::all_of(runs, hasBlocks) ||
        std::ranges::none_of(runs, hasBlocks))
        return std::nullopt;
    return std::ranges::find_if(runs, hasBlocks) - runs.begin();
}

void lendBlocks(const MultiComparison &byLayer, size_t lender, MultiComparison &byBlock)
{
    const size_t count = byLayer.runCount();
    const BlockMap &map = byLayer.run(lender).analysis->blockMap();
    std::map<BlockId, MultiComparison::Row> rows;
    for (const MultiComparison::Row &layers : byLayer.rows) {
        for (BlockId block = blockOf(layers.rows[lender], byLayer.tableOf(lender), map); block;
             block = map.blocks[block].parent) {
            if (!rows.contains(block))
                rows[block] = {.name = pathLabel(map.blocks.pathOf(block)),
                               .match = Match::NewOnly,
                               .rows = std::vector<Rows>(count),
                               .costs = std::vector<Number>(count),
                               .isNoise = std::vector<bool>(count)};
            MultiComparison::Row &row = rows[block];
            row.match = weakerOf(row.match, layers.match);
            for (size_t run = 0; run < count; ++run)
                accumulate(row.costs[run], layers.costs[run]);
        }
    }
    const Table &blocks = byBlock.tableOf(lender);
    for (uint32_t own = 0; own < blocks.rowCount; ++own) {
        if (MultiComparison::Row *row = pointerTo(rows, blocks.subjectsOf(own).front().block()))
            row->rows[lender] = {own};
    }
    for (auto &[block, row] : rows)
        byBlock.rows.push_back(std::move(row));
    byBlock.lender = lender;
    byBlock.diagnostics = byLayer.diagnostics;
    byBlock.diagnostics.note(
        {}, fmt::format("The blocks are those of “{}”. Not every run names its own, so their costs are "
                        "estimated through the matched layers.",
                        byLayer.run(lender).label));
}

} // namespace layerscope
