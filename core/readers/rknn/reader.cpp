#include "core/readers/common/onnxmodel.h"
#include "core/readers/common/runsofmodel.h"
#include "core/readers/rknn/assemble.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::rknn {
namespace {

enum class Kind : uint8_t { Table, Model };

constexpr std::string_view recipe =
    "RKNN_LOG_LEVEL=4 ./my_program > run.log   # on the board\n"
    "rknn.init_runtime(target='rk3588', perf_debug=True); rknn.eval_perf()   # or from the PC; keep the output";

/// The toolkit leaves its own stages of the model beside it, such as `check3_fuse_ops.onnx`.
bool isStageOfToolkit(const InputFile &file)
{
    return file.name().starts_with("check");
}

class RknnReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "rknn",
                .title = "Rockchip NPU",
                .files =
                    "the layer table of RKNN-Toolkit2 or its runtime, in a log or eval_perf.csv; the .onnx is optional",
                .recipe = recipe,
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (separatorOfCsv(probe))
            return Recognition{Kind::Table};
        if (looksLikeOnnx(probe) && !isStageOfToolkit(probe.file()))
            return Recognition{.kind = Kind::Model, .shared = true};
        if (!probe.isText() && (probe.head().starts_with("RKNN") || probe.file().name().ends_with(".rknn")))
            return Recognition::refuse(fmt::format("A .rknn model cannot be read. Have its layers timed:\n{}", recipe));
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        constexpr std::string_view ofTotal = "Total Operator Elapsed";
        constexpr std::string_view ofFirstToolkit = "Total Time(us):";
        if (probe.jsonRoot() == '{' || !probe.mentions({"OpType", ofTotal, ofFirstToolkit, "librknnrt version"}))
            return std::nullopt;
        const auto has = [&](std::string_view text) { return probe.mentions({text}); };
        if (has("OpType") && has("DataType") && has("Target") && has("InputShape"))
            return Recognition{Kind::Table};
        if (has(ofTotal))
            return Recognition::refuse("It has the end of RKNN's table of layers, but not its header “ID OpType "
                                       "DataType Target”. Save the whole output.");
        if (has(ofFirstToolkit) && has("Layer ID"))
            return Recognition::refuse(
                "This is the table of the first RKNN-Toolkit (RV1126, RK1808), which is not read. "
                "Layerscope reads that of RKNN-Toolkit2.");
        if (has("librknnrt version"))
            return Recognition::refuse(
                fmt::format("This log of RKNN has no table of layers. Record with:\n{}", recipe));
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs = runOfEach(filesOfKinds(files, {Kind::Table}), folderName);
        addModels(filesOfKinds(files, {Kind::Model}), runs, diagnostics);
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const InputFile &file = run.files.front().file;
        Recording recording = readRecording(file, profile.diagnostics, task);
        if (recording.tables.empty())
            throw FileError(
                file.path(),
                fmt::format("no whole row follows a header “ID OpType DataType Target”: it is cut short, or "
                            "its lines were wrapped. Save it as it is printed:\n{}",
                            recipe));
        return assemble(std::move(recording), run.files.first(Kind::Model), profile, task);
    }
};

} // namespace

const Reader &reader()
{
    static const RknnReader instance;
    return instance;
}

} // namespace layerscope::rknn
