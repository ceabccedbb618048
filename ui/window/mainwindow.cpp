#include "ui/window/mainwindow.h"

#include "core/readers/digesthead.h"
#include "core/runs/projectfile.h"
#include "core/support/containers.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/views/ranks/jobview.h"
#include "ui/window/dockspace.h"
#include "ui/window/droptarget.h"
#include "ui/window/messagebar.h"
#include "ui/window/statusline.h"
#include "ui/window/verdictstrip.h"
#include "ui/window/welcomepage.h"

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

/// Settings and projects name the workspaces by these, in the order of Workspace.
constexpr std::array<std::string_view, 6> workspaceKeys = {"overview", "inspect", "graph", "compare", "ranks", "query"};

bool holdsProject(const QStringList &paths)
{
    return std::ranges::any_of(toPaths(paths), isNamedAsProject);
}

QString startFolder()
{
    const QList<QStringList> recent = Settings().recentItems();
    return recent.isEmpty() ? QString() : QFileInfo(recent.front().front()).absolutePath();
}

} // namespace

MainWindow::MainWindow() : m_pages(new QStackedWidget), m_message(new MessageBar)
{
    auto *welcome = new WelcomePage(m_session);
    m_pages->addWidget(welcome);
    for (size_t i = 0; i < workspaceKeys.size(); ++i)
        m_pages->addWidget(
            m_spaces.emplace_back(new DockSpace(m_session, static_cast<Workspace>(i), plain(workspaceKeys[i]))));
    m_spaces[static_cast<size_t>(Workspace::Overview)]->setMenuWidget(createHeadline(m_session));
    m_spaces[static_cast<size_t>(Workspace::Compare)]->setMenuWidget(createStandings(m_session));
    m_spaces[static_cast<size_t>(Workspace::Ranks)]->setMenuWidget(createJobHeadline(m_session));
    // After the views, which must have heard of a run before it gives them their filters.
    m_projects = std::make_unique<ProjectKeeper>(
        m_session, *this,
        ProjectKeeper::WindowView{.save = [this](ProjectView &view) { saveView(view); },
                                  .restore = [this](const ProjectView &view) { restoreView(view); }});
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
    connect(welcome, &WelcomePage::openRequested, this, &MainWindow::open);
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
    connect(&m_session, &Session::failed, this, [this](const QString &message) {
        m_message->showMessage(message);
        m_beforeDrop = {};
    });
    connect(m_projects.get(), &ProjectKeeper::changed, this, &MainWindow::showTitle);
    connect(&m_session.comparer, &Comparer::started, this, [this] { showWorkspace(Workspace::Compare); });
    restoreSize();
    showDocument(true);
}

void MainWindow::restoreSize()
{
    if (!restoreGeometry(Settings().windowGeometry()))
        resize(1500, 940);
    // It may have been stored on a larger screen.
    constexpr int titleBar = 32; // Its true height is not known until the window is shown.
    const QRect room = screen()->availableGeometry().adjusted(0, 0, 0, -titleBar);
    if (width() > room.width() || height() > room.height()) {
        resize(size().boundedTo(room.size()));
        move(room.topLeft());
    }
}

