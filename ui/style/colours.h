#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/analysis/families.h"
#include "core/analysis/host/gaps.h"
#include "core/model/profile.h"

#include <QColor>

#include <map>
#include <unordered_map>

namespace layerscope {

/// The colours of one run, the same in every view. They are told apart with the common kinds of colour blindness, stand
/// out on light and dark, and carry dark text.
class Colours
{
public:
    Colours() = default;
    explicit Colours(const Profile &profile);

    static QColor ofSeries(size_t index);
    static QColor ofPrecision(std::string_view precision);
    static QColor ofPass(Pass pass);
    /// A stage that is named after a pass has its colour. `index` tells the others apart.
    static QColor ofStage(std::string_view name, size_t index);
    static QColor ofCause(GapCause cause);
    static QColor ofFamily(Family family);
    static QColor neutral() { return {0xB8BEC8}; }
    static QColor ink() { return {0x14181D}; }

    QColor ofType(std::string_view type) const;
    QColor ofNode(NodeId node) const { return m_nodes[node]; }
    QRgb ofEvent(const Events &events, EventId event) const
    {
        const NodeId node = events.node[event];
        if (node)
            return m_nodes[node];
        if (const auto item = m_items.find(events.name[event]);
            item != m_items.end() && isDeviceItem(events.role[event]))
            return item->second;
        return ofName(events.name[event], events.role[event]);
    }

    /// The most frequent first.
    const Names &types() const { return m_types; }
    /// Those by which device items are coloured. Items that take their layer's colour have none.
    const std::vector<Family> &families() const { return m_families; }

private:
    static QRgb ofName(StringId name, Role role);
    void colourItemsByFamily(const Profile &profile);

    Names m_types;
    std::map<std::string, QRgb, std::less<>> m_typeColours;
    IdVector<NodeId, QRgb> m_nodes;
    std::vector<Family> m_families;
    std::unordered_map<StringId, QRgb> m_items;
};

} // namespace layerscope
