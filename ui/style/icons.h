#pragma once

#include <QIcon>

namespace layerscope {

/// One of resources/icons/lines, by its file's name. It is drawn in the colour of the current theme's text.
QIcon lineIcon(const char *name);

} // namespace layerscope