MainWindow::~MainWindow()
{
    m_projects.reset();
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

void MainWindow::enterWorkspace(Workspace workspace)
{
    showWorkspace(workspace);
    const auto focusEditor = [this] {
        for (View *view : currentSpace()->visibleViews()) {
            if (view->objectName() == u"query"_s)
                view->setFocus();
        }
    };
    // After the workspace has restored its layout, if this is its first showing.
    QMetaObject::invokeMethod(this, focusEditor, Qt::QueuedConnection);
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
    offerWorkspaces();
    if (document.isOpen() || m_session.runs.project().entries.empty())
        m_message->dismiss();
    if (document.isOpen() && (!document.state().entry || document.state().isJoined) &&
        !document.state().paths.contains(u"-"_s))
        Settings().addRecentItem(document.state().paths);
    offerToCompare();
    m_beforeDrop = {};
    showTitle();
    showWorkspace(m_workspace);
}

void MainWindow::offerWorkspaces()
{
    const bool isOfDigest = m_session.document.isOpen() && isDigest(m_session.document.profile());
    const auto actionOf = [this](Workspace workspace) { return m_workspaceActions[static_cast<int>(workspace)]; };
    // A digest has no events, and only a rank of a job has anything to show in Ranks.
    for (const Workspace workspace : {Workspace::Overview, Workspace::Inspect, Workspace::Graph, Workspace::Compare})
        actionOf(workspace)->setVisible(!isOfDigest);
    actionOf(Workspace::Ranks)->setVisible(hasRank(m_session));
    if (!m_session.document.isOpen() || actionOf(m_workspace)->isVisible())
        return;
    if (isOfDigest)
        m_workspace = hasRank(m_session) ? Workspace::Ranks : Workspace::Query;
    else
        m_workspace = Workspace::Inspect;
}

void MainWindow::showTitle()
{
    Names parts = {m_session.label(), QFileInfo(m_projects->file()).completeBaseName().toStdString(), "Layerscope"};
    if (!parts[1].empty() && m_projects->isModified())
        parts[1] += " *";
    // Qt takes "[*]" in a title for the place of its own mark for unsaved changes, unless it is doubled.
    setWindowTitle(plain(joinNonEmpty(parts, " – ")).replace(u"[*]"_s, u"[*][*]"_s));
}

void MainWindow::offerToCompare()
{
    const RunList &runs = m_session.runs;
    // A dropped companion has joined the run, which is then the same.
    if (!runs.shown() || runs.shown() == m_beforeDrop || isDigest(m_session.document.profile()))
        return;
    std::vector<EntryId> ids = runs.addedLast();
    QString text = u"%1 were added to the Runs list."_s.arg(plain(counted(ids.size(), "run")));
    if (ids.size() < 2 && m_beforeDrop) {
        ids = {m_beforeDrop, runs.shown()};
        text = u"“%1” stays in the Runs list."_s.arg(plainShort(runs.labelOf(m_beforeDrop)));
        // One more run of a series belongs beside the others.
        if (std::vector<EntryId> series = runs.project().compared(); hasElement(series, m_beforeDrop)) {
            appendUnique(series, runs.shown());
            ids = series;
        }
    }
    if (ids.size() > 1)
        m_message->showMessage(text, ids.size() == 2 ? u"Compare the Two"_s : u"Compare the %1"_s.arg(ids.size()),
                               [this, ids] { m_session.comparer.compareOnly(ids); });
}

void MainWindow::saveView(ProjectView &view) const
{
    view.workspace = workspaceKeys[static_cast<size_t>(m_workspace)];
    view.docks = currentSpace()->frontDocks();
    for (const View *dock : findChildren<View *>()) {
        if (Fields controls = dock->savedControls(); !controls.empty())
            view.controls[dock->objectName().toStdString()] = std::move(controls);
    }
}

void MainWindow::restoreView(const ProjectView &view)
{
    for (View *dock : findChildren<View *>())
        dock->restoreControls(lookUp(view.controls, dock->objectName().toStdString()).value_or(Fields()));
    if (const auto *key = std::ranges::find(workspaceKeys, view.workspace); key != workspaceKeys.end())
        showWorkspace(static_cast<Workspace>(key - workspaceKeys.begin()));
    // After the workspace has restored its layout, if this is its first showing.
    QMetaObject::invokeMethod(
        this, [this, ids = view.docks] { currentSpace()->setFrontDocks(ids); }, Qt::QueuedConnection);
}

void MainWindow::open(const QStringList &paths)
{
    if (!holdsProject(paths))
        m_session.document.open(paths);
    else if (paths.size() == 1)
        m_projects->open(paths.front());
    else
        emit m_session.failed(u"A project is opened by itself, not together with other files."_s);
}

void MainWindow::openProject()
{
    const QList<QStringList> recent = Settings().recentItems(Settings::Recent::Projects);
    const QString file =
        QFileDialog::getOpenFileName(this, u"Open Project"_s, recent.isEmpty() ? startFolder() : recent.front().front(),
                                     u"Layerscope project (*%1)"_s.arg(plain(projectSuffix)));
    if (!file.isEmpty())
        m_projects->open(file);
}

bool MainWindow::addsDropsToComparison() const
{
    return m_workspace == Workspace::Compare && m_session.document.isOpen();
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
        open(files);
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
    if (!event->isAccepted())
        return;
    if (!m_session.document.isOpen() || holdsProject(localPaths(*event->mimeData())))
        m_dropTarget->offer(u"Drop to open"_s);
    else if (addsDropsToComparison())
        m_dropTarget->offer(u"Drop to add to the comparison"_s);
    else
        m_dropTarget->offer(u"Drop to add a run, or a companion file to this run"_s);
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
    const QStringList paths = localPaths(*event->mimeData());
    if (holdsProject(paths)) {
        // It may ask a question, and the drag must end first.
        QMetaObject::invokeMethod(this, [this, paths] { open(paths); }, Qt::QueuedConnection);
    } else if (addsDropsToComparison()) {
        m_session.comparer.add(paths);
    } else {
        m_beforeDrop = m_session.runs.shown();
        m_session.document.openOrJoin(paths);
    }
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_projects->finish())
        return event->ignore();
    m_session.document.cancel();
    finishExports(m_session);
    Settings().setWindowGeometry(saveGeometry());
    for (DockSpace *space : m_spaces)
        space->saveLayout();
}

} // namespace layerscope
