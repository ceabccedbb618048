#pragma once

#include "core/runs/project.h"

#include <QString>

namespace layerscope {

/// As writeFile().
void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs);

/// The same for a project, and never over one of a later version.
void saveProject(const Project &project, const QString &file);

} // namespace layerscope
