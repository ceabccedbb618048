#include "core/analysis/blocks/folding.h"

#include "core/support/containers.h"

#include <ranges>

namespace layerscope {
namespace {

/// Blocks that are alike have the same.
using ShapeId = Id<struct ShapeTag>;

IdVector<BlockId, ShapeId> shapesOf(const Hierarchy &blocks, const std::vector<BlockId> &order)
{
    using Inner = std::vector<std::pair<std::string_view, ShapeId>>;
    std::map<std::pair<std::string_view, Inner>, ShapeId> known;
    IdVector<BlockId, Inner> inner(blocks.size());
    IdVector<BlockId, ShapeId> shapes(blocks.size());
    for (const BlockId id : std::views::reverse(order)) {
        const Block &block = blocks[id];
        std::ranges::sort(inner[id]);
        shapes[id] = known.try_emplace({block.type, std::move(inner[id])}, known.size()).first->second;
        if (block.parent)
            inner[block.parent].emplace_back(block.isNamedByClass ? block.type : block.name, shapes[id]);
    }
    return shapes;
}

/// The name with `*` for one of its numbers, which are counted from the end. None if it has too few.
std::optional<std::string> withoutNumber(const std::string &name, size_t fromEnd)
{
    constexpr std::string_view digits = "0123456789";
    size_t start = name.size();
    size_t end = 0;
    for (size_t number = 0; number <= fromEnd; ++number) {
        const size_t last = std::string_view(name).substr(0, start).find_last_of(digits);
        if (last == std::string::npos)
            return std::nullopt;
        end = last + 1;
        start = last;
        while (start > 0 && isDigit(name[start - 1]))
            --start;
    }
    return name.substr(0, start) + "*" + name.substr(end);
}

/// The shape that more than half of the siblings have, if there are several.
ShapeId shapeOfMost(const std::vector<BlockId> &siblings, const IdVector<BlockId, ShapeId> &shapes)
{
    std::map<ShapeId, size_t> counts;
    for (const BlockId id : siblings)
        ++counts[shapes[id]];
    for (const auto &[shape, count] : counts) {
        if (count > 1 && count * 2 > siblings.size())
            return shape;
    }
    return {};
}

} // namespace

IdVector<BlockId, std::string> rowNamesOf(const Hierarchy &blocks)
{
    const std::vector<BlockId> order = blocks.inOrder(Folding::Unfolded);
    const IdVector<BlockId, ShapeId> shapes = shapesOf(blocks, order);
    IdVector<BlockId, std::string> names(blocks.size());
    std::vector<BlockId> open;
    for (const BlockId id : order) {
        const Block &block = blocks[id];
        names[id] = block.isNamedByClass ? block.type : block.name;
        if (!block.isNamedByClass && !block.isWholeClass && block.source != BlockSource::User)
            open.push_back(id);
    }

    constexpr size_t mostNumbersTried = 4;
    for (size_t number = 0; number < mostNumbersTried; ++number) {
        std::map<std::tuple<BlockId, BlockSource, std::string>, std::vector<BlockId>> namesakes;
        for (const BlockId id : open) {
            if (auto pattern = withoutNumber(blocks[id].name, number))
                namesakes[{blocks[id].parent, blocks[id].source, std::move(*pattern)}].push_back(id);
        }
        open.clear();
        for (const auto &[key, siblings] : namesakes) {
            const ShapeId usual = shapeOfMost(siblings, shapes);
            for (const BlockId id : siblings) {
                if (shapes[id] == usual)
                    names[id] = std::get<std::string>(key);
                else if (!usual)
                    open.push_back(id);
            }
        }
    }
    return names;
}

void foldAll(Hierarchy &blocks)
{
    const IdVector<BlockId, std::string> names = rowNamesOf(blocks);
    for (const BlockId id : blocks.inOrder(Folding::Unfolded))
        blocks.fold(id, names[id]);
}

} // namespace layerscope
