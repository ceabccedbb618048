#pragma once

#include "core/present/charts/chartspec.h"
#include "ui/views/view.h"

namespace layerscope {

enum class Workspace : uint8_t { Inspect, Overview, Compare };

/// How a view joins the window.
struct ViewKind {
    /// Stored layouts name docks by this, so it must never change.
    QString id;
    QString title;
    Workspace workspace;
    DockPlace place;
    std::function<View *(Session &)> create;
    /// Without this, it applies to every run.
    std::function<bool(const Session &)> applies = {};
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
    return session.comparer.hasSecondRun();
}

/// Every view. A new one adds its file and one line to views/registry.cpp; a chart's dock needs neither.
std::vector<ViewKind> allViews();

} // namespace layerscope
