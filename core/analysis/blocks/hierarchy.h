#pragma once

#include "core/model/ids.h"
#include "core/support/text.h"

#include <map>

namespace layerscope {

enum class BlockSource : uint8_t { Module, Annotation, Name, User, Inferred, Unplaced };
std::string_view nameOf(BlockSource source);

/// A hierarchy holds each block twice: as it is, and within the row that stands for it and its repeats.
enum class Folding : uint8_t { Folded, Unfolded };

/// One part of the author's hierarchy.
struct Block {
    std::string name;
    /// A module's class.
    std::string type = {};
    BlockSource source = BlockSource::Name;
    BlockId parent = {};
    /// Its name is its class and a number, so it folds with all siblings of that class.
    bool isNamedByClass = false;
    /// It stands for an unknown number of modules of its class.
    bool isWholeClass = false;
    /// A module that others than its parent call too, such as one rotary embedding for all layers.
    bool hasOtherCallers = false;
    /// Of an inferred block: the items in one repeat.
    std::optional<size_t> period = {};

    // The hierarchy fills in the rest.
    Folding folding = Folding::Unfolded;
    /// In one of the user's groups: the text of the path that it had before, which is what patterns see.
    std::string pathBeforeGrouping = {};
    /// Of an unfolded block: the folded one that stands for it.
    BlockId row = {};
    /// Of a folded block: those that it stands for.
    std::vector<BlockId> instances = {};
    std::vector<BlockId> children = {};
};

/// Where some work belongs. The folded block can lie deeper than the row of the unfolded one: work that `blocks.0` and
/// `blocks.1` share is in neither, but it is in `blocks.*`.
struct Place {
    BlockId unfolded = {};
    BlockId folded = {};
    bool isEstimated = false;
    /// For a fused layer: the unfolded blocks of its origins, with which it shares its cost.
    std::vector<BlockId> parts = {};

    BlockId in(Folding folding) const { return folding == Folding::Folded ? folded : unfolded; }
};
using PlaceId = Id<Place>;

/// The blocks of one run. Add the unfolded ones, then fold, then finish. No block stands for the top of the hierarchy.
class Hierarchy
{
public:
    /// The block with this parent, source and name, which is added if it is new. Past limits::treeDepth, its parent.
    BlockId add(const Block &block);
    /// The same for each name of a path in turn.
    BlockId addPath(BlockId under, const Names &path);
    /// Only before folding.
    void move(BlockId block, BlockId parent, std::string name);
    void keepPathBeforeGrouping(BlockId block, std::string path)
    {
        m_blocks[block].pathBeforeGrouping = std::move(path);
    }
    void noteOtherCaller(BlockId block) { m_blocks[block].hasOtherCallers = true; }
    /// Makes the block an instance of the row of that name. Its parent must have its row already.
    void fold(BlockId block, const std::string &rowName);
    /// Lists the roots and the children: the user's groups first, then in the order in which they were added.
    void finish();

    const Block &operator[](BlockId id) const { return m_blocks[id]; }
    size_t size() const { return m_blocks.size(); }
    IdRange<BlockId> ids() const { return m_blocks.ids(); }

    const std::vector<BlockId> &roots(Folding folding) const { return m_roots[static_cast<size_t>(folding)]; }
    /// Depth first, with parents ahead of their children. It can be asked before finish() too.
    std::vector<BlockId> inOrder(Folding folding) const;
    Names pathOf(BlockId id) const;
    /// Whether `inner` is `outer`, or lies in it.
    bool holds(BlockId outer, BlockId inner) const;

    /// The place of work that lies in just this unfolded block.
    Place placeOf(BlockId block) const;
    /// The deepest blocks that hold both places.
    Place shared(const Place &a, const Place &b) const;

private:
    size_t depthOf(BlockId id) const;
    BlockId sharedAncestor(BlockId a, BlockId b) const;
    /// The last list is that of the roots.
    std::vector<std::vector<BlockId>> childLists(Folding folding) const;

    IdVector<BlockId, Block> m_blocks;
    std::map<std::tuple<BlockId, Folding, BlockSource, std::string, std::string>, BlockId> m_known;
    std::array<std::vector<BlockId>, 2> m_roots;
};

} // namespace layerscope
