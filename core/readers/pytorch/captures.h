#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/readers/pytorch/backward.h"

namespace layerscope::pytorch {

/// The nodes of a CUDA or HIP graph, with the calls that were around each when it was captured. It needs no profile,
/// and its ids count in its own lists, where parents come first.
struct Capture {
    struct LayerEntry {
        LayerKey key;
        LayerCallId parent;
        /// It was open before the capture began, as it may be again around the replay.
        bool isAroundCapture = false;
    };
    struct OperatorEntry {
        std::string name;
        std::string shapes;
        OperatorCallId parent;
        LayerCallId layer;
    };
    struct GraphNode {
        /// Only ROCm records it.
        std::string kernel;
        OperatorCallId owner;
        LayerCallId layer;
        Pass pass = Pass::Forward;
        /// In the backward pass: the module that it works for.
        std::optional<LayerKey> forwardModule = {};
    };

    IdVector<LayerCallId, LayerEntry> layers;
    IdVector<OperatorCallId, OperatorEntry> operators;
    std::vector<GraphNode> nodes;
};

/// Those that a trace holds, in order of time.
std::vector<Capture> capturesIn(const Recording &recording, const Profile &profile, HostCalls &host,
                                const ForwardCalls &forwardCalls);

} // namespace layerscope::pytorch
