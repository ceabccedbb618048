#include "core/readers/common/runsofmodel.h"
#include "core/readers/openvino/assemble.h"
#include "core/readers/openvino/netxml.h"
#include "core/readers/openvino/reports.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::openvino {
namespace {

/// An IR that was converted from the ONNX model beside it is the same network, and the author's names are in both.
RunFiles modelsAmong(const RunFiles &files)
{
    const RunFiles onnx = filesOfKinds(files, {Kind::OnnxModel});
    RunFiles models = filesOfKinds(files, {Kind::OnnxModel, Kind::IrModel});
    const bool isOneNetwork = onnx.size() == 1 && models.size() == 2 &&
                              stemOf(models.front().file.name()) == stemOf(models.back().file.name());
    return isOneNetwork ? onnx : models;
}

bool isSortedReportOfPython(const Probe &probe)
{
    return probe.head().starts_with("layerName,execStatus,") &&
           (probe.file().name().starts_with("benchmark_sorted_report") ||
            contains(before(probe.head(), "\n"), "proportion"));
}

class OpenVinoReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "openvino",
                .title = "OpenVINO",
                .files = "benchmark_app's graph, counter report or log; the .onnx or the IR's .xml is optional",
                .recipe = recipe,
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (isSortedReportOfPython(probe))
            return Recognition::refuse(
                "The Python tool's sorted report is not read. Open the report beside it, or record "
                "with -report_type average_counters.");
        if (isCounterReport(probe))
            return Recognition{Kind::Report};
        if (isRunFacts(probe))
            return Recognition{Kind::Facts};
        if (isNetXml(probe)) {
            if (contains(probe.head(), "execTimeMcs"))
                return Recognition{Kind::Graph};
            return Recognition{.kind = Kind::IrModel, .shared = true};
        }
        if (looksLikeOnnx(probe))
            return Recognition{.kind = Kind::OnnxModel, .shared = true};
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{' || !probe.mentions({"layerType: ", "Dumping statistics report"}))
            return std::nullopt;
        if (probe.mentions({"layerType: "}) && probe.mentions({"EXECUTED", "NOT_RUN", "OPTIMIZED_OUT"}))
            return Recognition{Kind::Log};
        return Recognition::refuse(fmt::format("This log of benchmark_app has no counters. Record with:\n{}", recipe));
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        const RunFiles profiles = filesOfKinds(files, {Kind::Graph, Kind::Report, Kind::Log});
        const RunFiles facts = filesOfKinds(files, {Kind::Facts});
        if (profiles.empty())
            return {};
        const bool isOneRun = std::ranges::none_of(std::array{Kind::Graph, Kind::Report, Kind::Log},
                                                   [&](Kind kind) { return files.all(kind).size() > 1; });
        std::vector<RunSource> runs = {{.name = folderName, .files = profiles}};
        if (!isOneRun)
            runs = runOfEach(profiles, folderName);
        for (const RunFile &entry : facts) {
            if (isOneRun && facts.size() == 1)
                runs.front().files.push_back(entry);
            else
                diagnostics.note(entry.file.path(), "Not used: nothing says which recording in its folder it is of. "
                                                    "Give each its own folder.");
        }
        addModels(modelsAmong(files), runs, diagnostics);
        return runs;
    }

    void adoptStrays(const RunFiles &strays, std::vector<RunSource> &runs, Diagnostics &diagnostics) const override
    {
        const RunFiles own = filesOfKinds(strays, {Kind::Facts, Kind::IrModel});
        if (runs.empty() && !own.empty())
            diagnostics.warn(own.front().file.path(),
                             fmt::format("It holds no times of layers. Record those with:\n{}", recipe));
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        return readRun(run, profile, task);
    }
};

} // namespace

const Reader &reader()
{
    static const OpenVinoReader instance;
    return instance;
}

} // namespace layerscope::openvino
