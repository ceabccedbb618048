#include "core/readers/netrans/extension.h"
#include "core/readers/netrans/forms.h"
#include "core/support/containers.h"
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
    const std::string bare = field == fields.end() ? "" : wrapper.removeAll(field->value);
    Numbers numbers;
    for (const std::string_view part : split(bare, ",")) {
        if (const Number number = parseNumber(trimmed(part)))
            numbers.push_back(*number);
    }
    return numbers;
}

Costs costsIn(const Fields &fields, std::string_view read, std::string_view write)
{
    return {{listOf(fields, "cycle"), listOf(fields, read), listOf(fields, write), listOf(fields, "mac")}};
}

} // namespace

FormatExtensionPtr readReportForm(const InputFile &file, Profile &profile, const Task &task)
{
    const Model model = readModel(file, profile.diagnostics, task);
    const auto sources = addModelOrigins(model, profile);
    std::map<double, std::vector<size_t>> byUid;
    for (const OriginId id : profile.network.origins.ids()) {
        if (const auto uid = profile.network.origins[id].uid)
            byUid[static_cast<double>(*uid)].push_back(id.index());
    }
    UnionFind sets(model.layers.size());
    std::vector<std::optional<Costs>> costs(model.layers.size());
    Names borrowers;
    for (size_t i = 0; i < model.layers.size(); ++i) {
        const Numbers sharers = listOf(model.layers[i].parameters, "share_uids");
        const auto uid = profile.network.origins[OriginId(i)].uid;
        if (sharers.empty())
            continue;
        if (!uid || !hasElement(sharers, static_cast<double>(*uid))) {
            borrowers.push_back(model.layers[i].lid);
            continue;
        }
        costs[i] = costsIn(model.layers[i].parameters, "readbw", "writebw");
        for (const double sharer : sharers) {
            for (const size_t other : byUid[sharer])
                sets.join(i, other);
        }
    }

    const Costs total = costsIn(model.totals, "read_bw", "write_bw");
    std::vector<Costs> layerCosts;
    Names disputed;
    for (std::vector<size_t> members : sets.sets()) {
        std::ranges::stable_sort(members, {}, [&](size_t i) { return model.layers[i].uid; });
        Layer layer{.name = {}, .evidence = Evidence::Recorded};
        Names lids;
        Names types;
        std::optional<Costs> greatest;
        bool differs = false;
        for (const size_t i : members) {
            lids.push_back(model.layers[i].lid);
            types.push_back(model.layers[i].op);
            layer.origins.emplace_back(i);
            differs = differs || (costs[i] && greatest && costs[i]->perCore != greatest->perCore);
            if (costs[i] && (!greatest || costs[i]->cycles() > greatest->cycles()))
                greatest = costs[i];
        }
        if (!greatest)
            continue;
        layer.name = join(lids, " + ");
        layer.type = join(types, " + ");
        layer.unmeasured = !greatest->isMeasured();
        if (differs)
            disputed.push_back(layer.name);
        profile.network.layers.add(std::move(layer));
        layerCosts.push_back(*greatest);
    }
    if (!borrowers.empty())
        profile.diagnostics.warn(
            file.path(),
            fmt::format("The report gives another layer's figures to {}; they were left out.", joinSome(borrowers, 4)));
    if (!disputed.empty())
        profile.diagnostics.warn(
            file.path(),
            fmt::format(
                "The members of {} disagree about its cost. The greatest was taken, and the truth may be higher.",
                joinSome(disputed, 3)));

    profile.costModel.figures = CostModel::Figures::StepAverages;
    NodeMerger tree(profile);
    CycleTimeline timeline(profile, total);
    TableBuilder layers;
    for (const LayerId id : profile.network.layers.ids()) {
        const Costs &cost = layerCosts[id.index()];
        cost.write(layers.addRow(), total.cycles());
        const NodeId node = tree.layer({}, id);
        timeline.addLayer(node, timeline.addWork(node, cost, Engine::None), cost.isMeasured());
    }

    TableBuilder summary;
    total.write(summary.addRow().set(column::coreCount, total.isMeasured() ? Value(total.perCore[0].size()) : Value()),
                {});

    linkLayersThroughOrigins(profile, sources);
    return makeCountedExtension(
        profile,
        {.layers = layers.finish(), .nodes = {}, .summary = summary.finish(), .coreCount = total.perCore[0].size()});
}

} // namespace layerscope::netrans
