#include "core/readers/netrans/origins.h"

#include "core/model/builders.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope::netrans {

namespace {

void addOriginsWithoutModel(const Companions &companions, const std::map<FusedUid, std::vector<LayerId>> &holders,
                            Profile &profile)
{
    const auto addAll = [&](const auto &byUid) {
        for (const auto &entry : byUid)
            profile.network.origins.add({.name = fmt::format("uid_{}", static_cast<int64_t>(entry.first)),
                                         .uid = static_cast<int64_t>(entry.first)});
    };
    if (companions.fusedTrace)
        addAll(companions.fusedTrace->entries);
    else
        addAll(holders);
}

} // namespace

IdVector<OriginId, std::vector<OriginId>> addModelOrigins(const Model &model, Profile &profile)
{
    std::unordered_map<std::string_view, OriginId> byLid;
    for (const ModelLayer &layer : model.layers) {
        byLid[layer.lid] = profile.network.origins.add(
            {.name = layer.lid,
             .type = layer.op,
             .uid = layer.uid ? std::optional(static_cast<int64_t>(*layer.uid)) : std::nullopt,
             .index = profile.network.origins.size(),
             .fields = layer.parameters});
    }
    IdVector<OriginId, std::vector<OriginId>> sources;
    for (const ModelLayer &layer : model.layers) {
        sources.emplace_back();
        for (const std::string &input : layer.inputs) {
            if (const auto source = lookUp(byLid, std::string_view(input)))
                sources.back().push_back(*source);
        }
    }
    for (const Field &field : model.metadata)
        profile.addFact("Model", field.name, field.value);
    return sources;
}

std::map<FusedUid, OriginId> linkOrigins(const Companions &companions,
                                         const std::map<FusedUid, std::vector<LayerId>> &holders, Profile &profile)
{
    IdVector<OriginId, std::vector<OriginId>> sources;
    if (companions.model)
        sources = addModelOrigins(*companions.model, profile);
    else
        addOriginsWithoutModel(companions, holders, profile);
    std::map<OriginUid, std::vector<OriginId>> byUid;
    for (const OriginId id : profile.network.origins.ids()) {
        if (const auto uid = profile.network.origins[id].uid)
            byUid[OriginUid{*uid}].push_back(id);
    }

    std::map<FusedUid, OriginId> owners;
    Names unmapped;
    Names repeated;
    for (const OriginId id : profile.network.origins.ids()) {
        Origin &origin = profile.network.origins[id];
        const auto *entry = origin.uid && companions.fusedTrace
                                ? pointerTo(companions.fusedTrace->entries, OriginUid{*origin.uid})
                                : nullptr;
        if (companions.fusedTrace && !entry)
            unmapped.push_back(origin.name);
        if (!origin.uid)
            continue;
        const bool isAlone = byUid[OriginUid{*origin.uid}].size() == 1;
        if (!isAlone)
            repeated.push_back(origin.name);
        const FusedUid own{*origin.uid};
        for (const FusedUid uid : entry                   ? entry->became
                                  : companions.fusedTrace ? std::vector<FusedUid>()
                                                          : std::vector{own}) {
            for (const LayerId layer : lookUp(holders, uid).value_or(std::vector<LayerId>()))
                profile.network.layers[layer].origins.push_back(id);
            if (uid == own && isAlone && companions.model)
                owners[uid] = id;
        }
        if (!entry)
            continue;
        origin.shapes = entry->shapes;
        origin.absence = entry->became.empty() ? Fate::Removed : Fate::Untraced;
        for (const OriginUid partner : entry->partners) {
            if (const auto *list = pointerTo(byUid, partner))
                appendAll(origin.partners, *list);
        }
    }
    if (!unmapped.empty())
        profile.diagnostics.warn({}, fmt::format("The fused trace has no entry for {}: {}.",
                                                 counted(unmapped.size(), "layer"), joinSome(unmapped, 4)));
    if (!repeated.empty())
        profile.diagnostics.warn(
            {},
            fmt::format(
                "The model repeats uids, which the traces cannot tell apart, so each stands for all its layers: {}.",
                joinSome(repeated, 4)));
    const auto byUidAndName = [&origins = profile.network.origins](OriginId a, OriginId b) {
        return std::tie(origins[a].uid, origins[a].name) < std::tie(origins[b].uid, origins[b].name);
    };
    for (Layer &layer : profile.network.layers) {
        layer.evidence = Evidence::Recorded;
        std::ranges::sort(layer.origins, byUidAndName);
        layer.origins.erase(std::ranges::unique(layer.origins).begin(), layer.origins.end());
    }
    if (!companions.model)
        profile.network.originAdvice = "Put the model's .json beside the profile to see the layers' names.";
    else if (!companions.fusedTrace)
        profile.network.originAdvice =
            "Without the exporter's fused trace, layers that it folded into others are not traced.";
    if (companions.model)
        linkLayersThroughOrigins(profile, sources);
    return owners;
}

} // namespace layerscope::netrans
