#include "core/readers/common/engine/layers.h"

#include "core/readers/common/devices.h"

namespace layerscope::tensorrt {

Layer toLayer(const EngineLayer &source)
{
    Layer layer{.name = source.name,
                .type = source.type(),
                .tactic = source.field("TacticName"),
                .inputs = source.inputs,
                .outputs = source.outputs,
                .fields = source.fields};
    if (!source.inputs.empty())
        layer.precision = source.inputs.front().precision;
    if (!source.outputs.empty())
        layer.outputPrecision = source.outputs.front().precision;
    if (source.field("LayerType") == "DLA")
        layer.device = "DLA";
    else if (!layer.type.empty())
        layer.device = "GPU";
    layer.processor = processorNamed(layer.device);
    layer.isOpaque = layer.device != "DLA" && source.name.starts_with("{ForeignNode");
    layer.movesData =
        isAnyOf(layer.type, {"Reformat", "MyelinReformat"}) || source.name.starts_with("Reformatting CopyNode");
    for (auto *tensors : {&layer.inputs, &layer.outputs}) {
        for (Tensor &tensor : *tensors)
            tensor.name = withoutProfileMark(tensor.name);
    }
    return layer;
}

void connect(GraphBuilder &graph, const Layer &layer, std::optional<Ref> subject,
             const std::unordered_set<std::string> &bindings)
{
    for (const Tensor &input : layer.inputs) {
        if (bindings.contains(input.name) && !graph.isWritten(input.name))
            graph.write(graph.addVertex(input.name), input.name);
    }
    if (subject) {
        const size_t vertex = graph.addVertex(layer.name, subject);
        for (const Tensor &input : layer.inputs)
            graph.read(vertex, input);
        for (const Tensor &output : layer.outputs)
            graph.write(vertex, output.name);
    } else if (!layer.inputs.empty() && !layer.outputs.empty()) {
        graph.passThrough(layer.inputs.front().name, layer.outputs.front().name);
    }
    for (const Tensor &output : layer.outputs) {
        if (bindings.contains(output.name))
            graph.read(graph.addVertex(output.name), output);
    }
}

Value originSourceOf(const Layer &layer)
{
    if (layer.origins.empty())
        return {};
    return layer.evidence == Evidence::Recorded ? "metadata" : "name";
}

} // namespace layerscope::tensorrt
