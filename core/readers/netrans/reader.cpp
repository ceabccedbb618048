#include "core/readers/reader.h"
#include "core/io/json/json.h"
#include "core/readers/netrans/forms.h"
#include "core/readers/netrans/origins.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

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
    if (const auto match = pattern.search(text)) {
        std::string name = Json::parse((*match)[1]).value_or(Json()).string();
        if (!name.empty())
            return name;
    }
    return std::string(before(file.name(), "."));
}

/// Its two keys come in either order, and the second may lie far behind the first.
bool isFusedTrace(const Probe &probe)
{
    if (probe.jsonValue(1, "Maps") == '[')
        return probe.mentions({"\"Fused_uids\""});
    return probe.hasKey(1, "Fused_uids");
}

/// A `.quantize.json` is the same graph with layers inserted, so any other model is preferred.
std::optional<InputFile> chooseModel(const RunFiles &files)
{
    for (const InputFile &file : files.all(Kind::Model)) {
        if (!contains(file.name(), ".quantize.json"))
            return file;
    }
    return files.first(Kind::Model);
}

/// Only the first network of an `.npd` gets the companions.
RunSource runOf(std::string name, const RunFile &own, size_t network, const RunFiles &companions)
{
    RunSource run{.name = std::move(name), .files = {{own}}, .part = network};
    if (network == 0)
        appendAll(run.files, companions);
    return run;
}

class NetransReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "netrans",
                .title = "Vivante NPU",
                .files = "an .npd with node_trace_db.json and the model; a .profile.json; or a driver log",
                .recipe = recipe,
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.head().starts_with("VNPD"))
            return Recognition{Kind::Counters};
        if (probe.jsonRoot() == '[' && probe.hasKey(2, "profile_node_ids"))
            return Recognition{Kind::NodeTrace};
        if (probe.jsonRoot() != '{')
            return std::nullopt;
        if (isFusedTrace(probe))
            return Recognition{Kind::FusedTrace};
        if (probe.jsonValue(1, "Layers") != '{' && !probe.hasKey(1, "TotalProfiler"))
            return std::nullopt;
        // These keys may come far behind the layers, beyond the head of the file.
        if (probe.mentions({"\"TotalProfiler\""}))
            return Recognition{Kind::Report};
        if (probe.mentions({"\"MetaData\""}))
            return Recognition{Kind::Model};
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{')
            return std::nullopt;
        if (probe.mentions({" operation[", "TOTAL_READ_BANDWIDTH"}) &&
            probe.mentions({" layer name:", "TOTAL_READ_BANDWIDTH"}))
            return Recognition{Kind::Log};
        // Where some operators fell back to the CPU, TensorFlow Lite's own table is worth reading.
        if (probe.mentions({"Vx delegate"}) &&
            !(probe.mentions({"partially executed by the delegate"}) && probe.mentions({"Operator-wise Profiling"})))
            return Recognition::refuse(
                "The NPU ran, but was not profiled. Run with VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1 VIV_VX_PROFILE=1.");
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        const std::optional<InputFile> model = chooseModel(files);
        RunFiles companions;
        std::string name;
        if (model) {
            companions.push_back({*model, Kind::Model});
            name = modelName(*model);
        }
        for (const Kind kind : {Kind::FusedTrace, Kind::NodeTrace}) {
            if (const auto file = files.first(kind))
                companions.push_back({*file, kind});
        }

        std::vector<RunSource> runs;
        for (const InputFile &file : files.all(Kind::Counters)) {
            Names networks = networkNames(file);
            if (!name.empty() && files.first(Kind::NodeTrace))
                networks.front() = name;
            for (size_t i = 0; i < networks.size(); ++i)
                runs.push_back(runOf(networks[i], {file, Kind::Counters}, i, companions));
        }
        for (const InputFile &file : files.all(Kind::Log))
            runs.push_back(runOf(std::string(before(file.name(), ".")), {file, Kind::Log}, 0, companions));
        if (runs.empty() && (files.first(Kind::NodeTrace) || files.first(Kind::FusedTrace)))
            runs.push_back({.name = name.empty() ? folderName : name, .files = companions});
        for (const InputFile &file : files.all(Kind::Report))
            runs.push_back(runOf(modelName(file) + ".profile", {file, Kind::Report}, 0, {}));
        if (runs.empty() && model)
            diagnostics.warn(
                model->path(),
                "A model alone has no costs. It needs an .npd with node_trace_db.json, or a driver log:\n" +
                    std::string(recipe));
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        profile.costModel.origins = CostModel::Origins::WholeGroup;
        FormatExtensionPtr extension = readAnyForm(run, profile, task);
        takeTypesOfOrigins(profile.network);
        return extension;
    }

private:
    static FormatExtensionPtr readAnyForm(const RunSource &run, Profile &profile, const Task &task)
    {
        if (const auto report = run.files.first(Kind::Report))
            return readReportForm(*report, profile, task);
        if (const auto log = run.files.first(Kind::Log))
            return readLogForm(*log, companionsOf(run.files, profile, task), profile, task);
        return readCounted(run, profile, task);
    }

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
        std::optional<Counters> counters;
        if (npd)
            counters = readCounters(*npd, run.part, profile, task);
        std::optional<std::vector<NodeTraceEntry>> entries;
        if (trace)
            entries = readNodeTrace(*trace, profile.diagnostics, task);
        Companions companions;
        if (!isUnlinked)
            companions = companionsOf(run.files, profile, task);
        FormatExtensionPtr extension = readCounterForm(counters, entries, companions, profile);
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
