#pragma once

#include "ui/fusion/fusionpainter.h"

#include <QAbstractScrollArea>

namespace layerscope {

/// A fusion map whose cards can be clicked, or walked with the arrow keys.
class FusionCanvas : public QAbstractScrollArea
{
    Q_OBJECT
public:
    FusionCanvas();

    void setMap(FusionMap map, std::shared_ptr<const Colours> colours);
    /// Outlines the cards that these have on the present map, and scrolls to the first.
    void setChosen(Refs refs);
    const FusionPainter &drawing() const { return m_drawing; }
    QSize minimumSizeHint() const override { return {160, 80}; }

signals:
    void chosen(layerscope::Ref subject);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    void layOut();
    void focusOn(FusionPainter::Place place);
    bool isChosen(const FusionMap::Card &card) const;

    FusionPainter m_drawing;
    Refs m_chosen;
    std::optional<FusionPainter::Place> m_focus;
};

} // namespace layerscope
