#pragma once

#include <QWidget>

class QLineEdit;
class QTreeView;

namespace layerscope {

class FolderModel;

/// Browses folders, and marks those that hold runs.
class FolderBrowser : public QWidget
{
    Q_OBJECT
public:
    FolderBrowser();

    void setFolder(const QString &path);

signals:
    void opened(const QString &folder);
    void compared(const QString &folder);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void showMenu(const QPoint &point);

    FolderModel *m_model;
    QLineEdit *m_path;
    QTreeView *m_view;
};

} // namespace layerscope
