#pragma once

#include "ui/session/settings.h"
#include "ui/views/viewkind.h"
#include <map>

class QDockWidget;
class QMainWindow;

namespace layerscope {

struct Dock {
    ViewKind kind;
    QDockWidget *widget;
    View *view;
    /// The user has not closed it.
    bool isWanted = true;
    /// The user has opened it although it does not apply to the open run.
    bool isForced = false;
    /// It seemed to apply to the open run, but found nothing to show.
    bool isEmpty = false;
    /// Where it has none, its size follows from its place and its content.
    Settings::Share share = {};
};

/// Where a workspace's docks stand, and how large they are. Qt lets sizes drift as docks come and go, so they are
/// kept here as shares of the workspace, and applied again after every change.
class DockLayout
{
public:
    DockLayout(QMainWindow &space, Workspace workspace, std::vector<Dock> &docks)
        : m_space(space), m_workspace(workspace), m_docks(docks)
    {}

    /// As at the first start.
    void placeAll();
    /// For one that a stored layout lacks: it becomes a tab of the nearest dock that the layout knows.
    void placeNewcomer(const Dock &dock, const QSet<QString> &known);
    void applySizes();

    /// What is on screen now.
    std::vector<Settings::Share> measure() const;
    /// Keeps the sizes that differ from those, as the user's.
    void keepChangesSince(const std::vector<Settings::Share> &before);

private:
    /// Shown, docked, and not behind another tab.
    bool isOnTop(const Dock &dock) const;
    const Dock *topDockIn(DockPlace place) const;
    /// None for a dock that leaves its height to the layout.
    std::optional<int> wantedHeightIn(DockPlace place) const;
    std::map<DockPlace, QSize> usualSizes() const;
    int bottomHeight(DockPlace place, int usualPercent) const;

    QMainWindow &m_space;
    Workspace m_workspace;
    std::vector<Dock> &m_docks;
};

} // namespace layerscope
