#pragma once

#include "ui/graph/graphpainter.h"

#include <QWidget>

namespace layerscope {

/// A graph that can be dragged, zoomed with the wheel or the keys, and clicked.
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
    QTransform transform() const;

signals:
    void chosen(const layerscope::Refs &subjects);
    void toggled(size_t vertex);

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
    void toggleSelected();

    std::optional<GraphPainter> m_drawing;
    QString m_emptyText;
    Figure::IsSelected m_isSelected = Figure::nothingSelected;
    QPointF m_centre;
    QPointF m_grabbed;
    double m_scale = 1;
};

} // namespace layerscope
