#include "core/readers/onnxruntime/work.h"

#include "core/readers/common/workcounter.h"
#include "core/readers/onnxruntime/sessiontrace.h"
#include "core/support/containers.h"

#include <fmt/ranges.h>

namespace layerscope::onnxruntime {

namespace {

using Extents = std::vector<int64_t>;

enum class Form : uint8_t { Convolution, TransposedConvolution, MatMul, Gemm, Attention };

std::optional<Form> formOf(std::string_view type)
{
    if (isAnyOf(type, {"Conv", "FusedConv", "NhwcConv", "NhwcFusedConv", "ConvInteger", "QLinearConv"}))
        return Form::Convolution;
    if (type == "ConvTranspose")
        return Form::TransposedConvolution;
    if (isAnyOf(type, {"MatMul", "MatMulInteger", "QLinearMatMul", "MatMulIntegerToFloat", "DynamicQuantizeMatMul",
                       "MatMulNBits"}))
        return Form::MatMul;
    if (isAnyOf(type, {"Gemm", "FusedGemm", "QGemm", "FusedMatMul"}))
        return Form::Gemm;
    if (isAnyOf(type, {"Attention", "MultiHeadAttention"}))
        return Form::Attention;
    return std::nullopt;
}

bool isIntegerForm(std::string_view type)
{
    return type.starts_with('Q') || containsAny(type, {"Integer", "Quantize"});
}

/// The tensors of one call.
struct Shapes {
    Extents input;
    Extents output;
    Extents secondOutput;
    /// Empty where pre-packing hid them.
    Extents listedWeights;
    Extents weightsInModel;
};

struct Count {
    double macs;
    /// Elements of weights that the profile's sizes leave out.
    double hidden = 0;
    std::optional<int64_t> unalignedExtent = {};
};

std::optional<Count> countConvolution(const Shapes &shapes, Form form)
{
    const bool isHidden = shapes.listedWeights.empty();
    const Extents &weights = isHidden ? shapes.weightsInModel : shapes.listedWeights;
    if (weights.size() < 2 || weights.front() <= 0)
        return std::nullopt;
    const double positions = elementsOf(form == Form::Convolution ? shapes.output : shapes.input);
    return Count{.macs = positions * elementsOf(weights) / static_cast<double>(weights.front()),
                 .hidden = isHidden ? elementsOf(weights) : 0,
                 .unalignedExtent = unalignedAmong({weights[0], weights[1]})};
}

Count countProduct(const Shapes &shapes, Form form)
{
    const auto columns = static_cast<double>(shapes.output.back());
    // Gemm's first factor may be transposed, and MatMul's may be broadcast.
    const double macs = form == Form::Gemm ? elementsOf(shapes.input) * columns
                                           : elementsOf(shapes.output) * static_cast<double>(shapes.input.back());
    const double depth = quotient(macs, elementsOf(shapes.output)).value_or(0);
    return {.macs = macs,
            .hidden = shapes.listedWeights.empty() ? depth * columns : 0,
            .unalignedExtent = unalignedAmong({shapes.output.back(), asInteger(depth).value_or(0)})};
}

std::optional<Count> countAttention(const Shapes &shapes, std::string_view type)
{
    const double outputs = elementsOf(shapes.output);
    // Its second input is then no weight, but the keys.
    if (type == "MultiHeadAttention" || shapes.listedWeights.size() >= 3) {
        const Extents &keys = shapes.secondOutput.size() >= 2 ? shapes.secondOutput : shapes.listedWeights;
        if (keys.size() < 2)
            return std::nullopt;
        return Count{.macs = 2 * outputs * static_cast<double>(keys[keys.size() - 2])};
    }
    if (shapes.output.size() < 2)
        return std::nullopt;
    const double projected = 3 * static_cast<double>(shapes.output.back());
    return Count{.macs = elementsOf(shapes.input) * projected + 2 * outputs * static_cast<double>(shapes.output[1]),
                 .hidden = shapes.listedWeights.empty() ? static_cast<double>(shapes.input.back()) * projected : 0};
}

std::optional<Count> countOf(const Shapes &shapes, std::string_view type)
{
    if (shapes.input.empty() || shapes.output.empty())
        return std::nullopt;
    const Form form = formOf(type).value();
    if (form == Form::Attention)
        return countAttention(shapes, type);
    if (form == Form::MatMul || form == Form::Gemm)
        return countProduct(shapes, form);
    return countConvolution(shapes, form);
}

double weightElementBytes(std::string_view type, std::string_view inputPrecision)
{
    if (type == "MatMulNBits")
        return 0.5;
    if (isIntegerForm(type))
        return 1;
    if (inputPrecision.ends_with("64"))
        return 8;
    return inputPrecision.ends_with("16") ? 2 : 4;
}

enum class Key : uint8_t { Inputs, Outputs, InputBytes, WeightBytes, OutputBytes };
constexpr std::array<std::string_view, 5> keyNames = {"input_type_shape", "output_type_shape", "activation_size",
                                                      "parameter_size", "output_size"};

std::optional<Work> workOf(const TraceEvent &call, std::string_view type, const Extents &weightsInModel)
{
    const std::vector<Tensor> inputs = tensorsIn(call.text(Key::Inputs));
    const std::vector<Tensor> outputs = tensorsIn(call.text(Key::Outputs));
    const auto extentsAt = [](const std::vector<Tensor> &tensors, size_t index) {
        return index < tensors.size() ? tensors[index].extents.value_or(Extents()) : Extents();
    };
    Shapes shapes{.input = extentsAt(inputs, 0),
                  .output = extentsAt(outputs, 0),
                  .secondOutput = extentsAt(outputs, 1),
                  .listedWeights = extentsAt(inputs, weightInputOf(type)),
                  .weightsInModel = weightsInModel};
    // Where the weights were pre-packed, a bias or a scale has taken their place in the list.
    if (shapes.listedWeights.size() < 2 || type == "MatMulNBits")
        shapes.listedWeights.clear();
    const std::optional<Count> count = countOf(shapes, type);
    if (!count)
        return std::nullopt;

    Number bytes;
    for (const Key size : {Key::InputBytes, Key::WeightBytes, Key::OutputBytes})
        accumulate(bytes, parseNumber(call.text(size)));
    if (bytes)
        *bytes += count->hidden * weightElementBytes(type, inputs.front().precision);
    return Work{.macs = count->macs,
                .bytes = bytes,
                .arithmetic = isIntegerForm(type) ? Arithmetic::Int8 : arithmeticOf(inputs.front().precision),
                .unalignedExtent = count->unalignedExtent};
}

Work::Timing timingOf(const Profile &profile, LayerCallId call)
{
    if (profile.calls.nesting.costsDeviceTime[call])
        return Work::Timing::OnDevice;
    const Layer &layer = profile.network.layers[profile.calls.layers[call.index()].layer];
    return layer.processor == Processor::Gpu ? Work::Timing::LaunchOnly : Work::Timing::OnHost;
}

} // namespace

size_t weightInputOf(std::string_view type)
{
    return isAnyOf(type, {"QLinearConv", "QLinearMatMul", "QGemm"}) ? 3 : 1;
}

bool hasCountableLayers(const Profile &profile)
{
    return std::ranges::any_of(profile.network.layers,
                               [](const Layer &layer) { return !layer.inputs.empty() && formOf(layer.type); });
}

RunWork countWork(const Profile &profile, const TraceArguments &arguments, const WeightExtents &weights,
                  const Task &task)
{
    IdVector<LayerId, bool> isCountable;
    for (const Layer &layer : profile.network.layers)
        isCountable.push_back(formOf(layer.type).has_value());
    // Each layer call is the operator call of the same index.
    std::vector<OperatorCallId> calls;
    for (size_t i = 0; i < profile.calls.layers.size(); ++i) {
        if (isCountable[profile.calls.layers[i].layer])
            calls.emplace_back(i);
    }

    WorkCounter counter(profile, std::move(calls));
    arguments.forEach(counter.events(), keyNames, task, [&](size_t place, const TraceEvent &event) {
        const LayerCallId call(counter[place].index());
        const LayerId layer = profile.calls.layers[call.index()].layer;
        const Extents inModel = lookUp(weights, layer).value_or(Extents());
        counter.add(place, timingOf(profile, call),
                    {event.text(Key::Inputs), event.text(Key::Outputs), event.text(Key::InputBytes),
                     event.text(Key::WeightBytes), event.text(Key::OutputBytes),
                     fmt::to_string(fmt::join(inModel, ","))},
                    [&] { return workOf(event, profile.network.layers[layer].type, inModel); });
    });
    return counter.finish();
}

} // namespace layerscope::onnxruntime
