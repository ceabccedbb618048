#include "ui/export/savefile.h"

#include "core/support/errors.h"
#include "ui/style/text.h"

#include <QDir>
#include <QFileInfo>
#include <QIODevice>
#include <QSaveFile>

#include <cerrno>
#include <set>
#include <system_error>

namespace layerscope {

void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs)
{
    const QFileInfo target(file);
    for (const std::string &input : inputs) {
        if (target.exists() && target.canonicalFilePath() == QFileInfo(fromPath(input)).canonicalFilePath())
            throw FileError(toPath(file), "is one of the profile's own files, which are never written to.");
    }
    if (target.isDir())
        throw FileError(toPath(file), "cannot be written: it is a folder");
    if (target.exists() && !target.isFile())
        throw FileError(toPath(file), "cannot be written: it is not a regular file");
    QSaveFile out(file);
    errno = 0;
    // Unbuffered, because Qt's commit() does not report a failed flush.
    if (out.open(QIODevice::WriteOnly | QIODevice::Unbuffered) && out.write(bytes) == bytes.size() && out.commit())
        return;
    // Qt's own text is often "Unknown error".
    const std::string cause = errno ? std::generic_category().message(errno) : out.errorString().toStdString();
    if (!target.dir().exists())
        throw FileError(toPath(file), "cannot be written: its folder does not exist");
    throw FileError(toPath(file), "cannot be written: " + cause);
}

Names filesOf(const Discovery &discovery)
{
    Names files;
    std::set<const SharedFiles *> listed = {nullptr};
    for (const RunSource &run : discovery.runs) {
        const bool hasNewShared = listed.insert(run.shared.get()).second;
        for (const RunFile &entry : hasNewShared ? run.withSharedFiles() : run.files)
            files.push_back(entry.file.pathOnDisk());
    }
    return files;
}

} // namespace layerscope
