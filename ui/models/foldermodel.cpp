#include "ui/models/foldermodel.h"

#include "core/readers/discovery.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QAbstractFileIconProvider>
#include <QApplication>
#include <QFont>
#include <QStyle>

namespace layerscope {

namespace {

/// Qt's own provider opens every file to guess its type, and waits for ever on one that never gives a byte.
struct PlainIcons : QAbstractFileIconProvider {
    QIcon icon(IconType) const override { return m_folder; }
    QIcon icon(const QFileInfo &) const override { return m_folder; }
    QString type(const QFileInfo &) const override { return {}; }

private:
    QIcon m_folder = QApplication::style()->standardIcon(QStyle::SP_DirIcon);
};

} // namespace

FolderModel::FolderModel(QObject *parent) : QFileSystemModel(parent)
{
    static auto *const icons = new PlainIcons; // Never freed: the model's thread uses it to the last.
    setIconProvider(icons);
    setFilter(QDir::AllDirs | QDir::NoDotAndDotDot | QDir::Drives);
    // A folder that cannot be looked into stays unmarked. Opening it says why.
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
    if (role == Qt::DecorationRole && index.column() == 0)
        return m_icon;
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
    if (section == 1 && role == Qt::DisplayRole)
        return u"Profiles"_s;
    return QFileSystemModel::headerData(section, orientation, role);
}

} // namespace layerscope
