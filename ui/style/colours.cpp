#include "ui/style/colours.h"

#include "core/support/containers.h"
#include "core/support/text.h"
#include "ui/style/theme.h"

#include <array>

namespace layerscope {
namespace {

// The first five are lightened from Okabe and Ito's palette; the rest differ from them in lightness as well as in hue.
constexpr std::array<QRgb, 12> palette = {0xFF63AEE8, 0xFFF0AE3C, 0xFF4FBF9B, 0xFFD995BE, 0xFFE8845A, 0xFFE6DB62,
                                          0xFF9C9BE6, 0xFFA5DDF0, 0xFFB3C46A, 0xFFF5BFC4, 0xFFC4A484, 0xFF7FA8B0};

/// For what is of no family, so that it is never taken for one.
constexpr std::array<QRgb, 8> spareColours = {0xFFA5DDF0, 0xFFF5BFC4, 0xFF7FA8B0, 0xFFC4A484,
                                              0xFFB8E6C8, 0xFFD8C8F0, 0xFFF2D7A0, 0xFFC9A0A8};
/// The same for the many host calls that do no arithmetic of their own.
constexpr std::array<QRgb, 5> quietColours = {0xFFC9D3E0, 0xFFD6CFE0, 0xFFC8DAD6, 0xFFDDD5C8, 0xFFDCCDD0};

Family familyOfType(std::string_view type)
{
    const std::string name = lowerCase(before(type, " + "));
    if (contains(name, "conv") && !contains(name, "convert"))
        return Family::Convolution;
    if (containsAny(name, {"reformat", "reorder"}))
        return Family::Copy;
    if (containsAny(name, {"pointwise", "elementwise", "eltwise"}))
        return Family::Elementwise;
    return familyOfOperator(name);
}

/// The n-th type of one family is darker or lighter than the first.
QRgb shadeOf(const QColor &colour, size_t n)
{
    constexpr std::array amounts = {0.0F, 0.45F, -0.18F, 0.25F, -0.3F, 0.65F};
    const float amount = amounts[n % amounts.size()];
    return blend(colour, amount < 0 ? Qt::black : Qt::white, std::abs(amount)).rgb();
}

} // namespace

Colours::Colours(const Profile &profile) : m_names(profile.strings.size())
{
    colourTypes(profile);
    const Events &events = profile.timeline.events;
    const bool hasKernels =
        !profile.calls.items.empty() && events.role[profile.calls.items.front().event] != Role::NpuNode;
    if (hasKernels)
        colourItemsByFamily(profile);
    const bool isFramework = hasKernels || profile.costModel.layersAreModules();
    m_hasQuietNames = isFramework || !profile.network.layers.empty();
    // Telling a name's family is slow, and a trace with more names than this has generated them.
    constexpr size_t mostJudgedNames = 5000;
    size_t names = 0;
    for (const Node &node : profile.calls.nodes) {
        QRgb &ofItsName = m_names[node.name];
        // What a runtime's layer runs takes the layer's colour; inside a module, operators keep their own.
        const bool byLayer = node.kind == NodeKind::Layer || (node.layer && !profile.costModel.layersAreModules());
        const bool isKernel = hasKernels && node.kind == NodeKind::DeviceItem && ofItsName != 0;
        QRgb colour = ofItsName;
        if (byLayer && !isKernel)
            colour = ofType(profile.network.layers[node.layer].type).rgb();
        else if (ofItsName == 0)
            colour = ofOperator(profile, node.name, isFramework && names < mostJudgedNames);
        m_nodes.push_back(colour);
        if (ofItsName == 0) {
            ofItsName = colour;
            ++names;
        }
    }
}

void Colours::colourTypes(const Profile &profile)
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
    std::map<Family, size_t> uses;
    for (const std::string &type : m_types) {
        const Family family = familyOfType(type);
        const size_t n = uses[family]++;
        if (family == Family::Other)
            m_typeColours[type] = shadeOf(spareColours[n % spareColours.size()], n / spareColours.size() * 2);
        else
            m_typeColours[type] = shadeOf(ofFamily(family), n);
    }
    for (const Layer &layer : profile.network.layers)
        m_layers.push_back(ofType(layer.type).rgb());
}

