#include "ui/window/dockspace.h"

#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/window/docktitle.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTabBar>
#include <ranges>

namespace layerscope {

DockSpace::DockSpace(Session &session, Workspace workspace, const QString &settingsKey)
    : m_session(session), m_key(settingsKey), m_layout(*this, workspace, m_docks)
{
    setWindowFlags(Qt::Widget);
    setObjectName(settingsKey + u"-workspace"_s);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    const QSet<QString> closed = Settings().layout(m_key).closedDocks;
    for (ViewKind &kind : allViews()) {
        const bool isWanted = !closed.contains(kind.id);
        if (kind.workspace == workspace)
            addDock(std::move(kind), isWanted);
    }
    m_layout.placeAll();
    connect(this, &QMainWindow::tabifiedDockWidgetActivated, this, &DockSpace::keepInFront);
    // While a comparison is being worked out, the docks stay as they were.
    connect(&session.comparer, &Comparer::changed, this, [this, workspace] {
        const Comparer &comparer = m_session.comparer;
        const bool hasBegunOrEnded = std::exchange(m_isComparing, comparer.isComparing()) != comparer.isComparing();
        if (workspace == Workspace::Compare && (hasBegunOrEnded || comparer.all()))
            showApplicable();
    });
    connect(&session.document, &Document::changed, this, [this](bool isNewRun) {
        // The user's own blocks can fill a chart that was empty.
        const bool hasOtherGroups =
            std::exchange(m_groups, m_session.document.scope().groups) != m_session.document.scope().groups;
        if (!isNewRun && !hasOtherGroups)
            return;
        for (Dock &dock : m_docks) {
            dock.isForced = dock.isForced && !isNewRun;
            dock.isEmpty = false;
        }
        showApplicable();
    });
}

void DockSpace::addDock(ViewKind kind, bool isWanted)
{
    auto *widget = new QDockWidget(kind.title, this);
    View *view = kind.create(m_session);
    view->setObjectName(kind.id);
    view->setAccessibleName(kind.title);
    view->setWindowTitle(kind.title);
    auto *title = new DockTitle(widget);
    widget->setObjectName(kind.id + u"-dock"_s);
    widget->setTitleBarWidget(title);
    widget->setWidget(view);
    widget->installEventFilter(this);
    connect(view, &QWidget::windowTitleChanged, widget, &QWidget::setWindowTitle);
    connect(view, &View::wantedHeightChanged, this, &DockSpace::applySizesSoon);
    connect(view, &View::turnedOutEmpty, this, [this, index = m_docks.size()] {
        if (!std::exchange(m_docks[index].isEmpty, true))
            showApplicable();
    });
    connect(title, &DockTitle::maximiseToggled, this, [this, widget] { toggleMaximised(widget); });
    // A dock that the user has moved no longer has the size of its usual place, nor have its neighbours.
    connect(widget, &QDockWidget::dockLocationChanged, this, [this, widget] {
        if (m_isRestored) {
            keepInFront(widget);
            QMetaObject::invokeMethod(
                this, [this] { m_layout.keepChangesSince(std::vector<Settings::Share>(m_docks.size())); },
                Qt::QueuedConnection);
        }
    });
    m_docks.push_back({.kind = std::move(kind), .widget = widget, .view = view, .isWanted = isWanted});
}

bool DockSpace::applies(const Dock &dock) const
{
    if (!m_session.document.isOpen())
        return false;
    return dock.isForced || (!dock.isEmpty && (!dock.kind.applies || dock.kind.applies(m_session)));
}

QList<QDockWidget *> DockSpace::docksOnTop() const
{
    QList<QDockWidget *> widgets;
    for (const Dock &dock : m_docks) {
        if (!dock.widget->isHidden() && (dock.widget->isFloating() || dock.widget->geometry().intersects(rect())))
            widgets << dock.widget;
    }
    return widgets;
}

void DockSpace::keepInFront(QDockWidget *widget)
{
    m_raised.removeAll(widget);
    m_raised.prepend(widget);
}

void DockSpace::raiseFirst(const QList<QDockWidget *> &widgets)
{
    const QSignalBlocker notByUser(this);
    for (QDockWidget *widget : std::views::reverse(widgets)) {
        if (!widget->isHidden() && !widget->isFloating())
            widget->raise();
    }
}

void DockSpace::showApplicable()
{
    if (!m_isRestored || !isVisible() || !m_session.document.isOpen())
        return;
    const auto isShown = [this](const Dock &dock) { return dock.isWanted && applies(dock); };
    if (m_maximised && !isShown(*std::ranges::find(m_docks, m_maximised, &Dock::widget)))
        m_maximised = nullptr;
    QList<QDockWidget *> byPrecedence = m_raised;
    for (const Dock &dock : m_docks) {
        if (dock.kind.leads && dock.kind.leads(m_session))
            byPrecedence << dock.widget;
    }
    {
        const QSignalBlocker notByUser(this);
        for (const Dock &dock : m_docks) {
            const bool shown = isShown(dock) && (!m_maximised || dock.widget == m_maximised);
            if (shown == dock.widget->isHidden())
                dock.widget->setVisible(shown);
            static_cast<DockTitle *>(dock.widget->titleBarWidget())->setMaximised(dock.widget == m_maximised);
            byPrecedence << dock.widget;
        }
        layout()->activate();
    }
    raiseFirst(byPrecedence);
    m_layout.applySizes();
    for (QTabBar *tabs : findChildren<QTabBar *>(Qt::FindDirectChildrenOnly)) {
        tabs->setAccessibleName(u"Docks"_s);
        tabs->setElideMode(Qt::ElideNone);
        tabs->setExpanding(false);
    }
    update();
}

void DockSpace::applySizesSoon()
{
    if (std::exchange(m_isSizingQueued, true))
        return;
    const auto apply = [this] {
        m_isSizingQueued = false;
        if (m_isRestored && isVisible() && !(m_sizesBeforeDrag && QApplication::mouseButtons()))
            m_layout.applySizes();
    };
    QMetaObject::invokeMethod(this, apply, Qt::QueuedConnection);
}

void DockSpace::toggleMaximised(QDockWidget *widget)
{
    if (widget && widget->isFloating() && !m_maximised)
        return widget->setFloating(false);
    m_maximised = m_maximised ? nullptr : widget;
    showApplicable();
    if (widget)
        widget->widget()->setFocus();
}

void DockSpace::resetLayout()
{
    m_maximised = nullptr;
    for (Dock &dock : m_docks) {
        dock.isWanted = true;
        dock.isForced = false;
    }
    {
        const QScopedValueRollback notByUser(m_isRestored, false);
        m_layout.placeAll();
    }
    m_raised.clear();
    showApplicable();
}

void DockSpace::restoreLayout()
{
    if (m_isRestored)
        return;
    const Settings::Layout stored = Settings().layout(m_key);
    m_raised.clear();
    if (const QSignalBlocker notByUser(this); restoreState(stored.state)) {
        const std::vector<Settings::Share> restored = m_layout.measure();
        for (QDockWidget *widget : docksOnTop()) {
            if (stored.knownDocks.contains(widget->widget()->objectName()))
                m_raised << widget;
        }
        for (size_t i = 0; i < m_docks.size(); ++i) {
            Dock &dock = m_docks[i];
            if (!stored.knownDocks.contains(dock.kind.id))
                m_layout.placeNewcomer(dock, stored.knownDocks);
            else if (stored.shares)
                dock.share = stored.shares->value(dock.kind.id);
            else if (stored.sizedDocks.contains(dock.kind.id))
                dock.share = restored[i];
        }
    }
    m_isRestored = true;
    showApplicable();
}

void DockSpace::saveLayout()
{
    if (!m_isRestored)
        return;
    if (m_maximised)
        toggleMaximised(nullptr);
    Settings::Layout layout{.state = saveState(), .shares = QHash<QString, Settings::Share>()};
    for (const Dock &dock : m_docks) {
        layout.knownDocks << dock.kind.id;
        layout.shares->insert(dock.kind.id, dock.share);
        if (!dock.isWanted)
            layout.closedDocks << dock.kind.id;
        if (!dock.widget->isHidden())
            layout.sizedDocks << dock.kind.id;
    }
    Settings().setLayout(m_key, layout);
}

void DockSpace::raiseView(const QString &id)
{
    const auto dock = std::ranges::find(m_docks, id, [](const Dock &entry) { return entry.kind.id; });
    if (dock == m_docks.end())
        return;
    dock->isWanted = true;
    dock->isForced = true;
    if (m_maximised != dock->widget)
        m_maximised = nullptr;
    keepInFront(dock->widget);
    showApplicable();
    dock->view->setFocus();
}

void DockSpace::addToggleActions(QMenu &menu)
{
    for (const bool isFilled : {true, false}) {
        bool isFirst = true;
        for (Dock &dock : m_docks) {
            if (applies(dock) != isFilled)
                continue;
            if (std::exchange(isFirst, false) && !isFilled) {
                menu.addSeparator();
                menu.addAction(u"With little or nothing for this run:"_s)->setEnabled(false);
            }
            QAction *action = menu.addAction(menuText(dock.widget->windowTitle()), this, [this, &dock](bool shown) {
                if (shown)
                    raiseView(dock.kind.id);
                else
                    dock.widget->close();
            });
            action->setCheckable(true);
            action->setChecked(dock.isWanted && isFilled);
        }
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

Names DockSpace::frontDocks() const
{
    Names ids;
    for (const QDockWidget *widget : docksOnTop())
        ids.push_back(widget->widget()->objectName().toStdString());
    return ids;
}

void DockSpace::setFrontDocks(const Names &ids)
{
    for (const Dock &dock : m_docks) {
        if (hasElement(ids, dock.kind.id.toStdString()))
            keepInFront(dock.widget);
    }
    showApplicable();
}

QDockWidget *DockSpace::currentDock() const
{
    const QList<QDockWidget *> shown = docksOnTop();
    const auto focused = std::ranges::find_if(
        shown, [](const QDockWidget *widget) { return widget->isAncestorOf(QApplication::focusWidget()); });
    return focused == shown.end() ? shown.value(0) : *focused;
}

QMenu *DockSpace::createPopupMenu()
{
    auto *menu = new QMenu(this);
    addToggleActions(*menu);
    menu->addSeparator();
    menu->addAction(u"Reset Layout"_s, this, &DockSpace::resetLayout);
    return menu;
}

bool DockSpace::event(QEvent *event)
{
    // Between the docks there are only their separators.
    if (event->type() == QEvent::MouseButtonPress && !childAt(static_cast<QMouseEvent *>(event)->pos()))
        m_sizesBeforeDrag = m_layout.measure();
    const bool isHandled = QMainWindow::event(event);
    if (event->type() == QEvent::MouseButtonRelease && m_sizesBeforeDrag)
        m_layout.keepChangesSince(*std::exchange(m_sizesBeforeDrag, std::nullopt));
    if (event->type() == QEvent::Resize)
        applySizesSoon();
    return isHandled;
}

void DockSpace::showEvent(QShowEvent *)
{
    // Queued at first, because the workspace does not have its size yet.
    if (m_isRestored)
        showApplicable();
    else
        QMetaObject::invokeMethod(this, &DockSpace::restoreLayout, Qt::QueuedConnection);
}

void DockSpace::hideEvent(QHideEvent *)
{
    for (const Dock &dock : m_docks) {
        if (dock.widget->isFloating())
            dock.widget->hide();
    }
}

void DockSpace::paintEvent(QPaintEvent *)
{
    const bool isEmpty = std::ranges::all_of(m_docks, [](const Dock &dock) { return dock.widget->isHidden(); });
    const QString text =
        isEmpty
            ? u"All docks of this workspace are closed.\nRight-click here to bring one back, or choose View ▸ Reset Layout."_s
            : QString();
    setAccessibleDescription(text);
    drawEmptyState(*this, text);
}

void DockSpace::contextMenuEvent(QContextMenuEvent *event)
{
    QMenu *menu = createPopupMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->popup(event->globalPos());
}

bool DockSpace::eventFilter(QObject *watched, QEvent *event)
{
    const auto dock = std::ranges::find(m_docks, watched, &Dock::widget);
    if (dock == m_docks.end())
        return false;
    if (event->type() == QEvent::Close && isVisible()) {
        dock->isWanted = false;
        QMetaObject::invokeMethod(this, &DockSpace::showApplicable, Qt::QueuedConnection);
    }
    return false;
}

} // namespace layerscope
