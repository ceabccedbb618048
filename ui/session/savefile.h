#pragma once

#include "core/runs/project.h"

#include <QString>

namespace layerscope {

/// Writes the file whole or not at all, and never over one of `inputs`. Throws FileError.
void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs);

/// The same for a project, and never over one of a later version.
void saveProject(const Project &project, const QString &file);

/// The files of all the runs that were found, which must not be written over.
Names filesOf(const Discovery &discovery);

} // namespace layerscope
