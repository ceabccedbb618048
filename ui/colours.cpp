#include "ui/colours.h"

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
    return containsAny(name, {"gemm", "matmul", "matrixmul", "linear", "fullconnect"}) ? std::optional<size_t>(3)
                                                                                       : std::nullopt;
}

} // namespace

Colours::Colours(const Profile &profile)
{
    std::map<std::string, size_t> counts;
    for (const Layer &layer : profile.layers) {
        if (!layer.type.empty() && counts[layer.type]++ == 0)
            m_types.push_back(layer.type);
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
        const auto leastUsed = static_cast<size_t>(std::ranges::min_element(uses) - uses.begin());
        uses[leastUsed] += m_typeColours.try_emplace(type, palette[leastUsed]).second;
    }
    for (const Node &node : profile.nodes) {
        // What a runtime's layer runs takes the layer's colour; inside a module, operators keep their own.
        const bool byLayer = node.kind == NodeKind::Layer || (node.layer && !profile.layersArePartial);
        m_nodes.push_back(byLayer ? ofType(profile.layers[node.layer].type).rgb() : ofName(node.name, Role::Operator));
    }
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
    return lookUp(m_typeColours, type).value_or(type.empty() && m_types.empty() ? palette[0] : neutral().rgb());
}

QRgb Colours::ofName(StringId name, Role role)
{
    if (role == Role::Step || role == Role::Frame)
        return role == Role::Step ? 0xFFC3CAD6 : 0xFFCFD3C0;
    return palette[name.index() * 5 % palette.size()];
}

} // namespace layerscope
