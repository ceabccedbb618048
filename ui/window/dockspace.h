#pragma once

#include "ui/views/view.h"
#include "ui/views/viewkind.h"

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
    /// Brings a view to the front, reopening it if need be. False if it is not here.
    bool raiseView(const QString &id);
    /// One checkable action for each view that applies.
    void addToggleActions(QMenu &menu);
    /// Those on screen.
    std::vector<View *> visibleViews() const;
    QMenu *createPopupMenu() override;

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Dock {
        ViewKind kind;
        QDockWidget *widget;
        View *view;
        bool wanted;
        /// It has been given its size, or had one stored.
        bool isSized = false;
    };

    bool applies(const Dock &dock) const;
    void placeDocks();
    void sizeDocks();
    bool showsDockIn(DockPlace place) const;
    QSize initialSize(DockPlace place) const;
    void showApplicable();
    void restoreLayout();

    Session &m_session;
    Workspace m_workspace;
    QString m_key;
    std::vector<Dock> m_docks;
    bool m_laidOut = false;
};

} // namespace layerscope
