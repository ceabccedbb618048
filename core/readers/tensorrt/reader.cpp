#include "core/io/folderscan.h"
#include "core/readers/common/onnxmodel.h"
#include "core/readers/tensorrt/runs.h"

namespace layerscope::tensorrt {
namespace {

class TensorRtReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "tensorrt",
                .title = "TensorRT",
                .files = "trtexec's layer file, profile, times and log; the .onnx is optional",
                .recipe = recipe,
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (isLayerFile(probe))
            return Recognition{Kind::LayerFile};
        if (probe.jsonRoot() == '{' && (probe.hasKey(1, "performance_summary") || probe.hasKey(1, "build_options")))
            return Recognition{Kind::Facts};
        if (probe.jsonRoot() == '[') {
            if (probe.hasKey(2, "timeMs") && probe.hasKey(2, "name"))
                return Recognition{Kind::Timings};
            if (probe.hasKey(2, "computeMs"))
                return Recognition{Kind::Times};
            if (probe.hasKey(2, "ComputeCapability"))
                return Recognition{Kind::Facts};
        }
        if (looksLikeOnnx(probe))
            return Recognition{.kind = Kind::Model, .shared = true};
        const bool looksLikeEngine = startsWithAny(probe.head(), {"ftrt", "ptrt"}) ||
                                     endsWithAny(probe.file().name(), {".engine", ".plan", ".trt"});
        if (looksLikeEngine && !probe.isText())
            return Recognition::refuse("A binary TensorRT engine cannot be read. Have trtexec describe it:\n" +
                                       std::string(recipe));
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        if (probe.jsonRoot() != '{' && probe.mentions({"TensorRT.trtexec", "=== Profile (", "Layer Information:"}))
            return Recognition{Kind::Log};
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        return tensorrt::formRuns(folderName, files, diagnostics);
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        return readRun(run, profile, task);
    }
};

} // namespace

const Reader &reader()
{
    static const TensorRtReader instance;
    return instance;
}

} // namespace layerscope::tensorrt
