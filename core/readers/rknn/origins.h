#pragma once

#include "core/readers/common/modelorigins.h"
#include "core/readers/rknn/tables.h"

// Row n is layer n of the profile.
namespace layerscope::rknn {

/// Each layer gets the one node that its full name gives.
void makeOriginsOfNames(const TableRows &rows, Profile &profile);

/// Each layer gets the node that its full name gives, and a convolution those that its type says were fused into it.
void findOriginsInModel(const TableRows &rows, const ModelOrigins &model, Network &network);

} // namespace layerscope::rknn
