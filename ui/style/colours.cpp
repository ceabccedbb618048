#include "ui/style/colours.h"

#include "core/support/containers.h"
#include "core/support/text.h"

#include <array>

namespace layerscope {
namespace {

// The first five are lightened from Okabe and Ito's palette; the rest differ from them in lightness as well as in hue.
constexpr std::array<QRgb, 12> palette = {0xFF63AEE8, 0xFFF0AE3C, 0xFF4FBF9B, 0xFFD995BE, 0xFFE8845A, 0xFFE6DB62,
                                          0xFF9C9BE6, 0xFFA5DDF0, 0xFFB3C46A, 0xFFF5BFC4, 0xFFC4A484, 0xFF7FA8B0};

/// The commonest families keep their colour from run to run.
std::optional<size_t> familyOf(std::string_view type)
{
    const std::string name = lowerCase(type);
    if (contains(name, "conv") && !contains(name, "convert"))
        return 0;
    if (containsAny(name, {"reformat", "reorder"}))
        return 1;
    if (contains(name, "pool"))
        return 2;
    if (containsAny(name, {"gemm", "matmul", "matrixmul", "linear", "fullconnect"}))
        return 3;
    return std::nullopt;
}

} // namespace

Colours::Colours(const Profile &profile)
{
    std::map<std::string, size_t> counts;
    for (const Layer &layer : profile.network.layers) {
        if (layer.type.empty())
            continue;
        if (!counts.contains(layer.type))
            m_types.push_back(layer.type);
        ++counts[layer.type];
    }
    std::ranges::stable_sort(m_types, std::greater(), [&](const std::string &type) { return counts[type]; });
    std::array<size_t, palette.size()> uses{};
    for (const std::string &type : m_types) {
        if (const auto family = familyOf(type); family && uses[*family] == 0) {
            m_typeColours[type] = palette[*family];
            ++uses[*family];
        }
    }
    for (const std::string &type : m_types) {
        if (m_typeColours.contains(type))
            continue;
        const auto leastUsed = static_cast<size_t>(std::ranges::min_element(uses) - uses.begin());
        m_typeColours[type] = palette[leastUsed];
        ++uses[leastUsed];
    }
    for (const Node &node : profile.calls.nodes) {
        // What a runtime's layer runs takes the layer's colour; inside a module, operators keep their own.
        const bool byLayer = node.kind == NodeKind::Layer || (node.layer && !profile.costModel.layersAreModules());
        if (byLayer)
            m_nodes.push_back(ofType(profile.network.layers[node.layer].type).rgb());
        else
            m_nodes.push_back(ofName(node.name, Role::Operator));
    }
    if (profile.costModel.layersAreModules() || profile.network.layers.empty())
        colourItemsByFamily(profile);
}

void Colours::colourItemsByFamily(const Profile &profile)
{
    const Families families(profile);
    const auto colourOf = [&](StringId name) {
        const auto [known, isNew] = m_items.try_emplace(name);
        if (isNew) {
            m_families.push_back(families.of(name));
            known->second = ofFamily(m_families.back()).rgb();
        }
        return known->second;
    };
    for (const NodeId id : profile.calls.nodes.ids()) {
        if (profile.calls.nodes[id].kind == NodeKind::DeviceItem)
            m_nodes[id] = colourOf(profile.calls.nodes[id].name);
    }
    for (const ItemCall &item : profile.calls.items) {
        if (!profile.timeline.events.node[item.event])
            colourOf(profile.timeline.events.name[item.event]);
    }
    sortUnique(m_families);
}

QColor Colours::ofPass(Pass pass)
{
    constexpr std::array<size_t, allPasses.size()> series = {0, 5, 4, 2, 6};
    return ofSeries(series[static_cast<size_t>(pass)]);
}

QColor Colours::ofStage(std::string_view name, size_t index)
{
    constexpr std::array<std::string_view, allPasses.size()> starts = {"Forward", "Recompute", "Backward", "Optimiz",
                                                                       "Data loader"};
    for (const Pass pass : allPasses) {
        if (name.starts_with(starts[static_cast<size_t>(pass)]))
            return ofPass(pass);
    }
    constexpr std::array<size_t, 7> others = {7, 1, 3, 8, 9, 10, 11};
    return name.empty() ? ofSeries(0) : ofSeries(others[index % others.size()]);
}

QColor Colours::ofCause(GapCause cause)
{
    // Darker than the palette, so that idle time is never taken for a kind of kernel.
    constexpr std::array<QRgb, allGapCauses.size()> colours = {0xFFC8443C, 0xFF8455C2, 0xFF2E78B0, 0xFF96781E,
                                                               0xFF787E88};
    return colours[static_cast<size_t>(cause)];
}

QColor Colours::ofFamily(Family family)
{
    // Matrix products, convolutions and copies look as the layers of those types do.
    constexpr std::array<size_t, familyCount - 1> series = {3, 6, 0, 2, 5, 8, 4, 1};
    return family == Family::Other ? neutral() : ofSeries(series[static_cast<size_t>(family)]);
}

QColor Colours::ofSeries(size_t index)
{
    return palette[index % palette.size()];
}

QColor Colours::ofPrecision(std::string_view precision)
{
    static const std::map<std::string_view, size_t> known = {{"FP32", 4},  {"FP16", 0},   {"INT8", 2},  {"BF16", 6},
                                                             {"FP8", 5},   {"UINT8", 8},  {"FP4", 9},   {"INT4", 7},
                                                             {"INT32", 3}, {"INT64", 10}, {"BOOL", 11}, {"FP64", 1}};
    const auto index = lookUp(known, before(precision, " "));
    return index ? ofSeries(*index) : neutral();
}

QColor Colours::ofType(std::string_view type) const
{
    if (const auto colour = lookUp(m_typeColours, type))
        return *colour;
    // Grey says "of no known type", which means nothing in a run without types.
    return type.empty() && m_types.empty() ? ofSeries(0) : neutral();
}

QRgb Colours::ofName(StringId name, Role role)
{
    if (role == Role::Step)
        return 0xFFC3CAD6;
    if (role == Role::Frame)
        return 0xFFCFD3C0;
    // The stride keeps names that follow each other in the file far apart in the palette.
    return palette[name.index() * 5 % palette.size()];
}

} // namespace layerscope
