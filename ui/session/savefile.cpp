#include "ui/session/savefile.h"

#include "core/io/outputfile.h"
#include "core/runs/projectfile.h"
#include "core/support/errors.h"
#include "ui/style/text.h"

namespace layerscope {

void saveFile(const QString &file, const QByteArray &bytes, const Names &inputs)
{
    writeFile(toPath(file), {bytes.data(), static_cast<size_t>(bytes.size())}, inputs);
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

} // namespace layerscope
