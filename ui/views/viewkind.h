#pragma once

#include "core/present/charts/chartspec.h"
#include "ui/views/view.h"

namespace layerscope {

enum class Workspace : uint8_t { Overview, Inspect, Graph, Compare, Ranks, Query };

/// How a view joins the window.
struct ViewKind {
    /// Stored layouts name docks by this, so it must never change.
    QString id;
    QString title;
    Workspace workspace;
    DockPlace place;
    std::function<View *(Session &)> create;
    /// Whether it is shown unasked; without this, for every run. If the user opens it anyway, it says what it lacks.
    std::function<bool(const Session &)> applies = {};
    /// Whether its tab is in front, unless the user has chosen another.
    std::function<bool(const Session &)> leads = {};
};

/// For ViewKind::create.
template <class SomeView>
View *createView(Session &session)
{
    return new SomeView(session);
}

/// For ViewKind::applies.
inline bool isComparing(const Session &session)
{
    return session.comparer.isComparing();
}

/// A run that shows what kind of runs are compared: the base, or until that has been read the open one.
inline const Analysis &comparedSample(const Session &session)
{
    return session.comparer.all() ? *session.comparer.all()->run(0).analysis : *session.document.analysis();
}

/// The large figures above the overview's docks.
View *createHeadline(Session &session);
/// Above the docks of Compare: how each run fares against the baseline.
View *createStandings(Session &session);
/// Above those of Ranks: who holds the job up.
View *createJobHeadline(Session &session);

/// Every view. A new one adds its file and one line to views/registry.cpp; a chart's dock needs neither.
std::vector<ViewKind> allViews();

} // namespace layerscope
