#pragma once

#include "ui/timeline/timelinewidget.h"

class QLineEdit;
class QMenu;
class QToolBar;

namespace layerscope {

/// The timeline's menu of tracks, and its filter.
class TrackControls : public QObject
{
public:
    TrackControls(TimelineWidget *timeline, QToolBar *bar);

    /// Call when the timeline shows another scene.
    void reset();
    /// Call when a track may have been shown or hidden otherwise.
    void showCount();
    /// Pin and Hide, for one row.
    void addActionsFor(const TimelineScene::Row &row, QMenu &menu);

private:
    void fillMenu();
    void change(const std::function<void(TimelineScene &)> &apply);

    TimelineWidget *m_timeline;
    QMenu *m_menu;
    QLineEdit *m_filter;
};

} // namespace layerscope
