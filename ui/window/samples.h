#pragma once

#include <QStringList>

namespace layerscope {

struct Sample {
    QString title;
    QString description;
    QString folder;
};

/// The sample profiles that were built or installed with the program.
std::vector<Sample> installedSamples();

/// What was opened lately, the newest first. Each entry is the paths that were opened together.
QList<QStringList> recentItems();
void rememberRecent(const QStringList &paths);
void forgetRecent();
QString recentLabel(const QStringList &paths);

} // namespace layerscope
