#include "ui/window/samples.h"

#include "ui/text.h"

#include <QCoreApplication>
#include <QDir>
#include <QSettings>

namespace layerscope {

std::vector<Sample> installedSamples()
{
    const QDir root(QCoreApplication::applicationDirPath() + u"/../share/layerscope/samples"_s);
    QFile index(root.filePath(u"index.tsv"_s));
    std::vector<Sample> samples;
    for (const QString &line :
         index.open(QIODevice::ReadOnly) ? QString::fromUtf8(index.readAll()).split(u'\n') : QStringList()) {
        if (const QStringList fields = line.split(u'\t'); fields.size() == 3)
            samples.push_back({fields[1], fields[2], QDir::cleanPath(root.filePath(fields[0]))});
    }
    return samples;
}

QList<QStringList> recentItems()
{
    QList<QStringList> items;
    for (const QVariant &entry : QSettings().value(u"recent"_s).toList()) {
        if (!entry.toStringList().isEmpty())
            items << entry.toStringList();
    }
    return items;
}

void rememberRecent(const QStringList &paths)
{
    constexpr int remembered = 10;
    QStringList absolute;
    for (const QString &path : paths)
        absolute << QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    QVariantList entries = {QVariant(absolute)};
    for (const QStringList &item : recentItems()) {
        if (item != absolute && entries.size() < remembered)
            entries.append(QVariant(item));
    }
    QSettings().setValue(u"recent"_s, entries);
}

void forgetRecent()
{
    QSettings().remove(u"recent"_s);
}

QString recentLabel(const QStringList &paths)
{
    const QString label = plain(paths.front().section(u'/', -2).toStdString());
    return paths.size() > 1 ? label + u" and %1 more"_s.arg(paths.size() - 1) : label;
}

} // namespace layerscope
