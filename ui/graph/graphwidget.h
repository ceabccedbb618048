#pragma once

#include "ui/graph/graphpainter.h"

#include <QWidget>

namespace layerscope {

/// A graph that can be dragged, zoomed, clicked, and walked with the arrow keys. A minimap shows what is out of view.
class GraphWidget : public QWidget
{
    Q_OBJECT
public:
    GraphWidget();
    /// Without a drawing it shows `emptyText`.
    void setDrawing(std::optional<GraphPainter> drawing, const QString &emptyText = {});
    const std::optional<GraphPainter> &drawing() const { return m_drawing; }
    void setColourBy(GraphColour colourBy);
    void setSelected(Figure::IsSelected isSelected);
    /// Brings the first card that passes into view, and says whether there is one.
    bool reveal(const std::function<bool(const GraphScene::Card &)> &test);
    void fit();
    /// The whole graph if it stays legible; otherwise its start.
    void fitLegibly();
    /// Moves the graph so that a point of it lies under a pixel.
    void hold(QPointF point, QPointF pixel);
    QTransform transform() const;
    /// Empty while the whole graph is in view.
    QRectF minimap() const;

signals:
    void chosen(const layerscope::Refs &subjects);
    void cardToggled(size_t card);
    void frameClosed(size_t frame);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    QPointF toScene(QPointF pixel) const { return transform().inverted().map(pixel); }
    void zoom(double factor, QPointF about);
    void moveTo(QPointF centre);
    /// The card that the keys act on: the last one chosen here, else the first selected one.
    std::optional<size_t> currentCard() const;
    void walk(QPointF direction);
    QTransform minimapTransform() const;
    void paintMinimap(QPainter &painter) const;

    std::optional<GraphPainter> m_drawing;
    QString m_emptyText;
    Figure::IsSelected m_isSelected = Figure::nothingSelected;
    QPointF m_centre;
    QPointF m_grabbed;
    bool m_isOnMinimap = false;
    std::optional<size_t> m_current;
    double m_scale = 1;
};

} // namespace layerscope
