#include "ui/window/dockspace.h"

#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <QMenu>

namespace layerscope {

namespace {

/// A column of docks, which may be split into an upper and a lower place.
struct DockColumn {
    DockPlace upper;
    DockPlace lower;
};

constexpr std::array<DockColumn, 3> dockColumns = {{{.upper = DockPlace::Left, .lower = DockPlace::LowerLeft},
                                                    {.upper = DockPlace::Centre, .lower = DockPlace::LowerCentre},
                                                    {.upper = DockPlace::Right, .lower = DockPlace::LowerRight}}};

/// How a workspace is divided at first, in percent of its width and its height.
struct Proportions {
    std::array<int, dockColumns.size()> columns;
    int upper;
    int lower;
    int bottom;
};

Proportions proportionsOf(Workspace workspace, bool isComparing)
{
    if (workspace == Workspace::Inspect)
        return {.columns = {27, 42, 31}, .upper = 42, .lower = 26, .bottom = 32};
    if (workspace == Workspace::Overview)
        return {.columns = {25, 40, 35}, .upper = 50, .lower = 50, .bottom = 30};
    if (isComparing)
        return {.columns = {27, 43, 30}, .upper = 50, .lower = 50, .bottom = 30};
    // Until there is a second run, the list of runs at the bottom is all there is to see.
    return {.columns = {27, 43, 30}, .upper = 10, .lower = 10, .bottom = 80};
}

} // namespace

DockSpace::DockSpace(Session &session, Workspace workspace, const QString &settingsKey)
    : m_session(session), m_workspace(workspace), m_key(settingsKey)
{
    setWindowFlags(Qt::Widget);
    setObjectName(settingsKey);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    const QSet<QString> closed = Settings().layout(m_key).closedDocks;
    for (ViewKind &kind : allViews()) {
        if (kind.workspace != workspace)
            continue;
        auto *widget = new QDockWidget(kind.title, this);
        View *view = kind.create(session);
        view->setObjectName(kind.id);
        view->setAccessibleName(kind.title);
        view->setWindowTitle(kind.title);
        widget->setObjectName(kind.id + u"-dock"_s);
        widget->setWidget(view);
        widget->installEventFilter(this);
        connect(view, &QWidget::windowTitleChanged, widget, &QWidget::setWindowTitle);
        const bool wanted = !closed.contains(kind.id);
        m_docks.push_back({.kind = std::move(kind), .widget = widget, .view = view, .wanted = wanted});
    }
    placeDocks();
    connect(&session.comparer, &Comparer::started, this, [this] {
        if (isVisible())
            showApplicable();
    });
    connect(&session.document, &Document::changed, this, [this](bool isNewRun) {
        if (isNewRun && isVisible() && m_session.document.isOpen())
            showApplicable();
    });
}

bool DockSpace::applies(const Dock &dock) const
{
    return m_session.document.isOpen() && (!dock.kind.applies || dock.kind.applies(m_session));
}

void DockSpace::placeDocks()
{
    // The first dock of each place goes there, and the others become its tabs.
    std::map<DockPlace, QDockWidget *> first;
    for (const Dock &dock : m_docks) {
        dock.widget->setFloating(false);
        removeDockWidget(dock.widget);
        first.try_emplace(dock.kind.place, dock.widget);
    }
    for (const DockColumn &column : dockColumns) {
        if (first.contains(column.upper))
            addDockWidget(Qt::TopDockWidgetArea, first[column.upper], Qt::Horizontal);
    }
    for (const DockColumn &column : dockColumns) {
        if (!first.contains(column.lower))
            continue;
        if (first.contains(column.upper))
            splitDockWidget(first[column.upper], first[column.lower], Qt::Vertical);
        else
            addDockWidget(Qt::TopDockWidgetArea, first[column.lower], Qt::Horizontal);
    }
    if (first.contains(DockPlace::Bottom))
        addDockWidget(Qt::BottomDockWidgetArea, first[DockPlace::Bottom]);
    for (const Dock &dock : m_docks) {
        dock.widget->show();
        if (first[dock.kind.place] != dock.widget)
            tabifyDockWidget(first[dock.kind.place], dock.widget);
    }
}

bool DockSpace::showsDockIn(DockPlace place) const
{
    return std::ranges::any_of(m_docks,
                               [&](const Dock &dock) { return dock.kind.place == place && !dock.widget->isHidden(); });
}

QSize DockSpace::initialSize(DockPlace place) const
{
    const Proportions parts = proportionsOf(m_workspace, isComparing(m_session));
    const auto percentOfSpace = [this](int across, int down) {
        return QSize(width() * across / 100, height() * down / 100);
    };
    for (size_t i = 0; i < dockColumns.size(); ++i) {
        if (place == dockColumns[i].lower)
            return percentOfSpace(parts.columns[i], parts.lower);
        if (place == dockColumns[i].upper) {
            const bool hasWholeColumn = !showsDockIn(dockColumns[i].lower);
            return percentOfSpace(parts.columns[i], hasWholeColumn ? parts.upper + parts.lower : parts.upper);
        }
    }
    return percentOfSpace(100, parts.bottom);
}

void DockSpace::sizeDocks()
{
    QList<QDockWidget *> docks;
    QList<int> widths;
    QList<int> heights;
    // Backwards, so that the first tab of each place ends up on top.
    for (auto dock = m_docks.rbegin(); dock != m_docks.rend(); ++dock) {
        if (dock->widget->isHidden())
            continue;
        dock->widget->raise();
        const QSize size = initialSize(dock->kind.place);
        docks << dock->widget;
        widths << size.width();
        heights << size.height();
    }
    layout()->activate(); // Docks that have just been shown are not in the layout until then.
    resizeDocks(docks, widths, Qt::Horizontal);
    resizeDocks(docks, heights, Qt::Vertical);
}

void DockSpace::showApplicable()
{
    bool hasNewcomer = false;
    for (Dock &dock : m_docks) {
        const bool shown = dock.wanted && applies(dock);
        if (shown == dock.widget->isHidden())
            dock.widget->setVisible(shown);
        if (shown && !dock.isSized) {
            dock.isSized = true;
            hasNewcomer = true;
        }
    }
    if (hasNewcomer)
        sizeDocks();
}

void DockSpace::resetLayout()
{
    for (Dock &dock : m_docks)
        dock.wanted = true;
    placeDocks();
    showApplicable();
    sizeDocks();
}

void DockSpace::restoreLayout()
{
    const Settings::Layout stored = Settings().layout(m_key);
    const bool restored = restoreState(stored.state);
    for (Dock &dock : m_docks)
        dock.isSized = restored && stored.sizedDocks.contains(dock.kind.id);
    showApplicable();
}

void DockSpace::saveLayout()
{
    if (!m_laidOut)
        return;
    QStringList ids;
    Settings::Layout layout{.state = saveState(), .closedDocks = {}, .sizedDocks = {}};
    for (const Dock &dock : m_docks) {
        ids << dock.kind.id;
        if (!dock.wanted)
            layout.closedDocks << dock.kind.id;
        if (dock.isSized)
            layout.sizedDocks << dock.kind.id;
    }
    Settings().setLayout(m_key, ids, layout);
}

bool DockSpace::raiseView(const QString &id)
{
    const auto dock = std::ranges::find(m_docks, id, [](const Dock &entry) { return entry.kind.id; });
    if (dock == m_docks.end() || !applies(*dock))
        return false;
    dock->wanted = true;
    dock->widget->show();
    dock->widget->raise();
    dock->view->setFocus();
    return true;
}

void DockSpace::addToggleActions(QMenu &menu)
{
    for (Dock &dock : m_docks) {
        if (!applies(dock))
            continue;
        QAction *action = menu.addAction(menuText(dock.widget->windowTitle()), this, [this, &dock](bool shown) {
            if (shown)
                raiseView(dock.kind.id);
            else
                dock.widget->close();
        });
        action->setCheckable(true);
        action->setChecked(dock.wanted);
    }
}

std::vector<View *> DockSpace::visibleViews() const
{
    std::vector<View *> views;
    for (const Dock &dock : m_docks) {
        if (dock.view->isVisible())
            views.push_back(dock.view);
    }
    return views;
}

QMenu *DockSpace::createPopupMenu()
{
    auto *menu = new QMenu(this);
    addToggleActions(*menu);
    return menu;
}

void DockSpace::showEvent(QShowEvent *)
{
    if (m_laidOut)
        return showApplicable();
    m_laidOut = true;
    // Queued, because the workspace does not have its size yet.
    QMetaObject::invokeMethod(this, &DockSpace::restoreLayout, Qt::QueuedConnection);
}

void DockSpace::hideEvent(QHideEvent *)
{
    for (const Dock &dock : m_docks) {
        if (dock.widget->isFloating())
            dock.widget->hide();
    }
}

bool DockSpace::eventFilter(QObject *watched, QEvent *event)
{
    for (Dock &dock : m_docks) {
        if (dock.widget == watched && event->type() == QEvent::Close && isVisible())
            dock.wanted = false;
    }
    return false;
}

} // namespace layerscope
