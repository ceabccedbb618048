#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/analysis/families.h"
#include "core/analysis/host/gaps.h"
#include "core/model/profile.h"

#include <QColor>

#include <map>

namespace layerscope {

/// The colours of one run, the same in every view. Kinds of work share one palette, whether as a layer's type, an
/// operator or a kernel; it is told apart with the common kinds of colour blindness, and carries dark text. Precisions,
/// passes and causes of idle time each have their own.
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
    /// A shade of its family's colour. `index` tells those of one family apart.
    static QColor ofOperatorCalled(std::string_view name, size_t index);
    static QColor ofCause(GapCause cause);
    static QColor ofFamily(Family family);
    /// Also for a bar that stands for nothing more particular.
    static QColor ofBlock() { return {0x5F86C4}; }
    static QColor neutral() { return {0xB8BEC8}; }
    static QColor ink() { return {0x14181D}; }

    QColor ofType(std::string_view type) const;
    QColor ofNode(NodeId node) const { return m_nodes[node]; }
    QRgb ofEvent(const Events &events, EventId event) const
    {
        const NodeId node = events.node[event];
        if (node)
            return m_nodes[node];
        const QRgb ofName = m_names[events.name[event]];
        return ofName != 0 ? ofName : ofOtherName(events.name[event], events.role[event]);
    }
    /// For a layer, a node, an operator or a device item of this run.
    std::optional<QColor> ofSubject(Ref subject) const;

    /// The most frequent first.
    const Names &types() const { return m_types; }
    /// Those by which device items are coloured. Items that take their layer's colour have none.
    const std::vector<Family> &families() const { return m_families; }

private:
    QRgb ofOtherName(StringId name, Role role) const;
    QRgb ofOperator(const Profile &profile, StringId name, bool byFamily) const;
    void colourTypes(const Profile &profile);
    void colourItemsByFamily(const Profile &profile);

    Names m_types;
    std::map<std::string, QRgb, std::less<>> m_typeColours;
    IdVector<NodeId, QRgb> m_nodes;
    std::vector<Family> m_families;
    IdVector<LayerId, QRgb> m_layers;
    /// So that a name looks the same on a track that no table counts. 0 where it has no colour of its own.
    IdVector<StringId, QRgb> m_names;
    /// Strong colours say a type or a family in this run, so other names must do without.
    bool m_hasQuietNames = false;
};

} // namespace layerscope
