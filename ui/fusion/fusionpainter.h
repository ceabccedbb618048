#pragma once

#include "core/present/fusionmap.h"
#include "ui/paint/picture.h"
#include "ui/style/colours.h"

#include <QFont>

namespace layerscope {

/// Lays out and draws a fusion map. Only what is in view is drawn, so 12,000 cards cost no more than twelve.
class FusionPainter
{
public:
    struct Place {
        size_t column;
        size_t card;
        bool operator==(const Place &) const = default;
    };
    using IsChosen = std::function<bool(const FusionMap::Card &)>;

    FusionPainter() = default;
    FusionPainter(FusionMap map, std::shared_ptr<const Colours> colours, const QFont &font);

    const FusionMap &map() const { return m_map; }
    const FusionMap::Card &card(Place place) const { return m_map.columns[place.column].cards[place.card]; }
    /// Narrow cards break their titles, and so are taller.
    void setWidth(int width);
    /// The height that shows every card.
    int fullHeight() const;

    /// A column that fits stays in the middle; taller ones scroll, each at its own rate, as `scroll` goes from 0 to 1.
    void setView(const QRect &area, double scroll);
    QRect rectOf(Place place) const;
    std::optional<Place> placeAt(QPoint point) const;
    /// The scroll position that brings the card to the middle.
    double scrollFor(Place place) const;
    /// The next card in that direction; sideways, a linked one if there is one.
    Place neighbour(Place from, int columnStep, int cardStep) const;

    void paint(QPainter &painter, const Theme &theme, const IsChosen &isChosen, std::optional<Place> focus) const;

private:
    int filledColumns() const;
    int titleLines(const FusionMap::Card &card) const;
    int heightOf(const FusionMap::Card &card) const;
    QRect cardsArea() const;
    std::pair<size_t, size_t> visibleCards(size_t column) const;
    void paintLinks(QPainter &painter, const Theme &theme, const IsChosen &isChosen) const;
    void paintCard(QPainter &painter, const Theme &theme, Place place, bool chosen) const;

    FusionMap m_map;
    std::shared_ptr<const Colours> m_colours;
    QFont m_font;
    QFont m_smallFont;
    int m_line = 0;
    int m_smallLine = 0;
    /// Each card's top within its column, and after them the column's height.
    std::array<std::vector<int>, 3> m_tops = {{{0}, {0}, {0}}};
    std::array<QPoint, 3> m_origins;
    int m_cardWidth = 0;
    int m_between = 0;
    QRect m_area;
};

/// Throws NothingToDraw for an empty map.
Picture fusionPicture(const FusionMap &map, const std::shared_ptr<const Colours> &colours, const QString &runName);

} // namespace layerscope
