#pragma once

#include "ui/paint/figure.h"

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
    void picked(size_t index);
    void resized();

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void toggleSubtitle();
    void choose(const Figure::Hit &hit);

    FigurePtr m_figure;
    bool m_isSubtitleUnfolded = false;
    int m_subtitleBottom = 0;
    QString m_emptyText;
    /// Where the arrow keys are among the figure's stops.
    std::optional<size_t> m_stop;
    Figure::IsSelected m_isSelected = Figure::nothingSelected;
};

} // namespace layerscope
