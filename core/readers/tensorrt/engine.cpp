#include "core/readers/tensorrt/engine.h"

#include "core/io/json/json.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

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
        std::string type = tensor["Datatype"].string() + tensor["DataType"].string();
        const std::string layout = tensor["Format"].string() + tensor["Format/Datatype"].string();
        const Json extents = tensor["Dimensions"];
        tensors.push_back(makeTensor(tensor["Name"].string(),
                                     extents.isArray() ? std::optional(extents.integers()) : std::nullopt,
                                     type.empty() ? layout : type, layout));
    }
    return tensors;
}

EngineLayer readLayer(const Json &json)
{
    if (json.isString())
        return {json.string()};
    EngineLayer layer{json["Name"].string(),          true,
                      readTensors(json["Inputs"]),    readTensors(json["Outputs"]),
                      readTensors(json["Constants"]), json.fields()};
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
    const std::string operation = field("ParameterType");
    return contains(implementation, "Deconv") ? "Deconvolution" : operation.empty() ? implementation : operation;
}

std::optional<ElementType> elementType(std::string_view text)
{
    static const std::map<std::string_view, ElementType> types = {
        {"fp32", {"FP32", 4}},   {"float", {"FP32", 4}},    {"fp16", {"FP16", 2}}, {"half", {"FP16", 2}},
        {"bf16", {"BF16", 2}},   {"bfloat16", {"BF16", 2}}, {"fp4", {"FP4", 0.5}}, {"fp4e2m1", {"FP4", 0.5}},
        {"int8", {"INT8", 1}},   {"uint8", {"UINT8", 1}},   {"bool", {"BOOL", 1}}, {"int16", {"INT16", 2}},
        {"int32", {"INT32", 4}}, {"int64", {"INT64", 8}},   {"fp8", {"FP8", 1}},   {"double", {"FP64", 8}},
        {"int4", {"INT4", 0.5}},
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

Tensor makeTensor(std::string name, std::optional<std::vector<int64_t>> extents, std::string_view type,
                  std::string layout)
{
    const auto element = elementType(type);
    Tensor tensor{std::move(name), std::move(extents), std::string(element ? element->precision : ""),
                  std::move(layout)};
    if (const Number count = elementCount(tensor); count && element)
        tensor.bytes = std::ceil(*count * element->bytes);
    return tensor;
}

LayerList readLayerFile(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const Json root = Json::read(file, diagnostics, task);
    LayerList list;
    for (const Json &layer : (root.isArray() ? root : root["Layers"]).elements()) {
        if (layer.isString() || layer["Name"].isString())
            list.layers.push_back(readLayer(layer));
    }
    for (const Json &binding : root["Bindings"].elements())
        list.bindings.push_back(binding.string());
    for (const Json &binding : root["I/O Tensors"].elements())
        list.bindings.push_back(binding["Name"].string());
    return list;
}

Timings readTimings(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    constexpr LooseString unescapedName[] = {{"name", "timeMs", true}};
    Timings timings;
    for (const Json &record : Json::read(file, diagnostics, task, unescapedName).elements()) {
        const auto micros = [&](std::string_view key) {
            const Number value = scaled(record[key].number(), 1000);
            if (value && *value < 0)
                diagnostics.warn(file.path(),
                                 "A negative time of “" + record["name"].string() + "” was read as absent.");
            return value && *value >= 0 ? value : std::nullopt;
        };
        if (record["name"].isString())
            timings.layers.push_back(
                {record["name"].string(), micros("timeMs"), micros("averageMs"), micros("medianMs")});
        else if (const auto count = record["count"].integer())
            timings.iterations = count;
    }
    return timings;
}

size_t optimisationProfile(std::string_view name)
{
    const auto match = contains(name, "[profile ") ? profileMark().search(name) : std::nullopt;
    return match ? static_cast<size_t>(parseInteger((*match)[1]).value_or(0)) : 0;
}

std::string withoutProfileMark(std::string_view name)
{
    return profileMark().removeAll(name);
}

} // namespace layerscope::tensorrt
