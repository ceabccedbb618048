#pragma once

#include <QWidget>

namespace layerscope {

/// Covers its parent while files are dragged over it, and says what a drop would do.
class DropTarget : public QWidget
{
public:
    explicit DropTarget(QWidget *parent);
    void offer(const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;
};

} // namespace layerscope
