#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// All that is known about one thing, as text.
struct Details {
    struct Line {
        std::string name;
        std::string value;
        /// What clicking the line selects.
        std::optional<Ref> link = {};
    };
    struct Part {
        std::string title;
        std::vector<Line> lines;
    };
    std::string kind;
    std::string title;
    std::vector<Part> parts = {};
};

/// Describes the first of the refs, or with none the run. May read the profile's file again.
Details describe(const Analysis &analysis, const Refs &refs, const Task &task = {});

/// How a layer's origins are known, in a sentence.
std::string_view explain(Evidence evidence);
std::string_view explain(Fate fate);

} // namespace layerscope
