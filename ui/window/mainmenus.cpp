#include "core/present/charts/chartspec.h"
#include "ui/export/chartpictures.h"
#include "ui/session/settings.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/runs/notedialog.h"
#include "ui/views/runs/runspanel.h"
#include "ui/window/devicedialog.h"
#include "ui/window/dockspace.h"
#include "ui/window/mainwindow.h"
#include "ui/window/runchooser.h"
#include "ui/window/samples.h"
#include "ui/window/scopecontrols.h"
#include "ui/window/searchbox.h"
#include "ui/window/shortcutlist.h"

#include <QActionGroup>
#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace layerscope {
namespace {

/// Asks first, if files of those names are there.
bool mayWriteChartsInto(const QDir &folder, QWidget *parent)
{
    const auto isThere = [&](const ChartSpec &chart) {
        return folder.exists(plain(chart.name) + u".png"_s) || folder.exists(plain(chart.name) + u".svg"_s);
    };
    const QString compared = plain(comparisonPrefix);
    const bool holdsComparison = !folder.entryList({compared + u"*.png"_s, compared + u"*.svg"_s}).isEmpty();
    return (!holdsComparison && std::ranges::none_of(allCharts(), isThere)) ||
           QMessageBox::question(parent, u"Export All Charts"_s, u"The folder already holds charts. Replace them?"_s,
                                 QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes;
}

void fillThemeMenu(QMenu &menu)
{
    for (const auto &[choice, name] : {std::pair(ThemeChoice::System, u"System"_s),
                                       {ThemeChoice::Light, u"Light"_s},
                                       {ThemeChoice::Dark, u"Dark"_s}}) {
        QAction *action = menu.addAction(name, [theme = choice] {
            Settings().setTheme(theme);
            applyTheme(theme);
        });
        action->setCheckable(true);
        action->setChecked(choice == Settings().theme());
    }
}

/// Goes to the dock after the one that has the focus, and from the last to the first.
void focusNextDock(DockSpace &space)
{
    const std::vector<View *> views = space.visibleViews();
    if (views.empty())
        return;
    size_t next = 0;
    for (size_t i = 0; i + 1 < views.size(); ++i) {
        if (views[i]->isAncestorOf(QApplication::focusWidget()))
            next = i + 1;
    }
    space.raiseView(views[next]->objectName());
}

/// A menu that is filled anew each time it opens.
QMenu *addLiveMenu(QMenu *parent, const QString &title, const std::function<void(QMenu &)> &fill)
{
    QMenu *menu = parent->addMenu(title);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(*menu);
    });
    return menu;
}

} // namespace

