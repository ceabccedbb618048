#include "core/readers/reader.h"
#include "core/io/json/json.h"
#include "core/readers/netrans/forms.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::netrans {

namespace {

enum class Kind : uint8_t { Counters, NodeTrace, FusedTrace, Report, Model, Log };
constexpr std::string_view recipe =
    "VIV_VX_DUMP_NODE_TRACE_DB=1 pegasus.py export ovxlib ... --pack-nbg-unify\nvpm_run --layer_profile_dump 1 ...";

/// `MetaData.Name`, without reading a large model as JSON.
std::string modelName(const InputFile &file)
{
    static const Pattern pattern(R"re("MetaData"\s*:\s*\{[^{}]*?"Name"\s*:\s*("(?:[^"\\]|\\.)*"))re");
    Diagnostics ignored;
    const std::string text = file.readAll(ignored, {});
    const auto match = pattern.search(text);
    const std::string name = match ? Json::parse((*match)[1]).value_or(Json()).string() : "";
    return name.empty() ? std::string(before(file.name(), ".")) : name;
}

class NetransReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {"netrans", "Vivante NPU",
                "an .npd with node_trace_db.json and the model; a .profile.json; or a driver log", recipe, true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.head().starts_with("VNPD"))
            return Recognition{Kind::Counters};
        if (probe.jsonRoot() == '[' && probe.hasKey(2, "profile_node_ids"))
            return Recognition{Kind::NodeTrace};
        if (probe.jsonRoot() != '{')
            return std::nullopt;
        // Either key of each pair may come far behind the other.
        if (probe.jsonValue(1, "Maps") == '[' ? probe.mentions({"\"Fused_uids\""}) : probe.hasKey(1, "Fused_uids"))
            return Recognition{Kind::FusedTrace};
        if (probe.jsonValue(1, "Layers") != '{' && !probe.hasKey(1, "TotalProfiler"))
            return std::nullopt;
        if (probe.mentions({"\"TotalProfiler\""}))
            return Recognition{Kind::Report};
        return probe.mentions({"\"MetaData\""}) ? std::optional(Recognition{Kind::Model}) : std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{')
            return std::nullopt;
        if (probe.mentions({" operation[", "TOTAL_READ_BANDWIDTH"}) &&
            probe.mentions({" layer name:", "TOTAL_READ_BANDWIDTH"}))
            return Recognition{Kind::Log};
        if (probe.mentions({"Vx delegate"}))
            return Recognition::refuse(
                "The NPU ran, but was not profiled. Run with VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1 VIV_VX_PROFILE=1.");
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        std::vector<InputFile> models = files.all(Kind::Model);
        std::ranges::stable_partition(models,
                                      [](const InputFile &file) { return !contains(file.name(), ".quantize.json"); });
        RunFiles companions;
        if (!models.empty())
            companions.push_back({models.front(), Kind::Model});
        for (const Kind kind : {Kind::FusedTrace, Kind::NodeTrace}) {
            if (const auto file = files.first(kind))
                companions.push_back({*file, kind});
        }
        const std::string name = models.empty() ? "" : modelName(models.front());
        std::vector<RunSource> runs;
        const auto addRun = [&](std::string runName, const RunFile &own, size_t part) {
            runs.push_back({std::move(runName), part == 0 ? companions : RunFiles(), part});
            runs.back().files.insert(runs.back().files.begin(), own);
        };
        for (const InputFile &file : files.all(Kind::Counters)) {
            const Names networks = networkNames(file);
            for (size_t i = 0; i < networks.size(); ++i)
                addRun(i == 0 && !name.empty() && files.first(Kind::NodeTrace) ? name : networks[i],
                       {file, Kind::Counters}, i);
        }
        for (const InputFile &file : files.all(Kind::Log))
            addRun(std::string(before(file.name(), ".")), {file, Kind::Log}, 0);
        if (runs.empty() && (files.first(Kind::NodeTrace) || files.first(Kind::FusedTrace)))
            runs.push_back({name.empty() ? folderName : name, companions});
        for (const InputFile &file : files.all(Kind::Report))
            runs.push_back({modelName(file) + ".profile", {{{file, Kind::Report}}}});
        if (runs.empty() && !models.empty())
            diagnostics.warn(
                models.front().path(),
                "A model alone has no costs. It needs an .npd with node_trace_db.json, or a driver log:\n" +
                    std::string(recipe));
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        profile.costModel.origins = CostModel::Origins::WholeGroup;
        if (const auto report = run.files.first(Kind::Report))
            return readReportForm(*report, profile, task);
        if (const auto log = run.files.first(Kind::Log))
            return readLogForm(*log, companionsOf(run.files, profile, task), profile, task);
        return readCounted(run, profile, task);
    }

private:
    static Companions companionsOf(const RunFiles &files, Profile &profile, const Task &task)
    {
        Companions companions;
        if (const auto file = files.first(Kind::Model))
            companions.model = readModel(*file, profile.diagnostics, task);
        if (const auto file = files.first(Kind::FusedTrace))
            companions.fusedTrace = readFusedTrace(*file, profile.diagnostics, task);
        return companions;
    }

    static FormatExtensionPtr readCounted(const RunSource &run, Profile &profile, const Task &task)
    {
        const auto npd = run.files.first(Kind::Counters);
        const auto trace = run.files.first(Kind::NodeTrace);
        const bool isUnlinked = npd && !trace;
        if (!npd)
            profile.diagnostics.warn({}, "There is no .npd, so this shows the structure only, without costs.");
        if (isUnlinked && run.files.size() > 1)
            profile.diagnostics.warn(
                npd->path(), "Without node_trace_db.json nothing links the counters to the model, which was not used.");
        const auto counters = npd ? std::optional(readCounters(*npd, run.part, profile, task)) : std::nullopt;
        const auto entries = trace ? std::optional(readNodeTrace(*trace, profile.diagnostics, task)) : std::nullopt;
        FormatExtensionPtr extension = readCounterForm(
            counters, entries, isUnlinked ? Companions() : companionsOf(run.files, profile, task), profile);
        if (isUnlinked)
            profile.network.originAdvice =
                "Export with VIV_VX_DUMP_NODE_TRACE_DB=1, and put node_trace_db.json and the model beside the .npd.";
        return extension;
    }
};

} // namespace

const Reader &reader()
{
    static const NetransReader instance;
    return instance;
}

} // namespace layerscope::netrans
