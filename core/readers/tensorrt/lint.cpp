#include "core/readers/tensorrt/lint.h"

#include "core/analysis/analysis.h"
#include "core/readers/tensorrt/engine.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorrt {
namespace {

using Report = std::function<void(std::string_view rule, std::string evidence, std::string advice)>;

void checkChannelAlignment(const Layer &layer, const Report &report)
{
    constexpr ptrdiff_t channelAxis = 1;
    const int64_t alignment = layer.precision == "INT8" ? 16 : 8;
    Names unaligned;
    const auto check = [&](std::string_view side, const std::vector<Tensor> &tensors) {
        const auto channels = extentOfFirst(tensors, channelAxis);
        if (channels && *channels % alignment != 0)
            unaligned.push_back(fmt::format("{} {}", *channels, side));
    };
    check("input", layer.inputs);
    check("output", layer.outputs);
    if (!unaligned.empty()) {
        report("conv-channel-alignment",
               fmt::format("Its {} channels are no multiple of {}.", join(unaligned, " and "), alignment),
               "Pad the channels.");
    }
}

void checkConvolution(const Layer &layer, const Report &report)
{
    static const Pattern tensorCore(R"((?i)tensor\d|[ihg]mma|884|1688|8816|16816|16832)");
    if (isAnyOf(layer.precision, {"FP16", "BF16", "FP8", "INT8"}) && !layer.tactic.empty() &&
        !tensorCore.foundIn(layer.tactic)) {
        report("conv-no-tensor-core",
               fmt::format("This {} convolution's tactic shows no sign of Tensor Cores.", layer.precision),
               "Try more or aligned channels; under 32 input channels it may be unavoidable.");
    }
    if (layer.precision == "INT8" && isAnyOf(layer.outputPrecision, {"FP16", "BF16", "FP32"})) {
        report("int8-conv-float-output",
               fmt::format("This convolution reads INT8 but writes {}.", layer.outputPrecision),
               "Quantise its output too.");
    }
    checkChannelAlignment(layer, report);
}

void checkConversion(const Layer &layer, const Report &report)
{
    const auto origin = std::ranges::find(layer.fields, "Origin", &Field::name);
    const bool quantizes =
        layer.type == "Scale" || (layer.type == "Reformat" && origin != layer.fields.end() && origin->value == "QDQ");
    const bool converts =
        !layer.precision.empty() && !layer.outputPrecision.empty() && layer.precision != layer.outputPrecision;
    const std::string evidence = fmt::format("This {} converts {}.", layer.type, layer.precisionText());
    const bool crossesInt8 = (layer.precision == "INT8") != (layer.outputPrecision == "INT8");
    if (quantizes && crossesInt8) {
        report("unfused-quantize", evidence, "Move the Q/DQ pair so that it fuses; this is normal at a network input.");
    } else if (converts && isAnyOf(layer.type, {"Reformat", "MyelinReformat", "Slice"})) {
        const std::string_view rule = layer.type == "Slice" ? "slice-converts-type" : "reformat-converts-type";
        report(rule, evidence, "Keep its neighbours in one precision.");
    }
}

} // namespace

void addLintFindings(const Analysis &analysis, Findings &findings)
{
    const Profile &profile = analysis.profile();
    for (const LayerId id : profile.network.layers.ids()) {
        const Layer &layer = profile.network.layers[id];
        const Report report = [&](std::string_view rule, std::string evidence, std::string advice) {
            findings.push_back({.rule = rule,
                                .subject = layer.name,
                                .cost = analysis.layerCosts().number(col::avg, id.index()),
                                .evidence = std::move(evidence),
                                .advice = std::move(advice),
                                .subjects = {Ref(profile.id, id)}});
        };
        if (layer.type == "Convolution")
            checkConvolution(layer, report);
        else
            checkConversion(layer, report);
    }
}

} // namespace layerscope::tensorrt
