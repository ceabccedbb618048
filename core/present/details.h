#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// All that is known about one thing.
struct Details {
    struct Line {
        std::string name;
        Value value;
        Unit unit = Unit::Text;
        /// What clicking the line selects.
        std::optional<Ref> link = {};

        std::string text() const { return formatValue(value, unit); }
    };
    struct Part {
        /// For readers that treat a run's parts differently.
        enum class Kind : uint8_t { Other, Summary, Files };

        std::string title;
        std::vector<Line> lines;
        Kind kind = Kind::Other;
    };

    std::string kind;
    std::string title;
    std::vector<Part> parts = {};
    /// The parts after these are shown only on request.
    size_t unfoldedParts = SIZE_MAX;
};

/// Describes the first of the refs, or with none the run. May read the profile's file again.
Details describe(const Analysis &analysis, const Refs &refs, const Task &task = {});

} // namespace layerscope
