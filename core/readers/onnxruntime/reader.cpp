#include "core/io/traceevent.h"
#include "core/readers/onnx/onnxmodel.h"
#include "core/readers/onnxruntime/origins.h"
#include "core/readers/onnxruntime/session.h"
#include "core/readers/trace/tracereader.h"
#include "core/support/text.h"

namespace layerscope::onnxruntime {

namespace {

enum class Kind : uint8_t { Profile, Model };

class OnnxRuntimeReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {"onnxruntime", "ONNX Runtime",
                "onnxruntime_profile_*.json; for origins, the original and the optimized .onnx",
                "options.enable_profiling = True\noptions.optimized_model_filepath = \"model.optimized.onnx\"\n...; "
                "session.end_profiling()",
                true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.head().empty() && probe.file().name().starts_with("onnxruntime_profile"))
            return Recognition::refuse(
                "It is empty: the process ended before end_profiling(), and ONNX Runtime writes nothing until then.");
        if (looksLikeOnnx(probe))
            return Recognition{.kind = Kind::Model, .shared = true};
        return probe.jsonRoot() == '[' ? TraceReader::recognise(probe) : std::nullopt;
    }

    bool claimsTraceEvent(const TraceEvent &event) const override
    {
        return (event.category == "Node" && event.name.ends_with("_kernel_time")) ||
               (event.category == "Session" && isAnyOf(event.name, {"model_loading_uri", "model_loading_array",
                                                                    "session_initialization", "model_run"}));
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &) const override
    {
        std::vector<RunSource> runs;
        for (const InputFile &file : files.all(Kind::Profile)) {
            runs.push_back({traceRunName(file), {{{file, Kind::Profile}}}});
            for (const InputFile &model : files.all(Kind::Model))
                runs.back().files.push_back({model, Kind::Model});
        }
        return runs;
    }

    void read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        readSession(*run.files.first(Kind::Profile), profile, task);
        addOrigins(run.files.all(Kind::Model), profile, task);
        profile.metrics = {Metric::layerTime()};
        if (!profile.itemCalls.empty())
            profile.metrics = {Metric::layerTime(), Metric::hostTime(), Metric::deviceTime()};
        profile.hooks.emptyReasons = {
            {TableId::Origins, std::string(profile.originAdvice)},
            {TableId::DeviceItems, "Kernel records need a runtime built with --enable_cuda_profiling."}};
    }
};

} // namespace

const Reader &reader()
{
    static const OnnxRuntimeReader instance;
    return instance;
}

} // namespace layerscope::onnxruntime
