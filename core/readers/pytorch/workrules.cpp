#include "core/readers/pytorch/workrules.h"

#include "core/io/json/json.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace layerscope::pytorch {

namespace {

using Form = WorkRule::Form;
using Extents = std::vector<int64_t>;

struct Argument {
    Extents extents = {};
    std::string type = {};
    std::string value = {};

    double elements() const { return elementsOf(extents); }
    double extent(size_t axis) const { return static_cast<double>(extents[axis]); }
    double lastExtent() const { return static_cast<double>(extents.back()); }
    double bytes() const { return extents.empty() ? 0 : elements() * elementBytes(); }
    bool isTrue() const { return value == "True"; }

    double elementBytes() const { return elementBytesOf(type); }

    Arithmetic arithmetic() const
    {
        if (type == "float")
            return Arithmetic::Fp32;
        if (type == "c10::Half")
            return Arithmetic::Fp16;
        if (type == "c10::BFloat16")
            return Arithmetic::Bf16;
        return type.starts_with("c10::Float8") ? Arithmetic::Fp8 : Arithmetic::Other;
    }

    /// The entries of a value such as `[2, 2]`.
    std::vector<std::string_view> list() const
    {
        std::string_view text = value;
        stripPrefix(text, "[");
        stripSuffix(text, "]");
        std::vector<std::string_view> entries = split(text, ",");
        std::ranges::transform(entries, entries.begin(), trimmed);
        return entries;
    }

    /// A list of one value serves all axes.
    Number onAxis(size_t axis) const
    {
        const std::vector<std::string_view> entries = list();
        if (entries.size() == 1)
            return parseNumber(entries.front());
        return axis < entries.size() ? parseNumber(entries[axis]) : std::nullopt;
    }
};

class Arguments
{
public:
    explicit Arguments(const CallArguments &text)
    {
        const auto listIn = [](std::string_view json) { return Json::parse(json).value_or(Json()).elements(); };
        const std::vector<Json> types = listIn(text.types);
        const std::vector<Json> values = listIn(text.values);
        for (const Json &shape : listIn(text.shapes)) {
            const size_t index = m_list.size();
            Argument &argument = m_list.emplace_back(Argument{.extents = shape.integers()});
            if (index < types.size())
                argument.type = types[index].string();
            if (index < values.size())
                argument.value = values[index].string();
        }
    }

    /// One that is not there has no axes, type or value.
    const Argument &operator[](size_t index) const
    {
        static const Argument absent;
        return index < m_list.size() ? m_list[index] : absent;
    }
    const std::vector<Argument> &all() const { return m_list; }

