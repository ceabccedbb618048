#pragma once

#include "ui/charts/figure.h"

#include <QWidget>

namespace layerscope {

/// Shows a figure with its subtitle and legend, tooltips, and the selection.
class FigureWidget : public QWidget
{
    Q_OBJECT
public:
    FigureWidget();

    /// Without a figure it shows `emptyText`.
    void setFigure(FigurePtr figure, const QString &emptyText = {});
    const FigurePtr &figure() const { return m_figure; }
    void setSelected(Figure::IsSelected isSelected);
    QSize minimumSizeHint() const override { return {200, 120}; }

signals:
    void chosen(const layerscope::Refs &subjects);
    void resized();

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    FigurePtr m_figure;
    QString m_emptyText;
    Figure::IsSelected m_isSelected = [](const Refs &) { return false; };
};

} // namespace layerscope
