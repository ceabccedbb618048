#pragma once

#include "ui/session/job.h"
#include "ui/style/icons.h"

#include <QFileSystemModel>
#include <QHash>

namespace layerscope {

/// The folders of the disk. Column 1 names the formats of the runs in a folder; only folders on screen are looked into.
class FolderModel : public QFileSystemModel
{
    Q_OBJECT
public:
    explicit FolderModel(QObject *parent = nullptr);

    bool holdsRuns(const QModelIndex &index) const;

    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString formatsOf(const QModelIndex &index) const;
    void lookAtNext();

    mutable QHash<QString, QString> m_formats;
    mutable QStringList m_waiting;
    QIcon m_icon = lineIcon("folder");
    Job m_job;
};

} // namespace layerscope
