#include "ui/widgets/folderbrowser.h"

#include "ui/models/foldermodel.h"
#include "ui/session/settings.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QMetaMethod>
#include <QToolBar>
#include <QTreeView>
#include <QVBoxLayout>

namespace layerscope {

FolderBrowser::FolderBrowser() : m_model(new FolderModel(this)), m_path(new QLineEdit), m_view(new QTreeView)
{
    auto *bar = new QToolBar;
    bar->addAction(lineIcon("up"), u"Up"_s, this, [this] { setFolder(QFileInfo(m_model->rootPath()).absolutePath()); });
    bar->addWidget(m_path);
    QAction *open = bar->addAction(u"Open"_s, this, [this] {
        if (m_view->selectionModel()->hasSelection())
            emit opened(m_model->filePath(m_view->currentIndex()));
        else
            emit opened(m_model->rootPath());
    });
    open->setToolTip(u"Open every run in the chosen folder and its subfolders"_s);
    m_path->setAccessibleName(u"Folder"_s);
    m_view->setAccessibleName(u"Folders; those that hold profiles are bold"_s);
    m_view->setObjectName(u"folders"_s);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    m_view->setModel(m_model);
    m_view->setUniformRowHeights(true);
    m_view->setExpandsOnDoubleClick(false);
    m_view->setHeaderHidden(true);
    m_view->hideColumn(2);
    m_view->hideColumn(3);
    m_view->header()->setStretchLastSection(false);
    m_view->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_view->header()->resizeSection(1, fontMetrics().horizontalAdvance(u"ONNX Runtime  "_s) + 12);
    setFocusProxy(m_view);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(m_view);

    connect(m_view, &QTreeView::customContextMenuRequested, this, &FolderBrowser::showMenu);
    connect(m_path, &QLineEdit::returnPressed, this, [this] { setFolder(m_path->text()); });
    connect(m_view, &QTreeView::activated, this, [this](const QModelIndex &index) {
        if (m_model->holdsRuns(index))
            emit opened(m_model->filePath(index));
        else
            setFolder(m_model->filePath(index));
    });
}

void FolderBrowser::setFolder(const QString &path)
{
    const QString folder = QFileInfo(path).isDir() ? QFileInfo(path).absoluteFilePath() : QDir::homePath();
    m_view->clearSelection();
    m_view->setRootIndex(m_model->setRootPath(folder));
    m_path->setText(QDir::toNativeSeparators(folder));
    Settings().setBrowserFolder(folder);
}

void FolderBrowser::showMenu(const QPoint &point)
{
    const QModelIndex index = m_view->indexAt(point);
    const QString folder = index.isValid() ? m_model->filePath(index) : m_model->rootPath();
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(u"Open"_s, this, [this, folder] { emit opened(folder); });
    // Only a browser beside an open run has something to compare with.
    menu->addAction(u"Compare With the Open Run"_s, this, [this, folder] { emit compared(folder); })
        ->setEnabled(isSignalConnected(QMetaMethod::fromSignal(&FolderBrowser::compared)));
    menu->popup(m_view->viewport()->mapToGlobal(point));
}

void FolderBrowser::showEvent(QShowEvent *)
{
    // Not before: a browser that is never shown should not touch the disk.
    if (m_path->text().isEmpty())
        setFolder(Settings().browserFolder());
}

} // namespace layerscope
