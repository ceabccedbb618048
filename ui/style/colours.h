#pragma once

#include "core/model/profile.h"

#include <QColor>

#include <map>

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
    static QColor neutral() { return {0xB8BEC8}; }
    static QColor ink() { return {0x14181D}; }

    QColor ofType(std::string_view type) const;
    QColor ofNode(NodeId node) const { return m_nodes[node]; }
    QRgb ofEvent(const Events &events, EventId event) const
    {
        const NodeId node = events.node[event];
        return node ? m_nodes[node] : ofName(events.name[event], events.role[event]);
    }

    /// The most frequent first.
    const Names &types() const { return m_types; }

private:
    static QRgb ofName(StringId name, Role role);

    Names m_types;
    std::map<std::string, QRgb, std::less<>> m_typeColours;
    IdVector<NodeId, QRgb> m_nodes;
};

} // namespace layerscope