    double bytesUpTo(size_t last) const
    {
        double sum = 0;
        for (size_t index = 0; index <= last; ++index)
            sum += (*this)[index].bytes();
        return sum;
    }

private:
    std::vector<Argument> m_list;
};

Work productWork(const Arguments &arguments, Form form)
{
    const size_t first = form == Form::ProductAndSum ? 1 : 0;
    const Argument &a = arguments[first];
    const Argument &b = arguments[first + 1];
    if (a.extents.empty() || b.extents.empty())
        return {};
    Extents result = a.extents;
    result.back() = b.extents.back();
    // The type of a scaled product's result is an argument that the trace gives only as a number.
    const double resultSize = form == Form::ScaledProduct && !a.type.empty() ? 2 : a.elementBytes();
    return {.macs = a.elements() * b.lastExtent(),
            .bytes = arguments.bytesUpTo(first + 1) + elementsOf(result) * resultSize,
            .arithmetic = a.arithmetic(),
            .unalignedExtent = unalignedAmong({b.extents.back(), a.extents.back()})};
}

constexpr size_t firstSpatialAxis = 2;

/// The product of a convolution's resulting extents, without batch and channels.
Number resultArea(const Arguments &arguments)
{
    enum : uint8_t { Input, Weights, Bias, Stride, Padding, Dilation, Transposed, OutputPadding };
    double area = 1;
    for (size_t axis = firstSpatialAxis; axis < arguments[Input].extents.size(); ++axis) {
        const auto parameter = [&](size_t index) { return arguments[index].onAxis(axis - firstSpatialAxis); };
        if (parameter(Stride) <= 0.0 || !parameter(Padding) || !parameter(Dilation))
            return std::nullopt;
        const double input = arguments[Input].extent(axis);
        const double reach = *parameter(Dilation) * (arguments[Weights].extent(axis) - 1);
        const double padding = 2 * *parameter(Padding);
        if (arguments[Transposed].isTrue())
            area *= (input - 1) * *parameter(Stride) - padding + reach + parameter(OutputPadding).value_or(0) + 1;
        else
            area *= std::floor((input + padding - reach - 1) / *parameter(Stride)) + 1;
    }
    return area;
}

bool canBeConvolved(const Argument &input, const Argument &weights)
{
    return input.extents.size() > firstSpatialAxis && input.extents.size() == weights.extents.size();
}

Work convolutionWork(const Arguments &arguments)
{
    enum : uint8_t { Input, Weights, Bias, Transposed = 6, Groups = 8 };
    const Argument &x = arguments[Input];
    const Argument &w = arguments[Weights];
    const Number area = canBeConvolved(x, w) ? resultArea(arguments) : std::nullopt;
    if (!area)
        return {};
    const bool isTransposed = arguments[Transposed].isTrue();
    const double channels = isTransposed ? w.extent(1) * arguments[Groups].onAxis(0).value_or(1) : w.extent(0);
    return {.macs = x.extent(0) * w.elements() * (isTransposed ? elementsOf(x.extents, firstSpatialAxis) : *area),
            .bytes = arguments.bytesUpTo(Bias) + x.extent(0) * channels * *area * x.elementBytes(),
            .arithmetic = x.arithmetic(),
            .unalignedExtent = unalignedAmong({w.extents[0], w.extents[1]}),
            .hasFewChannels = x.extents[1] <= mostChannelsOfImage};
}

Work convolutionBackwardWork(const Arguments &arguments)
{
    enum : uint8_t { Gradient, Input, Weights, Transposed = 7, Mask = 10 };
    const Argument &g = arguments[Gradient];
    const Argument &x = arguments[Input];
    const Argument &w = arguments[Weights];
    const std::vector<std::string_view> mask = arguments[Mask].list();
    if (!canBeConvolved(x, w) || mask.size() < 2)
        return {};
    // One pass for the input's gradient, and one for the weights'.
    const auto passes = static_cast<double>(std::count(mask.begin(), mask.begin() + 2, "True"));
    const double area = elementsOf((arguments[Transposed].isTrue() ? x : g).extents, firstSpatialAxis);
    return {.macs = passes * x.extent(0) * w.elements() * area,
            .bytes = g.bytes() + passes * (x.bytes() + w.bytes()),
            .arithmetic = g.arithmetic(),
            .unalignedExtent = unalignedAmong({w.extents[0], w.extents[1]}),
            .hasFewChannels = x.extents[1] <= mostChannelsOfImage};
}

Work attentionWork(const Arguments &arguments, const WorkRule &rule)
{
    constexpr size_t axisCount = 4;
    const bool isBackward = rule.form == Form::AttentionBackward;
    const size_t first = isBackward ? 1 : 0;
    const Argument &q = arguments[first];
    const Argument &k = arguments[first + 1];
    const Argument &v = arguments[first + 2];
    if (q.extents.size() != axisCount || k.extents.size() != axisCount || v.extents.empty())
        return {};
    const double heads = q.extent(0) * q.extent(1);
    const double queries = q.extent(2);
    const double keys = k.extent(2);
    const double square = std::min(queries, keys);
    const double pairs =
        arguments[rule.causalArgument].isTrue() ? square * square / 2 + (queries - square) * keys : queries * keys;
    const double perPair = isBackward ? 3 * q.lastExtent() + 2 * v.lastExtent() : q.lastExtent() + v.lastExtent();
    const double forwardBytes = q.bytes() + k.bytes() + v.bytes() + heads * queries * v.lastExtent() * q.elementBytes();
    return {.macs = heads * pairs * perPair,
            .bytes = isBackward ? 2 * forwardBytes : forwardBytes,
            .arithmetic = q.arithmetic(),
            .unalignedExtent = unalignedAmong({q.extents.back()})};
}

double elementwiseBytes(const Arguments &arguments)
{
    double read = 0;
    double widest = 0;
    // The result's extents, last axis first.
    Extents broadcast;
    for (const Argument &argument : arguments.all()) {
        if (argument.bytes() <= 0)
            continue;
        read += argument.bytes();
        widest = std::max(widest, argument.elementBytes());
        broadcast.resize(std::max(broadcast.size(), argument.extents.size()), 1);
        std::transform(argument.extents.rbegin(), argument.extents.rend(), broadcast.begin(), broadcast.begin(),
                       [](int64_t a, int64_t b) { return std::max(a, b); });
    }
    return read + elementsOf(broadcast) * widest;
}

Work workBy(const WorkRule &rule, const Arguments &arguments)
{
    switch (rule.form) {
    case Form::Product:
    case Form::ProductAndSum:
    case Form::ScaledProduct:
        return productWork(arguments, rule.form);
    case Form::Convolution:
        return convolutionWork(arguments);
    case Form::ConvolutionBackward:
        return convolutionBackwardWork(arguments);
    case Form::Attention:
    case Form::AttentionBackward:
        return attentionWork(arguments, rule);
    case Form::Normalisation:
        return {.bytes = 2 * arguments[0].bytes()};
    case Form::NormalisationBackward:
        return {.bytes = 3 * arguments[0].bytes()};
    case Form::Elementwise:
        return {.bytes = elementwiseBytes(arguments)};
    case Form::Copy:
        return {.bytes = arguments.bytesUpTo(1)};
    }
    return {};
}

std::optional<WorkRule> attentionRuleOf(std::string_view name)
{
    struct Variant {
        std::string_view name;
        size_t causalForward;
        size_t causalBackward;
    };
    constexpr std::array<Variant, 4> variants = {{{"flash_attention", 4, 11},
                                                  {"flash_attention_for_cpu", 4, 7},
                                                  {"efficient_attention", 6, 11},
                                                  {"cudnn_attention", 6, 14}}};
    const bool isBackward = stripSuffix(name, "_backward");
    const auto *variant = std::ranges::find(variants, name, &Variant::name);
    if (variant == variants.end())
        return std::nullopt;
    if (isBackward)
        return WorkRule{.form = Form::AttentionBackward, .causalArgument = variant->causalBackward};
    return WorkRule{.form = Form::Attention, .causalArgument = variant->causalForward};
}

bool isNormalisation(std::string_view name)
{
    return isAnyOf(name, {"native_layer_norm", "native_batch_norm", "cudnn_batch_norm", "miopen_batch_norm",
                          "native_group_norm", "_fused_rms_norm", "_softmax", "_log_softmax"});
}

bool isElementwise(std::string_view name)
{
    stripSuffix(name, "_");
    return isAnyOf(name, {"add", "sub", "mul", "div", "pow", "neg", "sqrt", "rsqrt", "exp", "log", "sin", "cos"}) ||
           isAnyOf(name, {"tanh", "sigmoid", "relu", "gelu", "silu", "clamp", "clamp_min", "masked_fill"}) ||
           isAnyOf(name, {"addcmul", "addcdiv", "threshold_backward", "gelu_backward", "silu_backward"});
}

std::optional<Form> formOf(std::string_view name)
{
    if (isAnyOf(name, {"mm", "bmm"}))
        return Form::Product;
    if (isAnyOf(name, {"addmm", "baddbmm"}))
        return Form::ProductAndSum;
    if (name == "_scaled_mm")
        return Form::ScaledProduct;
    if (isAnyOf(name, {"convolution", "_convolution"}))
        return Form::Convolution;
    if (name == "convolution_backward")
        return Form::ConvolutionBackward;
    if (isAnyOf(name, {"copy_", "fill_"}))
        return Form::Copy;
    if (isElementwise(name))
        return Form::Elementwise;
    const bool isBackward = stripSuffix(name, "_backward") || stripSuffix(name, "_backward_data");
    if (isNormalisation(name))
        return isBackward ? Form::NormalisationBackward : Form::Normalisation;
    return std::nullopt;
}

} // namespace

