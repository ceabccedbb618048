#pragma once

#include "core/readers/common/modelorigins.h"
#include "core/readers/openvino/layerrow.h"

namespace layerscope::openvino {

/// Gives each row the nodes of the model that its names stand for.
void findOriginsInModel(const ModelOrigins &model, std::vector<LayerRow> &rows);

/// Without a model, the names themselves are the origins. `strayNames` are those of nodes in no row.
void makeOriginsOfNames(const Names &strayNames, std::vector<LayerRow> &rows, Profile &profile);

/// Ties each Reorder to the layer that it was inserted for, whose name ends its own.
void findServedLayers(Network &network);

} // namespace layerscope::openvino
