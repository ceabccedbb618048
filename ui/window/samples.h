#pragma once

#include <QStringList>

#include <vector>

namespace layerscope {

struct Sample {
    QString title;
    QString description;
    QString folder;
};

/// The sample profiles that were built or installed with the program.
std::vector<Sample> installedSamples();

} // namespace layerscope
