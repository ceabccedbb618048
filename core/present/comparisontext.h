#pragma once

#include "core/analysis/compare/comparison.h"

namespace layerscope {

/// A run's label; else its name, with its folder where both have the same.
std::string nameOfSide(const Comparison &comparison, size_t side);

/// "base → new".
std::string titleOf(const Comparison &comparison);

/// "Device time of one step".
std::string costLabelOf(const Comparison &comparison);
/// For a picture or a caption: the text, after a warning if the models may differ.
std::string withCaveat(const Comparison &comparison, const std::string &text);

/// The latency, where both runs have it, and the sums, in a sentence each.
Names headlinesOf(const Comparison &comparison);

/// Both runs' summaries, a figure a row. Each row has a unit of its own, so the cells are text.
Table summariesSideBySide(const Comparison &comparison);

} // namespace layerscope
