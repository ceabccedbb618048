#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// Things with one remedy, as the window and the HTML report show them.
struct AdviceGroup {
    struct Entry {
        std::string name;
        /// Its own cost, or nothing.
        std::string figure;
        std::string detail;
        Refs subjects;
    };

    std::string title;
    std::optional<Priority> priority = {};
    /// "Up to 1.2 ms (12%) at stake, estimated · data-movement".
    std::string stake;
    std::string remedy;
    std::vector<Entry> entries = {};
};

struct Advice {
    /// What the figures are of; or why there are no groups.
    std::string lead;
    /// Most pressing first.
    std::vector<AdviceGroup> groups = {};
};

// These may take long, so ask off the GUI thread.
Advice adviceOnFindings(const Analysis &analysis);
/// The layers outside the main precision, by their likely cause.
Advice adviceOnPrecision(const Analysis &analysis);

} // namespace layerscope
