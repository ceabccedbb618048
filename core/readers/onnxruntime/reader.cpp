#include "core/analysis/findings/rules.h"
#include "core/io/trace/traceevent.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/onnxmodel.h"
#include "core/readers/common/runsofmodel.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/onnxruntime/modelshelf.h"
#include "core/readers/onnxruntime/origins.h"
#include "core/readers/onnxruntime/sessiontrace.h"
#include "core/support/containers.h"
#include "core/support/text.h"

namespace layerscope::onnxruntime {

namespace {

enum class Kind : uint8_t { Profile, Model };

/// What would record kernels depends on the provider.
std::string adviceForKernels(const Profile &profile)
{
    for (const Layer &layer : profile.network.layers) {
        const std::string provider = lowerCase(layer.device);
        if (containsAny(provider, {"cuda", "tensorrt"}))
            return "Kernel records need a runtime built with --enable_cuda_profiling.";
        if (containsAny(provider, {"rocm", "migraphx"}))
            return "Kernel records need a runtime built with --enable_rocm_profiling.";
        if (provider == "dml")
            return "DirectML records no kernels in this profile. PIX on Windows times them.";
        if (provider == "webgpu")
            return "Shaders are timed only on a device that has timestamp queries.";
    }
    return "None of this run's providers records kernels.";
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, SessionExtras extras, WeightExtents weights)
        : FormatExtension(profile), m_extras(std::move(extras)), m_weights(std::move(weights))
    {}

    std::vector<Metric> metrics() const override { return metricsOfLayers(m_profile); }
    Table layerColumns(const Analysis &) const override { return m_extras.layerBytes; }
    Fields eventDetails(EventId event, const Task &task) const override { return m_extras.arguments.of(event, task); }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::origins)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems)
            return adviceForKernels(m_profile);
        if (id == tables::operatorsByShape)
            return "Convolutions, products and attention are counted where the profile has their shapes, which old "
                   "versions lack. Pre-packed convolutions also need the optimized model.";
        return {};
    }

    bool countsWork() const override { return hasCountableLayers(m_profile); }
    RunWork countWork(const Task &task) const override
    {
        return onnxruntime::countWork(m_profile, m_extras.arguments, m_weights, task);
    }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        findFp32Products(analysis,
                         "Convert the model to FP16 (onnxruntime.transformers.float16), and check its accuracy.",
                         findings);
        findOpaqueLayers(
            analysis,
            "TensorRT runs each as one engine. To see inside, set trt_engine_cache_enable, and profile the "
            "cached engine with trtexec --loadEngine --exportProfile.",
            findings);
    }

private:
    SessionExtras m_extras;
    WeightExtents m_weights;
};

class OnnxRuntimeReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {
            .id = "onnxruntime",
            .title = "ONNX Runtime",
            .files = "onnxruntime_profile_*.json; for origins, the original and the optimized .onnx",
            .recipe =
                "options.enable_profiling = True\n"
                "options.optimized_model_filepath = \"model.optimized.onnx\"  # not with providers that compile nodes\n"
                "...; session.end_profiling()",
            .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.head().empty() && probe.file().name().starts_with("onnxruntime_profile"))
            return Recognition::refuse(
                "It is empty: the process ended before end_profiling(), and ONNX Runtime writes nothing until then.");
        if (looksLikeOnnx(probe))
            return Recognition{.kind = Kind::Model, .shared = true};
        if (probe.jsonRoot() != '[')
            return std::nullopt;
        return TraceReader::recognise(probe);
    }

    bool claimsTraceEvent(const TraceEvent &event) const override
    {
        if (event.category == "Node")
            return event.name.ends_with("_kernel_time");
        return event.category == "Session" &&
               isAnyOf(event.name, {"model_loading_uri", "model_loading_array", "session_initialization", "model_run"});
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &) const override
    {
        const std::vector<InputFile> profiles = files.all(Kind::Profile);
        RunFiles models = filesOfKinds(files, {Kind::Model});
        constexpr size_t mostReadByEachRun = 8;
        std::shared_ptr<const ModelShelf> shelf;
        if (profiles.size() > 1 && models.size() > mostReadByEachRun)
            shelf = std::make_shared<ModelShelf>(std::exchange(models, {}));

        std::vector<RunSource> runs;
        for (const InputFile &file : profiles) {
            runs.push_back({.name = traceRunName(file), .files = {{{file, Kind::Profile}}}, .shared = shelf});
            appendAll(runs.back().files, models);
        }
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        SessionExtras extras = readSessionTrace(*run.files.first(Kind::Profile), profile, task);
        std::vector<InputFile> models = run.files.all(Kind::Model);
        if (const auto *shelf = dynamic_cast<const ModelShelf *>(run.shared.get())) {
            for (const InputFile &model : shelf->shortlist(profile, task)) {
                models.push_back(model);
                profile.info.files.push_back(model.path());
            }
        }
        WeightExtents weights = addOrigins(models, profile, task);
        return std::make_unique<Extension>(profile, std::move(extras), std::move(weights));
    }
};

} // namespace

const Reader &reader()
{
    static const OnnxRuntimeReader instance;
    return instance;
}

} // namespace layerscope::onnxruntime
