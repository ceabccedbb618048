#include "ui/window/dockspace.h"

#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <QMenu>
#include <QSettings>

namespace layerscope {

using Place = ViewKind::Place;

DockSpace::DockSpace(Session &session, Workspace workspace, const QString &settingsKey)
    : m_session(session), m_workspace(workspace), m_key(u"layout/"_s + settingsKey)
{
    setWindowFlags(Qt::Widget);
    setObjectName(settingsKey);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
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
        const bool wanted = QSettings().value(m_key + u"/open/"_s + kind.id, kind.openAtFirst).toBool();
        m_docks.push_back({std::move(kind), widget, view, wanted});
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
    std::map<Place, QDockWidget *> first;
    for (const Dock &dock : m_docks) {
        dock.widget->setFloating(false);
        removeDockWidget(dock.widget);
        first.try_emplace(dock.kind.place, dock.widget);
    }
    for (const auto &[place, widget] : first) {
        const auto above = first.find(static_cast<Place>(static_cast<int>(place) - static_cast<int>(Place::LowerLeft)));
        if (place == Place::Bottom)
            addDockWidget(Qt::BottomDockWidgetArea, widget);
        else if (place >= Place::LowerLeft && above != first.end())
            splitDockWidget(above->second, widget, Qt::Vertical);
        else
            addDockWidget(Qt::TopDockWidgetArea, widget, Qt::Horizontal);
    }
    for (const Dock &dock : m_docks) {
        dock.widget->show();
        if (first[dock.kind.place] != dock.widget)
            tabifyDockWidget(first[dock.kind.place], dock.widget);
    }
}

void DockSpace::sizeDocks()
{
    // Percentages of the width and the height, by place.
    const bool inspects = m_workspace == Workspace::Inspect;
    const std::array widths = inspects                             ? std::array{27, 42, 31}
                              : m_workspace == Workspace::Overview ? std::array{25, 40, 35}
                                                                   : std::array{27, 43, 30};
    const std::array heights = inspects                                                       ? std::array{42, 26, 32}
                               : isComparing(m_session) || m_workspace == Workspace::Overview ? std::array{50, 50, 30}
                                                                                              : std::array{10, 10, 80};
    QList<QDockWidget *> docks;
    QList<int> across;
    QList<int> down;
    for (auto dock = m_docks.rbegin(); dock != m_docks.rend(); ++dock) {
        if (dock->widget->isHidden())
            continue;
        dock->widget->raise();
        const auto place = static_cast<size_t>(dock->kind.place);
        const bool hasLower = std::ranges::any_of(m_docks, [&](const Dock &other) {
            return static_cast<size_t>(other.kind.place) == place + 3 && !other.widget->isHidden();
        });
        docks << dock->widget;
        across << (dock->kind.place == Place::Bottom ? width() : width() * widths[place % 3] / 100);
        down << height() * (heights[place / 3] + (place < 3 && !hasLower ? heights[1] : 0)) / 100;
    }
    layout()->activate();
    resizeDocks(docks, across, Qt::Horizontal);
    resizeDocks(docks, down, Qt::Vertical);
}

void DockSpace::showApplicable()
{
    bool hasNewcomer = false;
    for (Dock &dock : m_docks) {
        const bool shown = dock.wanted && applies(dock);
        if (shown == dock.widget->isHidden())
            dock.widget->setVisible(shown);
        hasNewcomer |= shown && !std::exchange(dock.isSized, true);
    }
    if (hasNewcomer)
        sizeDocks();
}

void DockSpace::resetLayout()
{
    for (Dock &dock : m_docks)
        dock.wanted = dock.kind.openAtFirst;
    placeDocks();
    showApplicable();
    sizeDocks();
}

void DockSpace::restoreLayout()
{
    const bool restored = restoreState(QSettings().value(m_key + u"/docks"_s).toByteArray());
    for (Dock &dock : m_docks)
        dock.isSized = restored && QSettings().value(m_key + u"/sized/"_s + dock.kind.id).toBool();
    showApplicable();
}

void DockSpace::saveLayout()
{
    if (!m_laidOut)
        return;
    QSettings settings;
    settings.setValue(m_key + u"/docks"_s, saveState());
    for (const Dock &dock : m_docks) {
        settings.setValue(m_key + u"/open/"_s + dock.kind.id, dock.wanted);
        settings.setValue(m_key + u"/sized/"_s + dock.kind.id, dock.isSized);
    }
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
    if (std::exchange(m_laidOut, true))
        showApplicable();
    else // Once the workspace has its size.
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
