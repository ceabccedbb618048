#include "core/readers/common/tensors.h"

#include <cmath>
#include <map>

namespace layerscope {

std::optional<ElementType> elementType(std::string_view text)
{
    static const std::map<std::string_view, ElementType> types = {
        {"fp32", {"FP32", 4}},   {"float", {"FP32", 4}},    {"fp16", {"FP16", 2}}, {"half", {"FP16", 2}},
        {"bf16", {"BF16", 2}},   {"bfloat16", {"BF16", 2}}, {"fp4", {"FP4", 0.5}}, {"fp4e2m1", {"FP4", 0.5}},
        {"int8", {"INT8", 1}},   {"uint8", {"UINT8", 1}},   {"bool", {"BOOL", 1}}, {"int16", {"INT16", 2}},
        {"int32", {"INT32", 4}}, {"int64", {"INT64", 8}},   {"fp8", {"FP8", 1}},   {"double", {"FP64", 8}},
        {"int4", {"INT4", 0.5}}, {"uint4", {"UINT4", 0.5}},
    };
    std::string words = lowerCase(text);
    std::ranges::replace_if(words, [](char c) { return !isLetter(c) && !isDigit(c); }, ' ');
    for (const std::string_view word : splitWords(words)) {
        if (const auto found = types.find(word); found != types.end())
            return found->second;
    }
    return std::nullopt;
}

Number elementCount(const Tensor &tensor)
{
    if (!tensor.extents)
        return std::nullopt;
    double count = 1;
    for (const int64_t extent : *tensor.extents) {
        if (extent < 0)
            return std::nullopt;
        count *= static_cast<double>(extent);
    }
    return count;
}

std::optional<int64_t> extentOfFirst(const std::vector<Tensor> &tensors, ptrdiff_t axis)
{
    if (tensors.empty())
        return std::nullopt;
    const auto &extents = tensors.front().extents;
    if (!extents)
        return std::nullopt;
    if (axis < 0)
        axis += std::ssize(*extents);
    if (axis < 0 || axis >= std::ssize(*extents) || (*extents)[axis] < 0)
        return std::nullopt;
    return (*extents)[axis];
}

Tensor makeTensor(std::string name, std::optional<std::vector<int64_t>> extents, std::string_view type,
                  std::string layout)
{
    Tensor tensor{.name = std::move(name), .extents = std::move(extents), .layout = std::move(layout)};
    const auto element = elementType(type);
    if (!element)
        return tensor;
    tensor.precision = element->precision;
    if (const Number count = elementCount(tensor))
        tensor.bytes = std::ceil(*count * element->bytes);
    return tensor;
}

Number elementsOfFirst(const std::vector<Tensor> &tensors)
{
    if (tensors.empty())
        return std::nullopt;
    return elementCount(tensors.front());
}

Number bytesOf(const std::vector<Tensor> &tensors)
{
    double sum = 0;
    for (const Tensor &tensor : tensors) {
        if (!tensor.bytes)
            return std::nullopt;
        sum += *tensor.bytes;
    }
    return sum;
}

Number macsOfProduct(const Tensor &weights, const Tensor &output, ptrdiff_t channelAxis)
{
    const std::optional<int64_t> channels = extentOfFirst({output}, channelAxis);
    const Number weightCount = elementCount(weights);
    if (!channels || !weightCount)
        return std::nullopt;
    return scaled(quotient(elementCount(output), static_cast<double>(*channels)), *weightCount);
}

} // namespace layerscope
