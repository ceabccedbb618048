#include "ui/models/foldermodel.h"

#include "core/readers/discovery.h"
#include "ui/text.h"
#include "ui/theme.h"

#include <QFont>

namespace layerscope {

FolderModel::FolderModel(QObject *parent) : QFileSystemModel(parent)
{
    setFilter(QDir::AllDirs | QDir::NoDotAndDotDot | QDir::Drives);
    m_job.onFailure = [this](const QString &) { lookAtNext(); };
}

bool FolderModel::holdsRuns(const QModelIndex &index) const
{
    return !formatsOf(index).isEmpty();
}

QString FolderModel::formatsOf(const QModelIndex &index) const
{
    const QString path = filePath(index);
    if (!m_formats.contains(path)) {
        m_waiting << path;
        QMetaObject::invokeMethod(const_cast<FolderModel *>(this), &FolderModel::lookAtNext, Qt::QueuedConnection);
    }
    return m_formats[path];
}

void FolderModel::lookAtNext()
{
    if (m_job.isRunning() || m_waiting.isEmpty())
        return;
    const QString path = m_waiting.takeFirst();
    m_job.start([path](const Task &task) { return join(formatsInFolder(toPath(path), task), ", "); },
                [this, path](const std::string &formats) {
                    m_formats[path] = plain(formats);
                    if (!formats.empty() && index(path).isValid())
                        emit dataChanged(index(path), index(path, 1));
                    lookAtNext();
                });
}

QVariant FolderModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::FontRole && index.column() == 0 && holdsRuns(index)) {
        QFont font;
        font.setBold(true);
        return font;
    }
    if (index.column() == 1 && role == Qt::DisplayRole)
        return formatsOf(index);
    if (index.column() == 1 && role == Qt::ForegroundRole)
        return Theme::current().accent;
    return QFileSystemModel::data(index, role);
}

QVariant FolderModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return section == 1 && role == Qt::DisplayRole ? u"Profiles"_s
                                                   : QFileSystemModel::headerData(section, orientation, role);
}

} // namespace layerscope
