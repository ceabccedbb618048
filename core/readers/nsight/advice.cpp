#include "core/readers/nsight/advice.h"

#include "core/analysis/statistics.h"
#include "core/readers/nsight/extension.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

void adviseOnGraphs(const Recording &recording, Profile &profile)
{
    const std::string &file = profile.info.files.front();
    const auto wholeGraphs = static_cast<size_t>(std::ranges::count_if(
        recording.itemSources, [](ItemSource source) { return source.table == ItemTable::Graphs; }));
    if (wholeGraphs > 0)
        profile.diagnostics.warn(file, fmt::format("CUDA graphs were traced whole ({}), so their kernels and layers "
                                                   "are hidden. Record with --cuda-graph-trace=node.",
                                                   counted(wholeGraphs, "run")));
    if (recording.itemsWithoutCreation > 0)
        profile.diagnostics.note(file,
                                 fmt::format("The capture of a CUDA graph is not in the recording, so its work ({}) is "
                                             "charged to its launch. Record the capture too, to see its layers.",
                                             counted(recording.itemsWithoutCreation, "device item")));
}

void adviseOnEngine(const Links &links, const Engine &engine, const std::optional<InputFile> &layerFile,
                    Profile &profile)
{
    constexpr double leastPercent = 50;
    Nanos all = 0;
    Nanos described = 0;
    IdVector<LayerId, Nanos> costs(profile.network.layers.size());
    for (const LayerCall &call : profile.calls.layers)
        addTime(costs[call.layer], call.cost);
    for (const LayerId layer : links.engineLayers) {
        addTime(all, costs[layer]);
        addTime(described, engine.entryOf(profile.network.layers[layer].name) ? costs[layer] : 0);
    }
    const Number share = percentOf(toMicros(described), toMicros(all));
    if (layerFile && links.engineLayers.empty())
        profile.diagnostics.warn(layerFile->path(),
                                 "Not used: the export beside it has no layers of TensorRT. Name it alone to open it.");
    else if (layerFile && share && *share < leastPercent)
        profile.diagnostics.warn(
            layerFile->path(),
            fmt::format("It describes only {} of the time of TensorRT's layers, so it may be of another engine.",
                        formatQuantity(share, Unit::Percent)));

    Nanos onDevice = 0;
    for (const ItemCall &item : profile.calls.items)
        addTime(onDevice, profile.timeline.events.duration[item.event]);
    const Number coverage = percentOf(toMicros(all), toMicros(onDevice));
    if (!links.engineLayers.empty() && coverage && *coverage < leastPercent)
        profile.diagnostics.note(
            profile.info.files.front(),
            fmt::format("TensorRT's layers hold only {} of the device time. If the engine was built during the "
                        "recording, the rest includes its trial kernels: build it first, and record with --loadEngine.",
                        formatQuantity(coverage, Unit::Percent)));
}

} // namespace

void addAdvice(const Recording &recording, const Links &links, const Engine &engine,
               const std::optional<InputFile> &layerFile, Profile &profile)
{
    const std::string &file = profile.info.files.front();
    if (profile.calls.items.empty())
        profile.diagnostics.warn(file, "CUDA was not traced, or ran nothing, so all times are the host's: for work on "
                                       "a GPU, those of launching it. Record with -t cuda,nvtx.");
    adviseOnGraphs(recording, profile);
    adviseOnEngine(links, engine, layerFile, profile);
    if (profile.network.layers.empty())
        profile.diagnostics.note(file, "The recording has no layers. " + std::string(adviceOnLayers));
    appendAll(profile.diagnostics, recording.reported);
    if (links.engineLayers.empty())
        profile.network.originAdvice = "Only TensorRT's ranges say what was fused into them.";
    else if (!engine.isKnown())
        profile.network.originAdvice =
            "For exact origins, types and precisions, put the engine's layer file beside the export: trtexec "
            "--profilingVerbosity=detailed --exportLayerInfo=m.graph.json.";
    else
        profile.network.originAdvice =
            "The .onnx beside the export adds the origins' types, and the nodes that vanished.";
}

} // namespace layerscope::nsight
