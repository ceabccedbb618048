#include "core/analysis/findings/rules.h"
#include "core/analysis/ranking.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// Some layers, costliest first, with what they cost together.
struct LayerSet {
    Refs subjects;
    /// The first one's name, and how many follow.
    std::string name;
    /// Of all layers together.
    Number share;
    /// Absent where the run is ranked by something other than time.
    Number micros;
    std::string measure;

    std::string count() const { return counted(subjects.size(), "layer"); }
    std::string shareText() const
    {
        return fmt::format("{} of all layers' {}", formatQuantity(share, Unit::Percent), measure);
    }
};

LayerSet layersWhere(const Analysis &analysis, const std::function<bool(const Layer &)> &test)
{
    const Profile &profile = analysis.profile();
    const Table &costs = analysis.layerCosts();
    Rows rows = costs.allRows();
    std::erase_if(rows, [&](uint32_t row) { return !test(profile.network.layers[LayerId(row)]); });
    if (rows.empty())
        return {};

    LayerSet set;
    // Where layers run on both host and device, only their own time can set them beside each other.
    const bool hasLayerTime = !profile.calls.layers.empty() && !profile.costModel.layersAreModules();
    if (const Column *column = hasLayerTime ? &costs.at(col::total) : rankColumn(analysis, costs)) {
        std::ranges::stable_sort(rows, std::greater(), [&](uint32_t row) { return column->number(row); });
        const Number cost = aggregate(*column, rows).number();
        set.share = percentOf(cost, costs.total(column->spec));
        set.measure = inSentence(hasLayerTime ? Metric::layerTime().label : analysis.metric().label);
        if (column->spec.unit == Unit::Micros)
            set.micros = cost;
    }
    for (const uint32_t row : rows)
        set.subjects.emplace_back(profile.id, LayerId(row));
    set.name = elideMiddle(profile.network.layers[LayerId(rows.front())].shownName(), 80);
    if (rows.size() > 1)
        set.name += fmt::format(" and {} more", rows.size() - 1);
    return set;
}

bool isQuantised(const Layer &layer)
{
    return layer.isQuantisedOperator ||
           containsAny(layer.precision + layer.outputPrecision, {"INT8", "FP8", "INT4", "FP4"});
}

bool isNamedAfterQuantisation(const Layer &layer)
{
    return containsAny(lowerCase(layer.name + layer.type), {"quantiz", "quantis", "fakequant", "fake_quant"});
}

bool runsOnAccelerator(const Layer &layer)
{
    return layer.processor == Processor::Gpu || layer.processor == Processor::OtherAccelerator;
}

} // namespace

void findFakeQuantisation(const Analysis &analysis, Findings &findings)
{
    const auto &layers = analysis.profile().network.layers;
    const bool knowsPrecision = !std::ranges::all_of(layers, &std::string::empty, &Layer::precision);
    if (!knowsPrecision || std::ranges::any_of(layers, isQuantised))
        return;
    const LayerSet set = layersWhere(analysis, isNamedAfterQuantisation);
    if (set.subjects.size() < 2)
        return;
    findings.push_back(
        {.rule = "quantization-not-applied",
         .subject = set.name,
         .cost = set.micros,
         .evidence = fmt::format("{} only imitate quantisation, and take {}; no layer runs in INT8 or FP8.",
                                 set.count(), set.shareText()),
         .advice = "Export with real QuantizeLinear and DequantizeLinear nodes, and build with INT8 enabled. As they "
                   "are, these layers only add time.",
         .subjects = set.subjects,
         .leads = true});
}

void findDataMovement(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const LayerSet set = layersWhere(analysis, &Layer::movesData);
    if (set.share < leastPercent)
        return;
    findings.push_back({.rule = "data-movement",
                        .subject = set.name,
                        .cost = set.micros,
                        .evidence = fmt::format("{} goes to {} that only reformat, convert or copy data.",
                                                set.shareText(), set.count()),
                        .advice = "Keep neighbouring layers in one precision, layout and device.",
                        .subjects = set.subjects});
}

void findCpuFallback(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const auto &layers = analysis.profile().network.layers;
    if (std::ranges::none_of(layers, runsOnAccelerator))
        return;
    const LayerSet set = layersWhere(analysis, [](const Layer &layer) {
        return layer.processor == Processor::Cpu && !layer.inserted && !layer.isBookkeeping;
    });
    // Even a cheap layer matters if the accelerator has to stop for it.
    const bool matters = set.share >= leastPercent || std::ranges::any_of(layers, &Layer::handsOverToHost);
    if (set.subjects.empty() || !matters)
        return;
    const std::string share = set.share ? fmt::format(" ({})", set.shareText()) : "";
    findings.push_back(
        {.rule = "cpu-fallback",
         .subject = set.name,
         .cost = set.micros,
         .evidence = fmt::format("{} ran on the CPU{}, while the rest ran on the accelerator.", set.count(), share),
         .advice = "Each also makes the device wait for copies. Replace them with operators, types or shapes that the "
                   "accelerator supports.",
         .subjects = set.subjects});
}

void findLaunchTimes(const Analysis &analysis, Findings &findings)
{
    const CallTree &calls = analysis.profile().calls;
    if (calls.layers.empty() || !calls.items.empty())
        return;
    const LayerSet set = layersWhere(
        analysis, [](const Layer &layer) { return layer.processor == Processor::Gpu && !layer.waitsForDevice; });
    if (set.subjects.empty())
        return;
    findings.push_back(
        {.rule = "launch-times-only",
         .subject = set.name,
         .cost = {},
         .evidence = fmt::format(
             "{} ran on a GPU, but no kernel was recorded: their times are only those of launching.", set.count()),
         .advice = joinNonEmpty({"Do not rank by them.", analysis.format().howToFill(tables::deviceItems)}, " "),
         .subjects = set.subjects,
         .leads = true});
}

} // namespace layerscope
