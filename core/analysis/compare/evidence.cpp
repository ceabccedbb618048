#include "core/analysis/compare/evidence.h"

#include "core/support/pattern.h"

#include <algorithm>
#include <set>

namespace layerscope {
namespace {

std::set<std::vector<int64_t>> extentsOf(const Layer &layer)
{
    std::set<std::vector<int64_t>> all;
    for (const auto *tensors : {&layer.inputs, &layer.outputs}) {
        for (const Tensor &tensor : *tensors) {
            // A dynamic extent may be anything, so it can contradict nothing.
            if (!tensor.extents || tensor.extents->empty() ||
                std::any_of(tensor.extents->begin() + 1, tensor.extents->end(),
                            [](int64_t extent) { return extent < 0; }))
                return {};
            std::vector<int64_t> extents(tensor.extents->begin() + 1, tensor.extents->end());
            std::erase(extents, 1);
            std::ranges::sort(extents);
            all.insert(std::move(extents));
        }
    }
    return all;
}

template <class List>
bool haveNothingInCommon(const List &a, const List &b)
{
    return !a.empty() && !b.empty() && std::ranges::find_first_of(a, b) == a.end();
}

} // namespace

bool isNumberedName(std::string_view name)
{
    static const Pattern numbered(R"((onnx::|node_)?[A-Za-z]*_?\d+)");
    return numbered.matchWhole(name).has_value();
}

bool weightsContradict(const Layer &a, const Layer &b)
{
    return haveNothingInCommon(a.weightNames, b.weightNames);
}

bool extentsContradict(const Layer &a, const Layer &b)
{
    return haveNothingInCommon(extentsOf(a), extentsOf(b));
}

std::optional<std::string> signatureOf(const Layer &layer)
{
    if (layer.outputs.empty() || !layer.outputs.front().extents)
        return std::nullopt;
    std::string signature = layer.type + " ";
    if (!layer.inputs.empty())
        signature += layer.inputs.front().shapeText();
    for (const Tensor &output : layer.outputs)
        signature += " " + output.shapeText();
    return signature;
}

} // namespace layerscope
