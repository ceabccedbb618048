#include "ui/window/samples.h"

#include "ui/style/text.h"

#include <QCoreApplication>
#include <QDir>

namespace layerscope {

std::vector<Sample> installedSamples()
{
    const QDir root(QCoreApplication::applicationDirPath() + u"/../share/layerscope/samples"_s);
    QFile index(root.filePath(u"index.tsv"_s));
    if (!index.open(QIODevice::ReadOnly))
        return {};
    std::vector<Sample> samples;
    for (const QString &line : QString::fromUtf8(index.readAll()).split(u'\n')) {
        const QStringList fields = line.split(u'\t');
        if (fields.size() == 3)
            samples.push_back(
                {.title = fields[1], .description = fields[2], .folder = QDir::cleanPath(root.filePath(fields[0]))});
    }
    return samples;
}

} // namespace layerscope
