#pragma once

#include "core/readers/discovery.h"

#include <QString>

namespace layerscope {

/// Writes the file whole or not at all, and never over one of `inputs`. Throws FileError.
void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs);

/// The files of all the runs that were found, which must not be written over.
Names filesOf(const Discovery &discovery);

} // namespace layerscope
