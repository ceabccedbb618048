#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/families.h"
#include "core/support/containers.h"

namespace layerscope {

namespace col {
/// A tree entry's cost by the chosen metric, with all that is under it.
inline constexpr ColumnSpec entryCost{"cost", "Cost", Micros, None, Main};
} // namespace col

enum class TreeLayout : uint8_t {
    TopDown,
    /// Roots are where the cost arises, and their children are who called them.
    BottomUp,
    /// Operators, each with its input shapes.
    ByShape,
    /// The author's hierarchy, with repeats folded.
    Blocks,
};

struct TreeOptions {
    Grouping grouping = Grouping::None;
    TreeLayout layout = TreeLayout::TopDown;
    /// Adds tactics, uses the layers' telling names, and leaves out groups of one.
    bool forWindow = false;
};

/// The merged tree in one scope. Row n of the table is entry n; entries are in depth-first order.
struct Tree {
    static constexpr uint32_t noParent = UINT32_MAX;

    struct Entry {
        uint32_t parent = noParent;
        NodeKind kind = NodeKind::Group;
        std::string name;
        /// The profile's node that it shows, if it is exactly one.
        NodeId node = {};
        /// By the chosen metric, with all that is under it.
        Number cost = {};
        /// What it stands for where that is not `node`. A group stands for its children.
        Refs subjects = {};
        Rows children = {};

        // The rest is for the layout by blocks.
        BlockId block = {};
        /// The parts of `cost`, in a trace.
        PassCosts passes = {};
        /// As BlockCost::shared.
        Number shared = {};
        /// The nodes of the modules that a block stands for.
        Refs modules = {};
        /// Of a group: what its device items have in common, or that it holds the instances of its parent.
        std::optional<Family> family = {};
        bool listsInstances = false;
        /// An instance whose cost is unlike that of the others, or a list that holds one.
        bool isOdd = false;
    };

    std::shared_ptr<const std::vector<Entry>> entries = shared(std::vector<Entry>());
    TreeLayout layout = TreeLayout::TopDown;
    Rows roots;
    Table table;
    /// Those into which the entries' costs are split; none for a run that has only a forward pass.
    std::vector<Pass> passes;
    /// The heading of the entries' costs, and their unit.
    ColumnSpec cost = col::entryCost;
    /// What the shares are of, and in which measure. That is the run's cost, unless the layout lacks the chosen metric.
    Number whole;
    std::string_view measure;
    bool isOfRun = true;
    /// The percentage of that which the roots hold. An annotation's own time, for one, has no node.
    Number percentInRoots;
    /// The percentage of that which lies in the outermost layers.
    Number percentInLayers;

    const Entry &operator[](size_t entry) const { return (*entries)[entry]; }

    /// From the costliest root down through each costliest child.
    Rows hottestPath() const;
    /// The blocks to open so that the costliest repeated one shows what it is made of.
    /// Without one, they lead to the costliest of all.
    Rows pathToRepeats(const Hierarchy &blocks) const;
};

Tree buildTree(const Analysis &analysis, const TreeOptions &options);

/// Whichever grouping gives this run a real hierarchy.
Grouping naturalGrouping(const Profile &profile);

} // namespace layerscope
