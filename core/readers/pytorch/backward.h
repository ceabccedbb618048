#pragma once

#include "core/readers/pytorch/hostcalls.h"

namespace layerscope::pytorch {

/// For each evaluation of an autograd node, the layer call whose forward work it differentiates, if any.
using ForwardCalls = std::unordered_map<OperatorCallId, LayerCallId>;

/// Goes by the trace's flows, or without them by sequence numbers.
ForwardCalls linkEvaluations(const Recording &recording, const Profile &profile, HostCalls &host);

/// An arrow from each forward operator to the backward one that differentiates it, found in the same two ways.
std::vector<Flow> backwardFlows(const std::vector<Recording::Link> &recorded, const SequenceNumbers &numbers,
                                const Profile &profile);

/// For each layer call, the cost of the backward pass of what it ran. That leaves out the modules that an evaluation
/// runs again, and the evaluations inside it. The calls must have their times. Empty if nothing is linked.
std::vector<Nanos> backwardTimes(const ForwardCalls &forwardCalls, const Profile &profile, HostCalls &host);

} // namespace layerscope::pytorch