std::optional<Work> WorkRule::workOf(const CallArguments &arguments) const
{
    Work work = workBy(*this, Arguments(arguments));
    // Without types, or with tensors of no axes, the bytes are unknown rather than none.
    if (work.bytes <= 0.0)
        work.bytes.reset();
    if (work.macs < 0.0)
        work.macs.reset();
    if (!work.macs && !work.bytes)
        return std::nullopt;
    return work;
}

std::optional<WorkRule> workRuleOf(std::string_view name)
{
    if (!stripPrefix(name, "aten::"))
        return std::nullopt;
    if (stripPrefix(name, "_scaled_dot_product_"))
        return attentionRuleOf(name);
    if (const std::optional<Form> form = formOf(name))
        return WorkRule{.form = *form};
    return std::nullopt;
}

double elementBytesOf(std::string_view type)
{
    if (isAnyOf(type, {"double", "long", "long int"}))
        return 8;
    if (isAnyOf(type, {"float", "int"}))
        return 4;
    if (isAnyOf(type, {"c10::Half", "c10::BFloat16", "short int"}))
        return 2;
    if (isAnyOf(type, {"bool", "signed char", "unsigned char"}) || type.starts_with("c10::Float8"))
        return 1;
    return 0;
}

} // namespace layerscope::pytorch
