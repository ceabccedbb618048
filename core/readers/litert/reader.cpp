#include "core/readers/common/runsofmodel.h"
#include "core/readers/litert/assemble.h"
#include "core/readers/litert/modelfile.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::litert {
namespace {

enum class Kind : uint8_t { Text, Proto, Model };

constexpr std::string_view recipe = "benchmark_model --graph=model.tflite --enable_op_profiling=true > model.log\n"
                                    "# --use_xnnpack=false keeps every operator's name";

class LiteRtReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "litert",
                .title = "LiteRT",
                .files = "the log, CSV or proto of TensorFlow Lite's benchmark_model; the .tflite is optional",
                .recipe = recipe,
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (isModelFile(probe))
            return Recognition{.kind = Kind::Model, .shared = true};
        if (isProtoForm(probe))
            return Recognition{Kind::Proto};
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        const TextList partsOfTables = {"= Run Order =", "Timings (microseconds): count="};
        if (probe.jsonRoot() == '{')
            return std::nullopt;
        if (probe.mentions({regularRunsHeading}))
            return Recognition{Kind::Text};
        if (probe.mentions(partsOfTables))
            return Recognition::refuse(fmt::format(
                "It has a table of benchmark_model, but not the line “{}:” that tells the inferences from the "
                "initialisation. Save the whole output:\n{}",
                regularRunsHeading, recipe));
        if (probe.mentions({"Inference timings in us:"}))
            return Recognition::refuse(
                fmt::format("This log of benchmark_model has no times of operators. Record with:\n{}", recipe));
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs = runOfEach(filesOfKinds(files, {Kind::Text, Kind::Proto}), folderName);
        addModels(filesOfKinds(files, {Kind::Model}), runs, diagnostics);
        return runs;
    }

    void adoptStrays(const RunFiles &strays, std::vector<RunSource> &runs, Diagnostics &diagnostics) const override
    {
        if (runs.empty() && !strays.empty())
            diagnostics.warn(strays.front().file.path(),
                             fmt::format("A model alone has no times. Record them with:\n{}", recipe));
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const auto &[file, kind, isBorrowed] = run.files.front();
        Recording recording = kind == Kind::Proto ? readProtoForm(file, profile.diagnostics, task)
                                                  : readTextForm(file, profile.diagnostics, task);
        if (std::ranges::all_of(recording.graphs, [](const GraphProfile &graph) { return graph.rows.empty(); }))
            throw FileError(file.path(), fmt::format("its last benchmark has no whole row under “Run Order”: it is cut "
                                                     "short, or was reformatted. Save it as it is printed:\n{}",
                                                     recipe));
        return assemble(std::move(recording), run.files.first(Kind::Model), profile, task);
    }
};

} // namespace

const Reader &reader()
{
    static const LiteRtReader instance;
    return instance;
}

} // namespace layerscope::litert
