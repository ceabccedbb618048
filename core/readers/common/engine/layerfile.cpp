#include "core/readers/common/engine/layerfile.h"

#include "core/io/json/json.h"
#include "core/support/pattern.h"

#include <algorithm>
#include <cmath>

namespace layerscope::tensorrt {
namespace {

const Pattern &profileMark()
{
    static const Pattern pattern(R"( ?\[profile (\d+)\])");
    return pattern;
}

std::vector<Tensor> readTensors(const Json &list)
{
    std::vector<Tensor> tensors;
    for (const Json &tensor : list.elements()) {
        // The keys differ between versions.
        const std::string type = tensor["Datatype"].string() + tensor["DataType"].string();
        const std::string layout = tensor["Format"].string() + tensor["Format/Datatype"].string();
        std::optional<std::vector<int64_t>> extents;
        if (const Json dimensions = tensor["Dimensions"]; dimensions.isArray())
            extents = dimensions.integers();
        tensors.push_back(
            makeTensor(tensor["Name"].string(), std::move(extents), type.empty() ? layout : type, layout));
    }
    return tensors;
}

EngineLayer readLayer(const Json &json)
{
    if (json.isString())
        return {.name = json.string()};
    EngineLayer layer{.name = json["Name"].string(),
                      .detailed = true,
                      .inputs = readTensors(json["Inputs"]),
                      .outputs = readTensors(json["Outputs"]),
                      .constants = readTensors(json["Constants"]),
                      .fields = json.fields()};
    std::erase_if(layer.fields, [](const Field &field) { return isAnyOf(field.name, {"Name", "Inputs", "Outputs"}); });
    return layer;
}

} // namespace

std::string EngineLayer::field(std::string_view key) const
{
    const auto found = std::ranges::find(fields, key, &Field::name);
    return found == fields.end() ? std::string() : found->value;
}

std::string EngineLayer::type() const
{
    const std::string implementation = field("LayerType");
    if (contains(implementation, "Deconv"))
        return "Deconvolution";
    const std::string operation = field("ParameterType");
    return operation.empty() ? implementation : operation;
}

bool isLayerFile(const Probe &probe)
{
    if (probe.jsonRoot() == '{')
        return probe.jsonValue(1, "Layers") == '[';
    return probe.jsonRoot() == '[' && probe.hasKey(2, "Name") && probe.hasKey(2, "LayerType");
}

LayerList readLayerFile(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const Json root = Json::read(file, diagnostics, task);
    LayerList list;
    const Json layers = root.isArray() ? root : root["Layers"];
    for (const Json &layer : layers.elements()) {
        if (layer.isString() || layer["Name"].isString())
            list.layers.push_back(readLayer(layer));
    }
    for (const Json &binding : root["Bindings"].elements())
        list.bindings.push_back(binding.string());
    for (const Json &binding : root["I/O Tensors"].elements())
        list.bindings.push_back(binding["Name"].string());
    return list;
}

size_t optimisationProfile(std::string_view name)
{
    if (!contains(name, "[profile "))
        return 0;
    const auto match = profileMark().search(name);
    if (!match)
        return 0;
    return static_cast<size_t>(parseInteger((*match)[1]).value_or(0));
}

std::string withoutProfileMark(std::string_view name)
{
    return profileMark().removeAll(name);
}

} // namespace layerscope::tensorrt
