#pragma once

#include "core/present/graphscene.h"
#include "ui/paint/figure.h"
#include "ui/style/colours.h"

namespace layerscope {

enum class GraphColour : uint8_t { Cost, Type, Precision };

/// Draws a laid-out graph in its own coordinates, for the dock and for export.
struct GraphPainter {
    AnalysisPtr analysis;
    std::shared_ptr<const Colours> colours;
    GraphScene scene;
    GraphColour colourBy = GraphColour::Cost;

    QRectF bounds() const;
    static QRectF rectOf(const GraphScene::Card &card);
    static QRectF rectOf(const GraphScene::Frame &frame);
    const GraphScene::Card *cardAt(QPointF point) const;
    /// The innermost.
    const GraphScene::Frame *frameAt(QPointF point) const;
    /// The card there, or the origin listed in it.
    std::optional<Figure::Hit> hitAt(QPointF point) const;
    void paint(QPainter &painter, const QRectF &visible, const Theme &theme,
               const Figure::IsSelected &isSelected) const;
    /// Only the cards, without text, for a minimap.
    void paintCardsInSmall(QPainter &painter, const Theme &theme, const Figure::IsSelected &isSelected) const;
    Legend legend(const Theme &theme) const;
    QString caption() const;
    Picture picture(const QString &runName) const;
};

} // namespace layerscope
