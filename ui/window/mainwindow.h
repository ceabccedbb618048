#pragma once

#include "ui/views/viewkind.h"
#include "ui/window/projectkeeper.h"

#include <QMainWindow>

class QStackedWidget;

namespace layerscope {

class DockSpace;
class DropTarget;
class MessageBar;
class SearchBox;

class MainWindow : public QMainWindow
{
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Session &session() { return m_session; }
    ProjectKeeper &projects() { return *m_projects; }
    /// A project, or the folders and files of profiles.
    void open(const QStringList &paths);
    void showWorkspace(Workspace workspace);
    /// Switches to the view's workspace if need be.
    void raiseView(const QString &id);

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dragLeaveEvent(QDragLeaveEvent *event) override;
    void dropEvent(QDropEvent *event) override;
    void closeEvent(QCloseEvent *event) override;

private:
    // mainmenus.cpp
    void buildMenus();
    void buildFileMenu();
    void addProjectActions(QMenu &menu);
    void buildViewMenu();
    void askForBlockName();
    void buildToolBar();
    void fillExportMenu();
    void addCompareActions(QMenu &menu);

    void showShortcuts();

    DockSpace *currentSpace() const;
    /// As showWorkspace(), at the user's wish. In Query they can then type at once.
    void enterWorkspace(Workspace workspace);
    void showDocument(bool isNewRun);
    /// As raiseView(), but with the findings in place of a dock that the run cannot fill.
    void showEvidence(const QString &id);
    void restoreSize();
    void openFiles();
    void openFolder();
    QStringList askForFiles(const QString &title);
    QStringList askForFolder(const QString &title);
    void openProject();
    void offerToCompare();
    void offerWorkspaces();
    void showTitle();
    bool addsDropsToComparison() const;
    void saveView(ProjectView &view) const;
    void restoreView(const ProjectView &view);

    Session m_session;
    /// What was open when something was dropped, until that has loaded.
    EntryId m_beforeDrop;
    std::unique_ptr<ProjectKeeper> m_projects;
    QStackedWidget *m_pages;
    MessageBar *m_message;
    DropTarget *m_dropTarget = nullptr;
    std::vector<DockSpace *> m_spaces;
    QList<QAction *> m_workspaceActions;
    Workspace m_workspace = Workspace::Inspect;
    /// Enabled only while a run is open.
    QList<QAction *> m_needRun;
    QMenu *m_exportMenu = nullptr;
    SearchBox *m_search = nullptr;
};

} // namespace layerscope
