#include "ui/export/savefile.h"

#include "core/support/errors.h"
#include "ui/style/text.h"
#include <QDir>

#include <QFileInfo>
#include <QIODevice>
#include <QSaveFile>

namespace layerscope {

void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs)
{
    const QFileInfo target(file);
    for (const std::string &input : inputs) {
        if (target.exists() && target.canonicalFilePath() == QFileInfo(fromPath(input)).canonicalFilePath())
            throw FileError(toPath(file), "is one of the profile's own files, which are never written to.");
    }
    QSaveFile out(file);
    if (out.open(QIODevice::WriteOnly) && out.write(bytes) == bytes.size() && out.commit())
        return;
    if (!target.dir().exists())
        throw FileError(toPath(file), "cannot be written: its folder does not exist");
    throw FileError(toPath(file), "cannot be written: " + out.errorString().toStdString());
}

Names filesOf(const Discovery &discovery)
{
    Names files;
    for (const RunSource &run : discovery.runs) {
        for (const RunFile &entry : run.files)
            files.push_back(entry.file.pathOnDisk());
    }
    return files;
}

} // namespace layerscope
