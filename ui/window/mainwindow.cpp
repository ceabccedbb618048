#include "ui/window/mainwindow.h"

#include "core/analysis/labels.h"
#include "core/support/containers.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/window/dockspace.h"
#include "ui/window/droptarget.h"
#include "ui/window/messagebar.h"
#include "ui/window/statusline.h"
#include "ui/window/verdictstrip.h"
#include "ui/window/welcomepage.h"

#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QToolButton>
#include <QVBoxLayout>

namespace layerscope {
namespace {

QStringList localPaths(const QMimeData &data)
{
    QStringList paths;
    for (const QUrl &url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

/// Their own names where a folder's would stand for several of them.
QStringList labelsOfRuns(const std::vector<RunSource> &runs)
{
    QStringList labels;
    QStringList names;
    for (const RunSource &run : runs) {
        labels << plain(labelOfRun(run.name, run.files.front().file.path()));
        names << plain(run.name);
    }
    return labels.removeDuplicates() > 0 ? names : labels;
}

QString startFolder()
{
    const QList<QStringList> recent = Settings().recentItems();
    return recent.isEmpty() ? QString() : QFileInfo(recent.front().front()).absolutePath();
}

} // namespace

MainWindow::MainWindow() : m_pages(new QStackedWidget), m_message(new MessageBar)
{
    auto *welcome = new WelcomePage;
    m_pages->addWidget(welcome);
    for (const auto &[workspace, key] : {std::pair(Workspace::Overview, u"overview"_s),
                                         {Workspace::Inspect, u"inspect"_s},
                                         {Workspace::Graph, u"graph"_s},
                                         {Workspace::Compare, u"compare"_s}})
        m_pages->addWidget(m_spaces.emplace_back(new DockSpace(m_session, workspace, key)));
    m_spaces[static_cast<size_t>(Workspace::Overview)]->setMenuWidget(createHeadline(m_session));
    m_pages->setContentsMargins(5, 4, 5, 2);
    auto *verdict = new VerdictStrip(m_session);
    auto *centre = new QWidget;
    auto *layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(verdict);
    layout->addWidget(m_message);
    layout->addWidget(m_pages, 1);
    setCentralWidget(centre);
    m_dropTarget = new DropTarget(centre);
    auto *status = new StatusLine(m_session);
    setStatusBar(status);
    buildMenus();
    // Text fields would otherwise take a dropped path as text.
    for (QWidget *child : findChildren<QWidget *>())
        child->setAcceptDrops(false);
    // Qt leaves a toolbar's buttons out of the Tab key's way, and the button that clears a text field without a name.
    for (QToolButton *button : findChildren<QToolButton *>()) {
        if (button->defaultAction() && !button->defaultAction()->text().isEmpty())
            button->setFocusPolicy(Qt::TabFocus);
        else if (button->parentWidget()->inherits("QLineEdit"))
            button->setAccessibleName(u"Clear"_s);
    }
    setAcceptDrops(true);

    Document *document = &m_session.document;
    connect(welcome, &WelcomePage::openRequested, this,
            [document](const QStringList &paths) { document->open(paths); });
    connect(welcome, &WelcomePage::fileDialogRequested, this, &MainWindow::openFiles);
    connect(welcome, &WelcomePage::folderDialogRequested, this, &MainWindow::openFolder);
    connect(verdict, &VerdictStrip::evidenceWanted, this, &MainWindow::showEvidence);
    connect(status, &StatusLine::diagnosticsWanted, this, [this] { raiseView(u"diagnostics"_s); });
    connect(document, &Document::changed, this, &MainWindow::showDocument);
    connect(document, &Document::filesChangedOnDisk, this, [this, document] {
        m_message->showMessage(
            u"This profile's files have changed on disk. The window still shows them as they were."_s, u"Reload"_s,
            [document] { document->reload(); });
    });
    connect(&m_session, &Session::failed, this, [this, document](const QString &message) {
        m_message->showMessage(message);
        m_beforeDrop = {};
        m_runChooser->setCurrentIndex(static_cast<int>(document->state().run));
    });

    connect(&m_session.comparer, &Comparer::started, this, [this] { showWorkspace(Workspace::Compare); });
    restoreSize();
    showDocument(true);
}

void MainWindow::restoreSize()
{
    if (!restoreGeometry(Settings().windowGeometry()))
        resize(1500, 940);
    // It may have been stored on a larger screen.
    const QRect room = screen()->availableGeometry();
    if (width() > room.width() || height() > room.height()) {
        resize(size().boundedTo(room.size()));
        move(room.topLeft());
    }
}

MainWindow::~MainWindow()
{
    // The widgets use the session, so they must go before it does.
    qDeleteAll(findChildren<QWidget *>(Qt::FindDirectChildrenOnly));
}

DockSpace *MainWindow::currentSpace() const
{
    return m_spaces[static_cast<size_t>(m_workspace)];
}

void MainWindow::showWorkspace(Workspace workspace)
{
    m_workspace = workspace;
    m_workspaceActions[static_cast<int>(workspace)]->setChecked(true);
    m_pages->setCurrentIndex(m_session.document.isOpen() ? m_pages->indexOf(currentSpace()) : 0);
}

void MainWindow::raiseView(const QString &id)
{
    for (const ViewKind &kind : allViews()) {
        if (kind.id == id)
            showWorkspace(kind.workspace);
    }
    // After the workspace has restored its layout, if this is its first showing.
    QMetaObject::invokeMethod(this, [this, id] { currentSpace()->raiseView(id); }, Qt::QueuedConnection);
}

void MainWindow::showEvidence(const QString &id)
{
    const std::vector<ViewKind> views = allViews();
    const auto view = std::ranges::find(views, id, &ViewKind::id);
    const bool isFilled = view != views.end() && (!view->applies || view->applies(m_session));
    raiseView(isFilled ? id : u"findings"_s);
}

void MainWindow::showDocument(bool isNewRun)
{
    if (!isNewRun)
        return;
    const Document &document = m_session.document;
    for (QAction *action : std::as_const(m_needRun))
        action->setEnabled(document.isOpen());
    m_message->dismiss();
    m_runChooser->clear();
    setWindowTitle(u"Layerscope"_s);
    if (document.isOpen()) {
        // Qt takes "[*]" in a title for the place of the mark for unsaved changes, unless it is doubled.
        setWindowTitle(plain(labelOfRun(document.profile().info)).replace(u"[*]"_s, u"[*][*]"_s) + u" – Layerscope"_s);
        if (!document.state().paths.contains(u"-"_s))
            Settings().addRecentItem(document.state().paths);
        m_runChooser->addItems(labelsOfRuns(document.state().discovery->runs));
        m_runChooser->setCurrentIndex(static_cast<int>(document.state().run));
    }
    offerToCompare(m_beforeDrop);
    m_beforeDrop = {};
    m_runChooser->actions().front()->setVisible(m_runChooser->count() > 1);
    showWorkspace(m_workspace);
}

void MainWindow::offerToCompare(const Document::State &earlier)
{
    const Document &document = m_session.document;
    // A dropped companion has joined the run, which then still has its first file.
    if (!earlier.analysis || !document.isOpen() ||
        hasElement(document.profile().info.files, earlier.analysis->profile().info.files.front()))
        return;
    m_message->showMessage(
        u"This took the place of “%1”."_s.arg(plainShort(labelOfRun(earlier.analysis->profile().info))),
        u"Compare the Two"_s, [this, earlier] { m_session.comparer.compareWithEarlier(earlier); });
}

QStringList MainWindow::askForFiles(const QString &title)
{
    return QFileDialog::getOpenFileNames(this, title, startFolder());
}

QStringList MainWindow::askForFolder(const QString &title)
{
    const QString folder = QFileDialog::getExistingDirectory(this, title, startFolder());
    return folder.isEmpty() ? QStringList() : QStringList(folder);
}

void MainWindow::openFiles()
{
    if (const QStringList files = askForFiles(u"Open Profile Files"_s); !files.isEmpty())
        m_session.document.open(files);
}

void MainWindow::openFolder()
{
    if (const QStringList folder = askForFolder(u"Open Profile Folder"_s); !folder.isEmpty())
        m_session.document.open(folder);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    // Always as a copy: a file manager would delete what it thinks was moved.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!localPaths(*event->mimeData()).isEmpty());
    if (event->isAccepted())
        m_dropTarget->offer(m_session.document.isOpen() ? u"Drop to open, or to add a companion file to this run"_s
                                                        : u"Drop to open"_s);
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent *)
{
    m_dropTarget->hide();
}

void MainWindow::dropEvent(QDropEvent *event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_dropTarget->hide();
    m_beforeDrop = m_session.document.state();
    m_session.document.openOrJoin(localPaths(*event->mimeData()));
}

void MainWindow::closeEvent(QCloseEvent *)
{
    m_session.document.cancel();
    finishExports(m_session);
    Settings().setWindowGeometry(saveGeometry());
    for (DockSpace *space : m_spaces)
        space->saveLayout();
}

} // namespace layerscope
