#include "core/readers/openvino/origins.h"

#include "core/support/containers.h"

namespace layerscope::openvino {
namespace {

/// A log cuts long names.
bool isWholeName(std::string_view name)
{
    return !name.empty() && !name.ends_with("...");
}

/// OpenVINO adds to a node's name, as in `/fc/Gemm/WithoutBiases`, and calls the last nodes after their tensors.
OriginId nodeCalled(std::string_view name, const ModelOrigins &model)
{
    while (!name.empty()) {
        if (const OriginId node = model.named(name))
            return node;
        if (const OriginId writer = model.writerOf(name))
            return writer;
        const size_t slash = name.rfind('/');
        name = name.substr(0, slash == std::string_view::npos ? 0 : slash);
    }
    return {};
}

/// A convolution loses its name when a batch norm is folded into it.
void recoverConvolutions(const ModelOrigins &model, std::vector<LayerRow> &rows)
{
    std::unordered_set<OriginId> held;
    for (const LayerRow &row : rows)
        held.insert(row.layer.origins.begin(), row.layer.origins.end());
    for (LayerRow &row : rows) {
        std::vector<OriginId> &origins = row.layer.origins;
        if (!contains(row.layer.type, "Convolution") || origins.empty() ||
            !model.typeOf(origins.front()).starts_with("BatchNorm"))
            continue;
        const OriginId node = model.writerOfFirstInput(origins.front());
        if (!node || !isAnyOf(model.typeOf(node), {"Conv", "Convolution", "GroupConvolution"}) || held.contains(node))
            continue;
        held.insert(node);
        origins.insert(origins.begin(), node);
        row.layer.originAdvice = "The convolution lost its name to the batch norm, and was found through the model.";
    }
}

} // namespace

void findOriginsInModel(const ModelOrigins &model, std::vector<LayerRow> &rows)
{
    for (LayerRow &row : rows) {
        for (const std::string &name : row.nodeNames) {
            if (const OriginId node = isWholeName(name) ? nodeCalled(name, model) : OriginId())
                row.layer.origins.push_back(node);
        }
    }
    recoverConvolutions(model, rows);
}

void makeOriginsOfNames(const Names &strayNames, std::vector<LayerRow> &rows, Profile &profile)
{
    OriginIndex index(profile);
    const auto originOf = [&](std::string_view name) {
        const std::string_view node = before(name, "/WithoutBiases");
        return isWholeName(name) && !node.empty() ? index.named(node) : OriginId();
    };
    for (LayerRow &row : rows) {
        for (const std::string &name : row.nodeNames) {
            if (const OriginId origin = originOf(name))
                row.layer.origins.push_back(origin);
        }
    }
    std::ranges::for_each(strayNames, originOf);
}

void findServedLayers(Network &network)
{
    std::unordered_map<std::string_view, const Layer *> byName;
    for (const Layer &layer : network.layers) {
        if (!layer.inserted && !layer.origins.empty())
            byName.try_emplace(layer.name, &layer);
    }
    constexpr size_t longestName = 1000;
    for (Layer &layer : network.layers) {
        if (!layer.inserted || layer.name.size() > longestName)
            continue;
        for (std::string_view rest = after(layer.name, "_"); !rest.empty(); rest = after(rest, "_")) {
            if (const auto served = lookUp(byName, rest)) {
                layer.servedLayer = rest;
                layer.placingNames = {network.origins[(*served)->origins.front()].name};
                break;
            }
        }
    }
}

} // namespace layerscope::openvino
