#pragma once

#include <QWidget>

class QDockWidget;
class QToolButton;

namespace layerscope {

/// A dock's slim title bar. Dragging it moves the dock, as with Qt's own.
class DockTitle : public QWidget
{
    Q_OBJECT

public:
    explicit DockTitle(QDockWidget *dock);
    void setMaximised(bool isMaximised);

signals:
    void maximiseToggled();

protected:
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    QToolButton *addButton(const char *icon, const QString &text);

    QToolButton *m_maximise;
};

} // namespace layerscope
