#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// The few parts that hold most of a run's cost. None lies in another.
struct CostSplit {
    struct Part {
        std::string name;
        double cost = 0;
        double percent = 0;
        Refs subjects = {};
    };

    /// "Costliest in DecoderLayer ×24", "Costliest calculators".
    std::string title;
    /// What the shares are of, in a sentence.
    std::string note = {};
    Unit unit = Unit::Micros;
    bool isOfBlocks = false;
    /// Costliest first. What they leave of 100% is the rest of the run.
    std::vector<Part> parts = {};
};

/// By block, at the outermost level where no one block holds two thirds. A run without blocks is split by the rows of
/// its main table. Ask off the GUI thread.
CostSplit costSplitOf(const Analysis &analysis);

} // namespace layerscope
