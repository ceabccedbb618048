#pragma once

#include "ui/window/docklayout.h"

#include <QMainWindow>

namespace layerscope {

/// The docks of one workspace. A dock shows if the user has not closed it and it applies to the open run.
class DockSpace : public QMainWindow
{
    Q_OBJECT

public:
    DockSpace(Session &session, Workspace workspace, const QString &settingsKey);

    void resetLayout();
    void saveLayout();
    /// Brings a view to the front, reopening it if need be, even if the run cannot fill it.
    void raiseView(const QString &id);
    /// One checkable action for each view.
    void addToggleActions(QMenu &menu);
    /// Those on screen.
    std::vector<View *> visibleViews() const;
    /// The ids of the docks whose tabs are in front.
    Names frontDocks() const;
    /// Brings those tabs to the front, but opens no dock.
    void setFrontDocks(const Names &ids);
    /// The one with the focus, else the first on screen. Null if all are closed.
    QDockWidget *currentDock() const;
    /// Gives the dock the whole workspace; or, while one has it, brings the others back.
    void toggleMaximised(QDockWidget *widget);

    QMenu *createPopupMenu() override;

protected:
    bool event(QEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void addDock(ViewKind kind, bool isWanted);
    bool applies(const Dock &dock) const;
    void showApplicable();
    void keepInFront(QDockWidget *widget);
    /// Of each group of tabs, raises the first among these docks that is shown.
    void raiseFirst(const QList<QDockWidget *> &widgets);
    QList<QDockWidget *> docksOnTop() const;
    void restoreLayout();
    void applySizesSoon();

    Session &m_session;
    QString m_key;
    std::vector<Dock> m_docks;
    DockLayout m_layout;
    std::vector<UserGroup> m_groups;
    /// Until then, the docks have neither their stored places nor their sizes.
    bool m_isRestored = false;
    bool m_isComparing = false;
    bool m_isSizingQueued = false;
    /// While the user drags a separator.
    std::optional<std::vector<Settings::Share>> m_sizesBeforeDrag;
    QDockWidget *m_maximised = nullptr;
    /// The tabs that the user has brought to the front, the latest first.
    QList<QDockWidget *> m_raised;
};

} // namespace layerscope