void Colours::colourItemsByFamily(const Profile &profile)
{
    const Families families(profile);
    for (const ItemCall &item : profile.calls.items) {
        const StringId name = profile.timeline.events.name[item.event];
        if (m_names[name] != 0)
            continue;
        m_families.push_back(families.of(name));
        m_names[name] = ofFamily(m_families.back()).rgb();
    }
    sortUnique(m_families);
}

QRgb Colours::ofOperator(const Profile &profile, StringId name, bool byFamily) const
{
    const Family family = byFamily ? familyOfOperator(profile.strings[name]) : Family::Other;
    return family == Family::Other ? ofOtherName(name, Role::Operator) : ofFamily(family).rgb();
}

std::optional<QColor> Colours::ofSubject(Ref subject) const
{
    if (m_layers.has(subject.layer()))
        return m_layers[subject.layer()];
    if (m_nodes.has(subject.node()))
        return m_nodes[subject.node()];
    if (m_names.has(subject.name()))
        return m_names[subject.name()] != 0 ? m_names[subject.name()] : ofOtherName(subject.name(), Role::Operator);
    return std::nullopt;
}

QColor Colours::ofPass(Pass pass)
{
    // The forward pass looks as a block does in a run that has no other.
    const std::array<QColor, allPasses.size()> colours = {ofBlock(), 0xB89B2E, 0xC2607A, 0x3E9A78, 0x8A7560};
    return colours[static_cast<size_t>(pass)];
}

QColor Colours::ofStage(std::string_view name, size_t index)
{
    constexpr std::array<std::string_view, allPasses.size()> starts = {"Forward", "Recompute", "Backward", "Optimiz",
                                                                       "Data loader"};
    for (const Pass pass : allPasses) {
        if (name.starts_with(starts[static_cast<size_t>(pass)]))
            return ofPass(pass);
    }
    if (name.starts_with("Other"))
        return neutral();
    return name.empty() ? ofBlock() : QColor(spareColours[index % spareColours.size()]);
}

QColor Colours::ofOperatorCalled(std::string_view name, size_t index)
{
    const Family family = familyOfOperator(name);
    return family == Family::Other ? spareColours[index % spareColours.size()] : shadeOf(ofFamily(family), index);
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

    constexpr std::array<size_t, familyCount - 1> series = {3, 6, 0, 2, 5, 8, 4, 1};
    return family == Family::Other ? neutral() : ofSeries(series[static_cast<size_t>(family)]);
}

QColor Colours::ofSeries(size_t index)
{
    return palette[index % palette.size()];
}

QColor Colours::ofPrecision(std::string_view precision)
{
    // Floats are purples and integers teals, each the lighter the narrower. No type has such strong colours.
    static const std::map<std::string_view, QRgb> known = {
        {"FP64", 0xFF5B3A9E},  {"FP32", 0xFF7A3FC4}, {"TF32", 0xFF6A5AE0},  {"FP16", 0xFFC455E0},  {"BF16", 0xFFDB3F96},
        {"FP8", 0xFFF58AE6},   {"FP4", 0xFFFAC0F5},  {"INT64", 0xFF2A5F78}, {"INT32", 0xFF1F7580}, {"INT8", 0xFF00ADB5},
        {"UINT8", 0xFF1FA060}, {"INT4", 0xFF4FE6DC}, {"BOOL", 0xFF5F7F3A}};
    return lookUp(known, before(precision, " ")).value_or(neutral().rgb());
}

QColor Colours::ofType(std::string_view type) const
{
    if (const auto colour = lookUp(m_typeColours, type))
        return *colour;
    // One of a run that this is compared with.
    if (const Family family = familyOfType(type); family != Family::Other)
        return ofFamily(family);
    // Grey says "of no known type", which means nothing in a run without types.
    return type.empty() && m_types.empty() ? ofBlock() : neutral();
}

QRgb Colours::ofOtherName(StringId name, Role role) const
{
    if (role == Role::Step)
        return 0xFFC3CAD6;
    if (role == Role::Frame)
        return 0xFFCFD3C0;
    if (m_hasQuietNames)
        return quietColours[name.index() % quietColours.size()];
    // The stride keeps names that follow each other in the file far apart in the palette.
    return palette[name.index() * 5 % palette.size()];
}

} // namespace layerscope
