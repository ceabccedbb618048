#include "core/readers/tensorrt/why.h"

#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/readers/tensorrt/engine.h"

#include <fmt/format.h>

namespace layerscope::tensorrt {

namespace {

/// The first fact with one of these names, in any section. A log and trex's files name them differently.
std::string_view factCalled(const RunInfo &info, TextList names)
{
    for (const std::string_view name : names) {
        for (const Section &section : info.facts) {
            const auto field = std::ranges::find(section.fields, name, &Field::name);
            if (field != section.fields.end())
                return field->value;
        }
    }
    return {};
}

/// Others, such as plug-ins and generated kernels, may hide products, so nothing can be said of what bounds them.
bool hasNoProducts(const Layer &layer)
{
    return layer.movesData ||
           isAnyOf(layer.type, {"PointWise", "PointWiseV2", "ElementWise", "Activation", "Unary", "Scale", "Pooling",
                                "CaskPooling", "Resize", "Slice", "Padding", "Reduce", "SoftMax", "Normalization"});
}

bool isIn16Bits(const Layer &layer)
{
    return containsAny(layer.precision + layer.outputPrecision, {"FP16", "BF16"});
}

void findMissingFp16(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const Profile &profile = analysis.profile();
    // A log of an engine that was only loaded shows the default options, not those that it was built with.
    const bool wasLoaded = !factCalled(profile.info, {"Load engine"}).empty();
    const std::string_view flags = wasLoaded ? "" : factCalled(profile.info, {"Precision"});
    if (containsAny(flags, {"FP16", "BF16"}) || std::ranges::any_of(profile.network.layers, isIn16Bits))
        return;
    const LayerSet set = layersWhere(analysis, [](const Layer &layer) { return layer.precision == "FP32"; });
    if (set.share < leastPercent)
        return;
    const bool isQuantised = std::ranges::count(profile.network.layers, "INT8", &Layer::precision) > 0;
    const std::string known =
        flags.starts_with("FP32") ? fmt::format("The engine was built with {}", flags) : "No layer uses FP16";
    findings.push_back(
        {.rule = precisionRule,
         .title = "FP16 is not enabled",
         .subject = set.name,
         .cost = set.cost,
         .saving = scaled(set.cost, 0.5),
         .evidence = fmt::format("{}, so {}{} run in FP32, with {}.", known, set.count(),
                                 isQuantised ? " that are not INT8" : "", set.shareText()),
         .advice = "Build with --fp16 as well, and check the accuracy. A strongly typed network needs FP16 in the "
                   "model itself.",
         .subjects = set.subjects});
}

} // namespace

RunWork workOfEngine(const Network &network, const Table &figures)
{
    RunWork run;
    for (const LayerId id : network.layers.ids()) {
        const Layer &layer = network.layers[id];
        Work work{.macs = figures.number(col::macs, id.index()),
                  .bytes = figures.number(col::totalBytes, id.index()),
                  .arithmetic = arithmeticOf(layer.precision, layer.tactic),
                  .timing = Work::Timing::OnDevice};
        if (layer.processor != Processor::Gpu || (!work.macs && (!work.bytes || !hasNoProducts(layer))))
            continue;
        work.hasFewChannels = layer.type != "MatrixMultiply" && extentOfFirst(layer.inputs, 1) <= mostChannelsOfImage;
        // A convolution's channels have a rule of their own.
        if (layer.type == "MatrixMultiply")
            work.unalignedExtent = unalignedAmong(
                {extentOfFirst(layer.inputs, -1).value_or(0), extentOfFirst(layer.outputs, -1).value_or(0)});
        run.layers.push_back({.layer = id, .work = work, .cost = figures.number(col::avg, id.index())});
    }
    return run;
}

std::optional<RecordedGpu> gpuOfEngine(const RunInfo &info)
{
    constexpr double mebibyte = 1 << 20;
    if (const std::string_view name = factCalled(info, {"Selected Device"}); !name.empty())
        return RecordedGpu{.name = std::string(name),
                           .multiprocessors = parseWholeNumber(factCalled(info, {"SMs"})),
                           .memoryBytes =
                               scaled(parseNumber(before(factCalled(info, {"Device Global Memory"}), " ")), mebibyte)};
    if (const std::optional<int64_t> count = parseWholeNumber(factCalled(info, {"MULTIPROCESSOR_COUNT"})))
        return RecordedGpu{.name = std::string(factCalled(info, {"Name"})),
                           .multiprocessors = count,
                           .memoryBytes = parseNumber(factCalled(info, {"TotalMemory"}))};
    return std::nullopt;
}

void addEngineFindings(const Analysis &analysis, Findings &findings)
{
    findMissingFp16(analysis, findings);
    findOpaqueLayers(
        analysis,
        "To see its kernels, build and profile with TensorRT 10 or later and --profilingVerbosity=detailed, or "
        "run trtexec under Nsight Systems. The fusion map shows which of your layers are known to be inside.",
        findings);
}

} // namespace layerscope::tensorrt
