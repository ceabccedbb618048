#pragma once

#include "core/analysis/blocks/hierarchy.h"
#include "core/analysis/tree/tree.h"

// What must be said beside blocks, so that they do not mislead.
namespace layerscope {

/// How a block is known, in a sentence.
std::string_view explain(const Block &block);

/// What an inferred block is, what `forward` holds, and what another recording would show. Empty for other tables.
std::string noteOnBlocks(const Analysis &analysis, TableId id);

/// How much is placed by estimate, if anything.
std::string noteOnEstimates(const Analysis &analysis);

/// Both for the tree of blocks, with what its marks mean.
std::string noteOnBlocks(const Analysis &analysis, const Tree &tree);

/// For a tooltip: an entry's cost, its passes, what it shares and how it is known.
Names linesAbout(const Analysis &analysis, const Tree &tree, size_t entry);

} // namespace layerscope
