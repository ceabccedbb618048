#pragma once

#include <QAction>
#include <QWidget>

namespace layerscope {

/// Lists the keys of these actions, and those that the views handle themselves.
void showShortcutList(QWidget *window, const QList<QAction *> &actions);

} // namespace layerscope
