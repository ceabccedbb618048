#pragma once

#include "core/model/network.h"

namespace layerscope::openvino {

/// A layer as a graph or the counters give it, before its names are looked up in the model.
struct LayerRow {
    Layer layer;
    /// The nodes that OpenVINO says are in it.
    Names nodeNames = {};
    Number micros = {};

    // Only a graph has these.
    Number inputBytes = {};
    Number weightBytes = {};
    Number outputBytes = {};
    Number macs = {};
};

/// `FP32` for `f32` or `FP32`; empty for a word that is not known.
std::string precisionNamed(std::string_view word);

/// The `subgraph1: ` that the HETERO device puts ahead of a name; or nothing.
std::string_view subgraphPrefixOf(std::string_view name);

} // namespace layerscope::openvino
