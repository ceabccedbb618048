#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// Some layers, costliest first, with what they cost together.
struct LayerSet {
    Refs subjects;
    /// The first one's name, and how many follow.
    std::string name;
    /// In the run's time unit, and as a share of all layers' together. Absent for a run without timings.
    Number cost;
    Number share;
    std::string measure;

    std::string count() const { return counted(subjects.size(), "layer"); }
    /// "12% of all layers' time".
    std::string shareText() const;
};

LayerSet layersWhere(const Analysis &analysis, const std::function<bool(const Layer &)> &test);

/// A name, cut to a length that suits a finding, with " and 3 more" for the others.
std::string firstAndMore(std::string_view first, size_t count);

} // namespace layerscope
