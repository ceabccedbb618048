#pragma once

#include "core/present/costsplit.h"

#include <QWidget>

namespace layerscope {

/// A run's costliest parts as one stacked bar, with their names and shares below it.
class SplitBar : public QWidget
{
    Q_OBJECT

public:
    SplitBar();

    void setSplit(CostSplit split);
    const CostSplit &split() const { return m_split; }
    /// Its piece of the bar.
    QRectF barOf(size_t part) const;

signals:
    void chosen(const layerscope::Refs &subjects);
    void evidenceWanted(bool isOfBlocks);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QRectF wholeBar() const;
    QString labelOf(size_t part) const;
    /// For as many parts as fit into two lines.
    std::vector<QRect> labelBoxes() const;
    std::optional<size_t> partAt(QPoint point) const;

    CostSplit m_split;
    /// Where the arrow keys are.
    std::optional<size_t> m_current;
};

} // namespace layerscope
