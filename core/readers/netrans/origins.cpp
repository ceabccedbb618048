#include "core/readers/netrans/origins.h"

#include "core/analysis/families.h"
#include "core/model/builders.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <utility>

namespace layerscope::netrans {

namespace {

void addOriginsWithoutModel(const Companions &companions, const LayersByUid &holders, Profile &profile)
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

using OriginsByUid = std::map<OriginUid, std::vector<OriginId>>;

OriginsByUid originsByUid(const Network &network)
{
    OriginsByUid byUid;
    for (const OriginId id : network.origins.ids()) {
        if (const auto uid = network.origins[id].uid)
            byUid[OriginUid{*uid}].push_back(id);
    }
    return byUid;
}

const FusedTrace::Entry *traceEntryOf(const Origin &origin, const Companions &companions)
{
    if (!origin.uid || !companions.fusedTrace)
        return nullptr;
    return pointerTo(companions.fusedTrace->entries, OriginUid{*origin.uid});
}

/// What an origin became. Without a fused trace, it is taken to have kept its number.
std::vector<FusedUid> fusedUidsOf(const Origin &origin, const Companions &companions)
{
    if (const auto *entry = traceEntryOf(origin, companions))
        return entry->became;
    if (origin.uid && !companions.fusedTrace)
        return {FusedUid{*origin.uid}};
    return {};
}

void applyTraceEntry(const FusedTrace::Entry &entry, const OriginsByUid &byUid, Origin &origin)
{
    origin.shapes = entry.shapes;
    origin.absence = entry.became.empty() ? Fate::Removed : Fate::Untraced;
    for (const OriginUid partner : entry.partners) {
        if (const auto *list = pointerTo(byUid, partner))
            appendAll(origin.partners, *list);
    }
}

void warnAboutUids(const Names &unmapped, const Names &repeated, Diagnostics &diagnostics)
{
    constexpr size_t namesShown = 4;
    if (!unmapped.empty())
        diagnostics.warn({}, fmt::format("The fused trace has no entry for {}: {}.", counted(unmapped.size(), "layer"),
                                         joinSome(unmapped, namesShown)));
    if (!repeated.empty())
        diagnostics.warn(
            {},
            fmt::format(
                "The model repeats uids, which the traces cannot tell apart, so each stands for all its layers: {}.",
                joinSome(repeated, namesShown)));
}

/// Gives each fused uid's own origin.
std::map<FusedUid, OriginId> putOriginsIntoLayers(const Companions &companions, const LayersByUid &holders,
                                                  Profile &profile)
{
    const OriginsByUid byUid = originsByUid(profile.network);
    std::map<FusedUid, OriginId> owners;
    Names unmapped;
    Names repeated;
    for (const OriginId id : profile.network.origins.ids()) {
        Origin &origin = profile.network.origins[id];
        if (const auto *entry = traceEntryOf(origin, companions))
            applyTraceEntry(*entry, byUid, origin);
        else if (companions.fusedTrace)
            unmapped.push_back(origin.name);
        if (!origin.uid)
            continue;
        const bool isAlone = byUid.at(OriginUid{*origin.uid}).size() == 1;
        if (!isAlone)
            repeated.push_back(origin.name);
        const FusedUid own{*origin.uid};
        const std::vector<FusedUid> became = fusedUidsOf(origin, companions);
        for (const FusedUid uid : became) {
            if (const auto *layers = pointerTo(holders, uid)) {
                for (const LayerId layer : *layers)
                    profile.network.layers[layer].origins.push_back(id);
            }
            if (uid == own && isAlone && companions.model)
                owners[uid] = id;
        }
    }
    warnAboutUids(unmapped, repeated, profile.diagnostics);
    return owners;
}

} // namespace

IdVector<OriginId, std::vector<OriginId>> addModelOrigins(const Model &model, Profile &profile)
{
    std::unordered_map<std::string_view, OriginId> byLid;
    for (const ModelLayer &layer : model.layers) {
        Origin origin{
            .name = layer.lid, .type = layer.op, .index = profile.network.origins.size(), .fields = layer.parameters};
        if (layer.uid)
            origin.uid = static_cast<int64_t>(*layer.uid);
        byLid[layer.lid] = profile.network.origins.add(std::move(origin));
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

std::map<FusedUid, OriginId> linkOrigins(const Companions &companions, const LayersByUid &holders, Profile &profile)
{
    IdVector<OriginId, std::vector<OriginId>> sources;
    if (companions.model)
        sources = addModelOrigins(*companions.model, profile);
    else
        addOriginsWithoutModel(companions, holders, profile);
    std::map<FusedUid, OriginId> owners = putOriginsIntoLayers(companions, holders, profile);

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

void takeTypesOfOrigins(Network &network)
{
    for (Layer &layer : network.layers) {
        Names types;
        for (const OriginId origin : layer.origins) {
            if (const std::string &type = network.origins[origin].type; !type.empty())
                appendUnique(types, type);
        }
        if (types.empty())
            continue;
        std::ranges::stable_partition(types, [](const std::string &type) { return isProduct(familyOfOperator(type)); });
        layer.recordedType = std::exchange(layer.type, join(types, " + "));
    }
}

} // namespace layerscope::netrans
