#include "core/analysis/analysis.h"
#include "core/io/trace/traceevent.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/onnxmodel.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/onnxruntime/origins.h"
#include "core/readers/onnxruntime/sessiontrace.h"
#include "core/support/text.h"

namespace layerscope::onnxruntime {

namespace {

enum class Kind : uint8_t { Profile, Model };

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, SessionExtras extras) : FormatExtension(profile), m_extras(std::move(extras)) {}

    std::vector<Metric> metrics() const override { return metricsOfLayers(m_profile); }
    Table layerColumns(const Analysis &) const override { return m_extras.layerBytes; }
    Fields eventDetails(EventId event, const Task &task) const override { return m_extras.arguments.of(event, task); }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::origins)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems)
            return "Kernel records need a runtime built with --enable_cuda_profiling.";
        return {};
    }

private:
    SessionExtras m_extras;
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
                "options.enable_profiling = True\noptions.optimized_model_filepath = \"model.optimized.onnx\"\n...; "
                "session.end_profiling()",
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
        std::vector<RunSource> runs;
        for (const InputFile &file : files.all(Kind::Profile)) {
            runs.push_back({.name = traceRunName(file), .files = {{{file, Kind::Profile}}}});
            for (const InputFile &model : files.all(Kind::Model))
                runs.back().files.push_back({model, Kind::Model});
        }
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        SessionExtras extras = readSessionTrace(*run.files.first(Kind::Profile), profile, task);
        addOrigins(run.files.all(Kind::Model), profile, task);
        return std::make_unique<Extension>(profile, std::move(extras));
    }
};

} // namespace

const Reader &reader()
{
    static const OnnxRuntimeReader instance;
    return instance;
}

} // namespace layerscope::onnxruntime
