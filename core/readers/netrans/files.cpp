#include "core/readers/netrans/files.h"

#include "core/io/json/json.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"
#include "core/support/text.h"

namespace layerscope::netrans {

namespace {

/// A uid stands alone, or as `{"id": 6}`.
std::optional<int64_t> idOf(const Json &value)
{
    if (value.isObject())
        return value["id"].integer();
    return value.integer();
}

std::vector<FusedUid> fusedUids(const Json &list)
{
    std::vector<FusedUid> uids;
    for (const Json &element : list.elements()) {
        if (const auto uid = fusedUidOf(idOf(element)))
            uids.push_back(*uid);
    }
    return uids;
}

/// A lid ends in its uid, as `conv_12` does.
std::optional<OriginUid> uidOfLid(std::string_view lid)
{
    if (!contains(lid, "_"))
        return std::nullopt;
    const auto number = parseInteger(afterLast(lid, "_"));
    if (!number)
        return std::nullopt;
    return OriginUid{*number};
}

/// The node trace numbers its targets as Engine does.
Engine engineOfTarget(int64_t target)
{
    if (target <= 0 || target > static_cast<int64_t>(Engine::Nbg))
        return Engine::None;
    return static_cast<Engine>(target);
}

} // namespace

std::string engineNames(std::vector<Engine> engines)
{
    constexpr std::array all = {"NONE", "SHADER", "NN", "TP", "SW", "SCALER", "NBG"};
    sortUnique(engines);
    std::erase(engines, Engine::None);
    Names names;
    for (const Engine engine : engines)
        names.emplace_back(all[static_cast<size_t>(engine)]);
    return join(names, "+");
}

void setEngines(Layer &layer, const std::vector<Engine> &engines)
{
    layer.device = engineNames(engines);
    if (layer.device.empty())
        return;
    const bool isAllSoftware = std::ranges::all_of(
        engines, [](Engine engine) { return engine == Engine::Software || engine == Engine::None; });
    layer.processor = isAllSoftware ? Processor::Cpu : Processor::OtherAccelerator;
}

std::optional<FusedUid> fusedUidOf(std::optional<int64_t> number)
{
    if (!number || *number == -1 || *number == UINT32_MAX)
        return std::nullopt;
    return FusedUid{*number};
}

Model readModel(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const Json root = Json::read(file, diagnostics, task);
    Model model{.name = root["MetaData"]["Name"].string(),
                .layers = {},
                .metadata = root["MetaData"].fields(),
                .totals = root["TotalProfiler"].fields()};
    for (const auto &[lid, entry] : root["Layers"].members()) {
        ModelLayer layer{.lid = std::string(lid),
                         .uid = uidOfLid(lid),
                         .op = entry["op"].string(),
                         .inputs = {},
                         .parameters = entry["parameters"].fields()};
        for (const Json &input : entry["inputs"].elements()) {
            // An input is written `@LID:PORT`.
            const std::string port = input.string();
            if (port.starts_with('@'))
                layer.inputs.push_back(port.substr(1, port.rfind(':') - 1));
        }
        model.layers.push_back(std::move(layer));
    }
    constexpr size_t mostSortedByChance = 3;
    if (model.layers.size() > mostSortedByChance && std::ranges::is_sorted(model.layers, {}, &ModelLayer::lid))
        diagnostics.note(file.path(), "Its layers are in alphabetical order, as a formatter leaves them, so an "
                                      "origin's index may not be the place that it was written in.");
    return model;
}

FusedTrace readFusedTrace(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const Json root = Json::read(file, diagnostics, task);
    FusedTrace trace{.fusedUids = fusedUids(root["Fused_uids"]), .entries = {}};
    for (const Json &map : root["Maps"].elements()) {
        const auto uid = fusedUidOf(idOf(map["uid"]));
        if (!uid)
            continue;
        FusedTrace::Entry &entry = trace.entries[static_cast<OriginUid>(*uid)];
        appendAll(entry.became, fusedUids(map["fused_json_uids"]));
        for (const FusedUid partner : fusedUids(map["share_uids"]))
            entry.partners.push_back(static_cast<OriginUid>(partner));
        if (!map["output_shapes"].isNull())
            entry.shapes = {.input = shortShapes(map["input_shapes"].text()),
                            .output = shortShapes(map["output_shapes"].text())};
    }
    return trace;
}

std::vector<NodeTraceEntry> readNodeTrace(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    std::vector<NodeTraceEntry> entries;
    for (const Json &element : Json::read(file, diagnostics, task).elements()) {
        NodeTraceEntry entry{
            .uid = fusedUidOf(idOf(element["uid"])), .sharers = fusedUids(element["share_node_ids"]), .nodes = {}};
        for (const Json &node : element["profile_node_ids"].elements()) {
            const int64_t target = node["target"].integer().value_or(0);
            if (const auto number = node["node_id"].integer())
                entry.nodes.emplace_back(static_cast<NodeNumber>(*number), engineOfTarget(target));
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

} // namespace layerscope::netrans
