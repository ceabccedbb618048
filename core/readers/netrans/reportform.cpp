#include "core/readers/netrans/extension.h"
#include "core/readers/netrans/forms.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <fmt/format.h>

namespace layerscope::netrans {

namespace {

/// The integers in a Python list that was saved as a string, such as `[np.int64(1000), 5]`.
Numbers listOf(const Fields &fields, std::string_view key)
{
    static const Pattern wrapper(R"(np\.\w+\(|[\[\])])");
    const auto field = std::ranges::find(fields, key, &Field::name);
    if (field == fields.end())
        return {};
    const std::string bare = wrapper.removeAll(field->value);
    Numbers numbers;
    for (const std::string_view part : split(bare, ",")) {
        if (const Number number = parseNumber(trimmed(part)))
            numbers.push_back(*number);
    }
    return numbers;
}

Costs costsIn(const Fields &fields, std::string_view read, std::string_view write)
{
    return {.perCore = {listOf(fields, "cycle"), listOf(fields, read), listOf(fields, write), listOf(fields, "mac")}};
}

/// The report repeats a layer's figures on each origin that was fused into it. Indexes are places in the model.
struct Groups {
    std::vector<std::vector<size_t>> members;
    /// None for an origin without figures of its own.
    std::vector<std::optional<Costs>> costs;
    /// The lids whose `share_uids` lack their own uid: they carry another layer's figures.
    Names borrowers;
};

Groups findGroups(const Model &model)
{
    std::map<double, std::vector<size_t>> byUid;
    for (size_t i = 0; i < model.layers.size(); ++i) {
        if (const auto uid = model.layers[i].uid)
            byUid[static_cast<double>(*uid)].push_back(i);
    }
    Groups groups;
    groups.costs.resize(model.layers.size());
    UnionFind sets(model.layers.size());
    for (size_t i = 0; i < model.layers.size(); ++i) {
        const ModelLayer &layer = model.layers[i];
        const Numbers sharers = listOf(layer.parameters, "share_uids");
        if (sharers.empty())
            continue;
        if (!layer.uid || !hasElement(sharers, static_cast<double>(*layer.uid))) {
            groups.borrowers.push_back(layer.lid);
            continue;
        }
        groups.costs[i] = costsIn(layer.parameters, "readbw", "writebw");
        for (const double sharer : sharers) {
            for (const size_t other : byUid[sharer])
                sets.join(i, other);
        }
    }
    groups.members = sets.sets();
    for (std::vector<size_t> &members : groups.members)
        std::ranges::stable_sort(members, {}, [&](size_t i) { return model.layers[i].uid; });
    return groups;
}

struct GroupCost {
    /// None if no member has figures.
    std::optional<Costs> greatest;
    bool isDisputed = false;
};

GroupCost costOf(const std::vector<size_t> &members, const Groups &groups)
{
    GroupCost group;
    for (const size_t member : members) {
        const std::optional<Costs> &costs = groups.costs[member];
        if (!costs)
            continue;
        if (group.greatest && costs->perCore != group.greatest->perCore)
            group.isDisputed = true;
        if (!group.greatest || costs->cycles() > group.greatest->cycles())
            group.greatest = costs;
    }
    return group;
}

Layer layerOf(const std::vector<size_t> &members, const Model &model)
{
    Names lids;
    Names types;
    std::vector<OriginId> origins;
    for (const size_t member : members) {
        lids.push_back(model.layers[member].lid);
        types.push_back(model.layers[member].op);
        origins.emplace_back(member);
    }
    return {.name = join(lids, " + "),
            .type = join(types, " + "),
            .origins = std::move(origins),
            .evidence = Evidence::Recorded};
}

/// Makes a layer of each group that has figures, and gives their costs.
IdVector<LayerId, Costs> addLayers(const InputFile &file, const Model &model, Profile &profile)
{
    const Groups groups = findGroups(model);
    IdVector<LayerId, Costs> layerCosts;
    Names disputed;
    for (const std::vector<size_t> &members : groups.members) {
        const auto [greatest, isDisputed] = costOf(members, groups);
        if (!greatest)
            continue;
        Layer layer = layerOf(members, model);
        layer.unmeasured = !greatest->isMeasured();
        if (isDisputed)
            disputed.push_back(layer.name);
        profile.network.layers.add(std::move(layer));
        layerCosts.push_back(*greatest);
    }
    if (!groups.borrowers.empty())
        profile.diagnostics.warn(file.path(),
                                 fmt::format("The report gives another layer's figures to {}; they were left out.",
                                             joinSome(groups.borrowers, 4)));
    if (!disputed.empty())
        profile.diagnostics.warn(
            file.path(),
            fmt::format(
                "The members of {} disagree about its cost. The greatest was taken, and the truth may be higher.",
                joinSome(disputed, 3)));
    return layerCosts;
}

} // namespace

FormatExtensionPtr readReportForm(const InputFile &file, Profile &profile, const Task &task)
{
    const Model model = readModel(file, profile.diagnostics, task);
    const auto sources = addModelOrigins(model, profile);
    // An origin's id is its place in the model.
    LAYERSCOPE_ASSERT(profile.network.origins.size() == model.layers.size());
    const IdVector<LayerId, Costs> layerCosts = addLayers(file, model, profile);
    // The totals spell their keys differently from the layers.
    const Costs total = costsIn(model.totals, "read_bw", "write_bw");

    profile.costModel.figures = CostModel::Figures::StepAverages;
    NodeMerger tree(profile);
    CycleTimeline timeline(profile, total);
    TableBuilder layers;
    for (const LayerId id : profile.network.layers.ids()) {
        const Costs &cost = layerCosts[id];
        cost.write(layers.addRow(), total.cycles());
        const NodeId node = tree.layer({}, id);
        timeline.addWork(node, cost, Engine::None);
        timeline.endLayer(node, cost.isMeasured());
    }

    const size_t coreCount = total.cyclesPerCore().size();
    TableBuilder summary;
    summary.addRow().set(column::coreCount, total.isMeasured() ? Value(coreCount) : Value());
    total.write(summary, {});

    linkLayersThroughOrigins(profile, sources);
    return makeCountedExtension(
        profile, {.layers = layers.finish(), .nodes = {}, .summary = summary.finish(), .coreCount = coreCount});
}

} // namespace layerscope::netrans
