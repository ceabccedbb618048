#include "ui/session/savefile.h"

#include "core/runs/projectfile.h"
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

void saveProject(const Project &project, const QString &file)
{
    if (isOfLaterVersion(toPath(file)))
        throw FileError(toPath(file),
                        "is a project from a later Layerscope, so it is not written over. Choose another name.");
    Names inputs;
    for (const Entry &entry : project.entries) {
        inputs.push_back(entry.location.file);
        appendAll(inputs, entry.location.paths);
    }
    saveFile(file, QByteArray::fromStdString(projectText(project, toPath(file))), inputs);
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
