#pragma once

#include "core/model/network.h"

// The sizes of tensors, from their extents and element type. Padding of a layout is not counted.
namespace layerscope {

struct ElementType {
    std::string_view precision;
    double bytes;
};

/// From a word such as `Half`, or a phrase that holds one.
std::optional<ElementType> elementType(std::string_view text);
Number elementCount(const Tensor &tensor);
/// Of the first tensor; none where it is unknown or dynamic. A negative axis counts from the end.
std::optional<int64_t> extentOfFirst(const std::vector<Tensor> &tensors, ptrdiff_t axis);
Tensor makeTensor(std::string name, std::optional<std::vector<int64_t>> extents, std::string_view type,
                  std::string layout);
Number elementsOfFirst(const std::vector<Tensor> &tensors);
/// 0 for no tensors; absent if the size of any is unknown.
Number bytesOf(const std::vector<Tensor> &tensors);
/// Each weight is used once at each position of the output. `channelAxis` is the output's.
Number macsOfProduct(const Tensor &weights, const Tensor &output, ptrdiff_t channelAxis);

} // namespace layerscope
