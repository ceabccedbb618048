#include "core/present/blocktext.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/oddinstances.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

constexpr std::string_view whatForwardHolds = "Forward holds all that is not known to be something else.";

std::string adviceFor(const Analysis &analysis)
{
    if (std::string advice = analysis.format().howToFill(tables::blocks); !advice.empty())
        return advice;
    constexpr double leastPercent = 1;
    if (analysis.blockMap().isOfTrace || percentOf(analysis.blockCosts().inBlocks, analysis.runCost()) >= leastPercent)
        return {};
    return "The names in this run do not say where in the model a layer lies. Make blocks of your own with --block "
           "NAME=REGEX, or with Group as Block in the window.";
}

} // namespace

std::string_view explain(const Block &block)
{
    if (block.hasOtherCallers)
        return "A module that several blocks call. It stands where it was first called, with the cost of all its "
               "calls.";
    constexpr std::array texts = {
        "A module, as recorded.",
        "A range that the program marked.",
        "Read from the names of nodes or weights.",
        "A group of your own.",
        "Inferred from kernels that repeat: one repeat may be several layers, or start within one.",
        "The work that no block is known to hold."};
    return texts[static_cast<size_t>(block.source)];
}

std::string noteOnBlocks(const Analysis &analysis, TableId id)
{
    if (id == tables::passes)
        return std::string(whatForwardHolds);
    if (id != tables::blocks && id != tables::unfoldedBlocks)
        return {};
    const BlockMap &map = analysis.blockMap();
    Names notes;
    if (map.hasBlocksFrom(BlockSource::Inferred))
        notes.emplace_back("Repeats are inferred from kernel names, and need not be layers.");
    if (map.hasBackward && !map.linksBackward && map.hasBlocksFrom(BlockSource::Module))
        notes.emplace_back("Modules lack their backward pass, which this trace does not link to them.");
    notes.push_back(adviceFor(analysis));
    return joinNonEmpty(std::move(notes), " ");
}

std::string noteOnEstimates(const Analysis &analysis)
{
    Number estimated;
    for (const BlockId root : analysis.blockMap().blocks.roots(Folding::Folded))
        accumulate(estimated, analysis.blockCosts()[root].estimated);
    if (!estimated)
        return {};
    return fmt::format("{} is placed by estimate (≈).",
                       formatQuantity(percentOf(estimated, analysis.runCost()), Unit::Percent));
}

std::string noteOnBlocks(const Analysis &analysis, const Tree &tree)
{
    const auto any = [&](auto test) { return std::ranges::any_of(*tree.entries, test); };
    Names notes;
    for (const std::string &group : analysis.blockMap().unmatchedGroups)
        notes.push_back(fmt::format("Your block “{}” matches nothing.", group));
    if (any([](const Tree::Entry &entry) { return entry.shared.has_value(); }))
        notes.emplace_back("Hatched, ≤: fused with other blocks' work, and counted further up.");
    notes.push_back(noteOnEstimates(analysis));
    notes.push_back(noteOnBlocks(analysis, tables::blocks));
    if (any([](const Tree::Entry &entry) { return entry.family.has_value(); }))
        notes.emplace_back("Kernel families are guessed.");
    if (!tree.passes.empty())
        notes.emplace_back(whatForwardHolds);
    if (const Number communication = analysis.blockCosts().communication; communication && !tree.passes.empty())
        notes.push_back(fmt::format("Communication ({}) counts in its pass.",
                                    formatQuantity(percentOf(communication, tree.whole), Unit::Percent)));
    return joinNonEmpty(std::move(notes), " ");
}

Names linesAbout(const Analysis &analysis, const Tree &tree, size_t index)
{
    const Tree::Entry &entry = tree[index];
    const auto withShare = [&](Number cost) {
        return fmt::format("{}, {}", formatQuantity(cost, tree.cost.unit),
                           formatQuantity(percentOf(cost, tree.whole), Unit::Percent));
    };
    Names lines;
    if (entry.cost)
        lines.push_back(withShare(entry.cost));
    for (const Pass pass : tree.passes) {
        if (entry.passes.of(pass) > 0)
            lines.push_back(fmt::format("{}: {}", nameOf(pass), withShare(entry.passes.of(pass))));
    }
    if (entry.shared)
        lines.push_back("In layers shared with other blocks, and not counted here: " + withShare(entry.shared));
    if (entry.isOdd)
        lines.emplace_back("An odd instance has its cost over the median of all in brackets.");
    if (!entry.block)
        return lines;
    const Hierarchy &blocks = analysis.blockMap().blocks;
    if (const double common = costOfCommonModules(blocks, entry.block, analysis.blockCosts());
        common > 0 && blocks[entry.block].row)
        lines.push_back("In modules that other blocks call too, with all their calls: " + withShare(common));
    if (const Number estimated = analysis.blockCosts()[entry.block].estimated)
        lines.push_back("Placed by estimate: " + withShare(estimated));
    lines.emplace_back(explain(blocks[entry.block]));
    return lines;
}

} // namespace layerscope
