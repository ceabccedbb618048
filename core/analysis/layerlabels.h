#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// A short name for each layer, in the author's terms. No two are the same, unless the run's layers are modules.
///
///     layer1.0.conv2.weight + QuantizeLinear_9 + Conv_11 + Add_15 + Relu_16     layer1.0.conv2 + Add + Relu
///     Reformatting CopyNode for Input Tensor 0 to Conv_0 + Relu_1               Reformat → Conv_0
///     _gemm_mha_v2_myl5_39, with three origins in /encoder/blocks.5/attn        encoder/blocks.5/attn
IdVector<LayerId, std::string> labelsOfLayers(const Profile &profile);

/// `/layer1/layer1.0/conv1/Conv` gives `layer1.0/conv1/Conv`.
std::string labelOfOrigin(const Origin &origin);

} // namespace layerscope