void MainWindow::buildMenus()
{
    m_search = new SearchBox(m_session);
    buildFileMenu();
    QMenu *select = menuBar()->addMenu(u"&Select"_s);
    m_needRun << select->addAction(u"&Find…"_s, QKeySequence::Find, this, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    select->addActions(
        {&m_session.back, &m_session.forward, &m_session.copyName, &m_session.clearSelection, &m_session.clearRange});
    select->addSeparator();
    select->addActions({&m_session.editNote, &m_session.groupAsBlock, &m_session.removeGroups});
    connect(&m_session.editNote, &QAction::triggered, this,
            [this] { showNoteDialog(m_session, this, m_session.runs.shown(), m_session.noteOnSelection()); });
    connect(&m_session.groupAsBlock, &QAction::triggered, this, &MainWindow::askForBlockName);
    buildViewMenu();
    QMenu *help = menuBar()->addMenu(u"&Help"_s);
    help->addAction(u"&Keyboard Shortcuts"_s, Qt::Key_F1, this, &MainWindow::showShortcuts);
    help->addAction(u"&About Layerscope"_s, this, [this] {
        QMessageBox::about(
            this, u"About Layerscope"_s,
            u"<b>Layerscope %1</b><p>A viewer for neural-network profiles.</p><p>Built with Qt %2. Qt Charts is licensed under the GPL, version 3.</p>"_s
                .arg(QApplication::applicationVersion(), QString::fromLatin1(qVersion())));
    });
    buildToolBar();
}

void MainWindow::buildFileMenu()
{
    Document *document = &m_session.document;
    QMenu *file = menuBar()->addMenu(u"&File"_s);
    file->addAction(u"&Open Files…"_s, QKeySequence::Open, this, &MainWindow::openFiles);
    file->addAction(u"Open &Folder…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &MainWindow::openFolder);
    addLiveMenu(file, u"Open &Recent"_s, [this](QMenu &menu) {
        for (const Settings::Recent list : {Settings::Recent::Projects, Settings::Recent::Profiles}) {
            for (const QStringList &paths : Settings().recentItems(list))
                menu.addAction(menuText(recentLabel(paths)), this, [this, paths] { open(paths); });
            if (!menu.isEmpty())
                menu.addSeparator();
        }
        const bool isEmpty = menu.isEmpty();
        menu.addAction(u"Clear"_s, [] { Settings().clearRecentItems(); })->setEnabled(!isEmpty);
    });
    addLiveMenu(file, u"Open &Sample"_s, [document](QMenu &menu) {
        for (const Sample &sample : installedSamples())
            menu.addAction(menuText(sample.title), document, [document, sample] { document->open({sample.folder}); });
    });
    m_needRun << file->addAction(u"Re&load"_s, Qt::Key_F5, document, &Document::reload);
    m_needRun << file->addAction(u"&Close Run"_s, Qt::CTRL | Qt::Key_W, this,
                                 [this] { removeRun(m_session, this, m_session.runs.shown()); });
    file->addSeparator();
    addProjectActions(*file);
    file->addSeparator();
    addCompareActions(*file);
    file->addSeparator();
    m_exportMenu = addLiveMenu(file, u"&Export"_s, [this](QMenu &) { fillExportMenu(); });
    m_needRun << m_exportMenu->menuAction();
    file->addSeparator();
    file->addAction(u"&Quit"_s, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addProjectActions(QMenu &menu)
{
    menu.addAction(u"&New Project"_s, QKeySequence::New, m_projects.get(), &ProjectKeeper::startAnew);
    menu.addAction(u"Open &Project…"_s, this, &MainWindow::openProject);
    const QList<QAction *> saves = {
        menu.addAction(u"Sa&ve Project"_s, QKeySequence::Save, m_projects.get(), &ProjectKeeper::save),
        menu.addAction(u"Save Project &As…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_S, m_projects.get(),
                       &ProjectKeeper::saveAs)};
    const auto enable = [this, saves] {
        for (QAction *action : saves)
            action->setEnabled(!m_session.runs.project().entries.empty());
    };
    connect(&m_session.runs, &RunList::changed, this, enable);
    enable();
}

void MainWindow::fillExportMenu()
{
    m_exportMenu->addAction(u"&HTML Report…"_s, this, [this] { exportHtmlReport(m_session, this); });
    m_exportMenu->addAction(u"&All Charts…"_s, this, [this] {
        const QStringList folder = askForFolder(u"Export All Charts Into"_s);
        if (!folder.isEmpty() && mayWriteChartsInto(folder.front(), this) && m_session.document.isOpen())
            exportAllCharts(m_session, folder.front());
    });
    m_exportMenu->addSeparator();
    std::vector<View *> views = currentSpace()->visibleViews();
    std::erase_if(views, [](const View *view) { return !view->hasPicture(); });
    for (View *view : views)
        m_exportMenu->addAction(menuText(view->windowTitle()) + u"…"_s, view, &View::savePicture);
    m_exportMenu->addSeparator();
    for (View *view : views)
        m_exportMenu->addAction(u"Copy "_s + menuText(view->windowTitle()), view, &View::copyPicture);
}

void MainWindow::addCompareActions(QMenu &menu)
{
    const auto compareWith = [this](const QStringList &paths) {
        if (!paths.isEmpty())
            m_session.comparer.compareWith(paths);
    };
    connect(&m_session.compareWithFolder, &QAction::triggered, this,
            [this, compareWith] { compareWith(askForFolder(u"Compare With Folder"_s)); });
    connect(&m_session.compareWithFiles, &QAction::triggered, this,
            [this, compareWith] { compareWith(askForFiles(u"Compare With Files"_s)); });
    menu.addActions({&m_session.compareWithFolder, &m_session.compareWithFiles, &m_session.swapSides});
    m_needRun << &m_session.compareWithFolder << &m_session.compareWithFiles;
}

void MainWindow::askForBlockName()
{
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Group as Block"_s);
    dialog->setLabelText(u"Name of the block:"_s);
    dialog->setTextValue(u"block %1"_s.arg(m_session.document.scope().groups.size() + 1));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString &name) {
        if (!name.trimmed().isEmpty())
            m_session.groupSelection(name.trimmed().toStdString());
    });
    dialog->open();
}

void MainWindow::buildViewMenu()
{
    QMenu *view = menuBar()->addMenu(u"&View"_s);
    auto *workspaces = new QActionGroup(this);
    for (const QString &title : {u"&Overview"_s, u"&Inspect"_s, u"&Graph"_s, u"&Compare"_s, u"Ran&ks"_s, u"&Query"_s}) {
        const auto index = static_cast<int>(m_workspaceActions.size());
        QAction *action = view->addAction(title, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index), this,
                                          [this, index] { enterWorkspace(static_cast<Workspace>(index)); });
        action->setCheckable(true);
        m_workspaceActions << workspaces->addAction(action);
    }
    m_needRun << m_workspaceActions;
    view->addSeparator();
    view->addAction(&m_session.chooseDevice);
    connect(&m_session.chooseDevice, &QAction::triggered, this, [this] { showDeviceDialog(m_session, this); });
    view->addSeparator();
    m_needRun << addLiveMenu(view, u"&Docks"_s, [this](QMenu &menu) {
                     currentSpace()->addToggleActions(menu);
                 })->menuAction();
    m_needRun << view->addAction(u"&Next Dock"_s, Qt::Key_F6, this, [this] { focusNextDock(*currentSpace()); });
    m_needRun << view->addAction(u"&Maximise or Restore Dock"_s, Qt::Key_F11, this,
                                 [this] { currentSpace()->toggleMaximised(currentSpace()->currentDock()); });
    m_needRun << view->addAction(u"&Float or Dock"_s, this, [this] {
        if (QDockWidget *dock = currentSpace()->currentDock())
            dock->setFloating(!dock->isFloating());
    });
    m_needRun << view->addAction(u"Go to V&erdict"_s, Qt::Key_F4, this,
                                 [this] { findChild<QWidget *>(u"speed"_s)->setFocus(); });
    m_needRun << view->addAction(u"&Reset Layout"_s, this, [this] { currentSpace()->resetLayout(); });
    addLiveMenu(view, u"&Theme"_s, fillThemeMenu);
}

void MainWindow::buildToolBar()
{
    QToolBar *bar = addToolBar(u"Main"_s);
    bar->setObjectName(u"main"_s);
    bar->setMovable(false);
    bar->setContentsMargins(0, 1, 5, 3);
    auto *margin = new QWidget; // The style sheet takes a toolbar's left margin away.
    margin->setFixedWidth(1);
    bar->addWidget(margin);
    setContextMenuPolicy(Qt::NoContextMenu);
    auto *opening = new QMenu(this);
    opening->addActions(menuBar()->actions().front()->menu()->actions().mid(0, 4));
    opening->setTitle(u"Open"_s);
    opening->setIcon(lineIcon("open"));
    m_exportMenu->setIcon(lineIcon("export"));
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (const QMenu *menu : {opening, m_exportMenu}) {
        bar->addAction(menu->menuAction());
        qobject_cast<QToolButton *>(bar->widgetForAction(menu->menuAction()))->setPopupMode(QToolButton::InstantPopup);
    }
    bar->addSeparator();
    auto *runChooser = new RunChooser(m_session);
    runChooser->addAction(bar->addWidget(runChooser));
    runChooser->actions().front()->setVisible(false);
    bar->addActions(m_workspaceActions);
    for (QAction *action : std::as_const(m_workspaceActions))
        bar->widgetForAction(action)->setProperty("workspace", true);
    new ScopeControls(m_session, bar);
    bar->addAction(&m_session.chooseDevice);
    auto *spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    for (QAction *action : {&m_session.back, &m_session.forward}) {
        action->setPriority(QAction::LowPriority); // Only its icon is shown.
        bar->addAction(action);
    }
    m_needRun << bar->addWidget(m_search);
}

void MainWindow::showShortcuts()
{
    QList<QAction *> actions = findChildren<QAction *>();
    actions << &m_session.back << &m_session.forward << &m_session.copyName << &m_session.clearSelection
            << &m_session.clearRange << &m_session.editNote << &m_session.groupAsBlock << &m_session.compareWithFolder;
    showShortcutList(this, actions);
}

} // namespace layerscope
