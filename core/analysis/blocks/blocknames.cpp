#include "core/analysis/blocks/blocknames.h"

#include "core/analysis/blocks/blockcosts.h"
#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/usergroups.h"
#include "core/analysis/labels.h"
#include "core/model/names.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

/// The texts that a group's pattern must match to take the block. None for one that it cannot take.
Names textsOfBlock(const Hierarchy &blocks, BlockId id)
{
    const Block &block = blocks[id];
    if (block.source == BlockSource::User || block.source == BlockSource::Inferred ||
        block.source == BlockSource::Unplaced)
        return {};
    return {block.pathBeforeGrouping.empty() ? pathText(blocks.pathOf(id)) : block.pathBeforeGrouping};
}

Names textsOf(const Analysis &analysis, Ref ref)
{
    const Profile &profile = analysis.profile();
    if (const BlockId id = ref.block()) {
        const Hierarchy &blocks = analysis.blockMap().blocks;
        Names texts;
        for (const BlockId instance : blocks[id].folding == Folding::Folded ? blocks[id].instances : std::vector{id})
            appendAll(texts, textsOfBlock(blocks, instance));
        return texts;
    }
    if (ref.origin())
        return {profile.network.origins[ref.origin()].name};
    LayerId id = ref.layer();
    if (ref.node() && profile.calls.nodes[ref.node()].kind == NodeKind::Layer)
        id = profile.calls.nodes[ref.node()].layer;
    if (!id)
        return {};
    const Layer &layer = profile.network.layers[id];
    if (layer.isModule()) {
        const BlockMap &map = analysis.blockMap();
        return textsOfBlock(map.blocks, map.places[map.orUnplaced(map.ofLayers[id])].unfolded);
    }
    Names texts = namesOf(profile, layer.origins);
    appendAll(texts, layer.placingNames);
    appendAll(texts, layer.weightNames);
    if (layer.origins.empty())
        texts.push_back(layer.name);
    return texts;
}

} // namespace

std::string pathLabel(const Names &path)
{
    return join(path, " › ");
}

std::string blockKey(const Hierarchy &blocks, BlockId id)
{
    return join(blocks.pathOf(id), "/");
}

std::optional<size_t> instanceCount(const Analysis &analysis, BlockId id)
{
    const Block &block = analysis.blockMap().blocks[id];
    if (block.isWholeClass || block.source == BlockSource::Unplaced)
        return std::nullopt;
    if (block.folding == Folding::Unfolded)
        return 1;
    // Names show an instance even where all its work counts in the row.
    if (analysis.scope().isWhole() || block.source == BlockSource::Name)
        return block.instances.size();
    const BlockCosts &costs = analysis.blockCosts();
    return std::ranges::count_if(block.instances, [&](BlockId instance) { return costs[instance].occurs(); });
}

std::string blockLabel(const Analysis &analysis, BlockId id)
{
    const Block &block = analysis.blockMap().blocks[id];
    std::string label = block.name;
    if (const auto count = instanceCount(analysis, id); count > 1)
        label += fmt::format(" ×{}", *count);
    if (block.source == BlockSource::Inferred)
        label += " (inferred)";
    else if (block.source == BlockSource::User)
        label += " (yours)";
    return label;
}

std::string instanceLabel(const Hierarchy &blocks, BlockId id)
{
    std::string label = blocks[id].name;
    if (blocks[id].isNamedByClass)
        return label;
    for (BlockId outer = blocks[id].parent; outer; outer = blocks[outer].parent) {
        if (blocks[blocks[outer].row].instances.size() < 2)
            break;
        label.insert(0, blocks[outer].name + "/");
    }
    return label;
}

std::string fullNameOf(const Analysis &analysis, Ref ref)
{
    if (ref.block())
        return join(analysis.blockMap().blocks.pathOf(ref.block()), "/");
    return std::string(fullNameOf(analysis.profile(), ref));
}

std::string labelOf(const Analysis &analysis, Ref ref)
{
    if (ref.block())
        return blockLabel(analysis, ref.block());
    return analysis.run()->labels().of(ref);
}

bool canBeGrouped(const Analysis &analysis, Ref ref)
{
    if (ref.block())
        return !textsOfBlock(analysis.blockMap().blocks, ref.block()).empty();
    return ref.layer() || ref.origin() ||
           (ref.node() && analysis.profile().calls.nodes[ref.node()].kind == NodeKind::Layer);
}

std::optional<UserGroup> groupOf(const Analysis &analysis, const Refs &refs, std::string name)
{
    Names texts;
    for (const Ref ref : refs)
        appendAll(texts, textsOf(analysis, ref));
    if (texts.empty())
        return std::nullopt;
    sortUnique(texts);
    for (std::string &text : texts)
        text = Pattern::quoted(text);
    return UserGroup{.name = std::move(name), .pattern = fmt::format("^(?:{})$", join(texts, "|"))};
}

} // namespace layerscope
