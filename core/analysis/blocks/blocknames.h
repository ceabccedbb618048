#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/hierarchy.h"

namespace layerscope {

/// "pixel_encoder › blocks.* › attn".
std::string pathLabel(const Names &path);

/// "pixel_encoder/blocks.*/attn": what the `block` column holds.
std::string blockKey(const Hierarchy &blocks, BlockId id);

/// How many distinct blocks this one stands for in the scope. None where that is unknown or means nothing.
std::optional<size_t> instanceCount(const Analysis &analysis, BlockId id);

/// "Qwen2DecoderLayer ×24", "repeat of 15 items ×36 (inferred)".
std::string blockLabel(const Analysis &analysis, BlockId id);

/// What tells an instance from the others of its row: `blocks.3/attn`.
std::string instanceLabel(const Hierarchy &blocks, BlockId id);

// As those for a profile, but for blocks too.
std::string fullNameOf(const Analysis &analysis, Ref ref);
std::string labelOf(const Analysis &analysis, Ref ref);

/// Only what has a name of the author's can be: no operator, kernel or inferred block.
bool canBeGrouped(const Analysis &analysis, Ref ref);
/// The group that holds these blocks, layers and origins. None if nothing among them can be grouped.
std::optional<UserGroup> groupOf(const Analysis &analysis, const Refs &refs, std::string name);

} // namespace layerscope
