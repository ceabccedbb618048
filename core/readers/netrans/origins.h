#pragma once

#include "core/model/profile.h"
#include "core/readers/netrans/files.h"

#include <map>

namespace layerscope::netrans {

struct Companions {
    std::optional<Model> model;
    std::optional<FusedTrace> fusedTrace;
};

/// The layers that each fused uid lies in.
using LayersByUid = std::map<FusedUid, std::vector<LayerId>>;

/// Adds the model's layers as origins, with their edges for the graph.
IdVector<OriginId, std::vector<OriginId>> addModelOrigins(const Model &model, Profile &profile);

/// Adds the origins and joins them to the layers that hold their fused uids. Gives each fused uid's own origin: the
/// only one that has its number and maps to it.
std::map<FusedUid, OriginId> linkOrigins(const Companions &companions, const LayersByUid &holders, Profile &profile);

/// Gives each layer the types of its origins, such as "convolution + relu", in place of the driver's word or of none.
void takeTypesOfOrigins(Network &network);

} // namespace layerscope::netrans
