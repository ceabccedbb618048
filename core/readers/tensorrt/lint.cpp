#include "core/readers/tensorrt/lint.h"

#include "core/analysis/analysis.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorrt {
namespace {

using Report = std::function<void(std::string_view rule, std::string evidence, std::string advice)>;

std::optional<int64_t> channels(const std::vector<Tensor> &tensors)
{
    const std::vector<int64_t> extents =
        tensors.empty() ? std::vector<int64_t>() : tensors[0].extents.value_or(std::vector<int64_t>());
    return extents.size() > 1 && extents[1] >= 0 ? std::optional(extents[1]) : std::nullopt;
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
    const int64_t alignment = layer.precision == "INT8" ? 16 : 8;
    Names unaligned;
    for (const auto &[side, count] :
         {std::pair("input", channels(layer.inputs)), {"output", channels(layer.outputs)}}) {
        if (count && *count % alignment != 0)
            unaligned.push_back(fmt::format("{} {}", *count, side));
    }
    if (!unaligned.empty()) {
        report("conv-channel-alignment",
               fmt::format("Its {} channels are no multiple of {}.", join(unaligned, " and "), alignment),
               "Pad the channels.");
    }
}

void checkConversion(const Layer &layer, const Report &report)
{
    const auto origin = std::ranges::find(layer.fields, "Origin", &Field::name);
    const bool quantizes =
        layer.type == "Scale" || (layer.type == "Reformat" && origin != layer.fields.end() && origin->value == "QDQ");
    const bool converts =
        !layer.precision.empty() && !layer.outputPrecision.empty() && layer.precision != layer.outputPrecision;
    const std::string evidence = fmt::format("This {} converts {}.", layer.type, layer.precisionText());
    if (quantizes && (layer.precision == "INT8") != (layer.outputPrecision == "INT8"))
        report("unfused-quantize", evidence, "Move the Q/DQ pair so that it fuses; this is normal at a network input.");
    else if (converts && isAnyOf(layer.type, {"Reformat", "MyelinReformat", "Slice"}))
        report(layer.type == "Slice" ? "slice-converts-type" : "reformat-converts-type", evidence,
               "Keep its neighbours in one precision.");
}

} // namespace

void addLintFindings(const Analysis &analysis, Findings &findings)
{
    const Profile &profile = analysis.profile();
    for (const LayerId id : profile.network.layers.ids()) {
        const Layer &layer = profile.network.layers[id];
        const Report report = [&](std::string_view rule, std::string evidence, std::string advice) {
            findings.push_back({rule,
                                layer.name,
                                analysis.layerCosts().number(col::avg, id.index()),
                                std::move(evidence),
                                std::move(advice),
                                {Ref(profile.id, id)}});
        };
        if (layer.type == "Convolution")
            checkConvolution(layer, report);
        else
            checkConversion(layer, report);
    }
}

} // namespace layerscope::tensorrt
