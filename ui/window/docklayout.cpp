#include "ui/window/docklayout.h"
#include "core/support/containers.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>

namespace layerscope {
namespace {

struct DockColumn {
    /// In percent of the workspace's.
    int width;
    DockPlace upper;
    std::optional<DockPlace> lower = {};
};

/// The columns across the top of a workspace, and those across its bottom.
struct Arrangement {
    std::vector<DockColumn> top;
    std::vector<DockColumn> bottom = {};
    /// In percent.
    int bottomHeight = 0;
};

Arrangement arrangementOf(Workspace workspace, bool isWide)
{
    using enum DockPlace;
    switch (workspace) {
    case Workspace::Overview:
        return {.top = {{.width = 76, .upper = Centre}, {.width = 24, .upper = Right}},
                .bottom = {{.width = 34, .upper = LowerLeft},
                           {.width = 33, .upper = LowerCentre},
                           {.width = 33, .upper = LowerRight}},
                .bottomHeight = isWide ? 64 : 59};
    case Workspace::Inspect:
        // A wide table has room for the work and the origins.
        return {.top = {{.width = isWide ? 22 : 28, .upper = Left},
                        {.width = isWide ? 52 : 43, .upper = Centre},
                        {.width = isWide ? 26 : 29, .upper = Right, .lower = LowerRight}},
                .bottom = {{.width = 100, .upper = Bottom}},
                .bottomHeight = 39};
    case Workspace::Graph:
        return {.top = {{.width = 75, .upper = Centre}, {.width = 25, .upper = Right}}};
    case Workspace::Ranks:
        return {.top = {{.width = 24, .upper = Left}, {.width = 32, .upper = Centre}, {.width = 44, .upper = Right}},
                .bottom = {{.width = 100, .upper = Bottom}},
                .bottomHeight = 50};
    case Workspace::Query:
        return {.top = {{.width = isWide ? 19 : 22, .upper = Left, .lower = LowerLeft},
                        {.width = isWide ? 49 : 46, .upper = Centre, .lower = LowerCentre},
                        {.width = 32, .upper = Right, .lower = LowerRight}}};
    case Workspace::Compare:
        break;
    }
    return {.top = {{.width = isWide ? 22 : 27, .upper = Left, .lower = LowerLeft},
                    {.width = isWide ? 50 : 46, .upper = Centre, .lower = LowerCentre},
                    {.width = isWide ? 28 : 27, .upper = Right, .lower = LowerRight}},
            .bottom = {{.width = 100, .upper = Bottom}},
            .bottomHeight = 30};
}

} // namespace

void DockLayout::placeAll()
{
    // The first dock of each place goes there, and the others become its tabs.
    std::map<DockPlace, QDockWidget *> first;
    for (Dock &dock : m_docks) {
        dock.share = {};
        dock.widget->setFloating(false);
        m_space.removeDockWidget(dock.widget);
        first.try_emplace(dock.kind.place, dock.widget);
    }
    const Arrangement arrangement = arrangementOf(m_workspace, false);
    for (const auto &[area, columns] :
         {std::pair(Qt::TopDockWidgetArea, arrangement.top), {Qt::BottomDockWidgetArea, arrangement.bottom}}) {
        for (const DockColumn &column : columns)
            m_space.addDockWidget(area, first.at(column.upper), Qt::Horizontal);
        for (const DockColumn &column : columns) {
            if (column.lower)
                m_space.splitDockWidget(first.at(column.upper), first.at(*column.lower), Qt::Vertical);
        }
    }
    for (const Dock &dock : m_docks) {
        dock.widget->show();
        if (first[dock.kind.place] != dock.widget)
            m_space.tabifyDockWidget(first[dock.kind.place], dock.widget);
    }
}

void DockLayout::placeNewcomer(const Dock &dock, const QSet<QString> &known)
{
    const auto distance = [&](const Dock &other) {
        const bool canHost = known.contains(other.kind.id) && !other.widget->isFloating();
        return std::pair(!canHost, std::abs(static_cast<int>(other.kind.place) - static_cast<int>(dock.kind.place)));
    };
    const Dock &host = *std::ranges::min_element(m_docks, {}, distance);
    if (!distance(host).first)
        m_space.tabifyDockWidget(host.widget, dock.widget);
}

bool DockLayout::isOnTop(const Dock &dock) const
{
    // Qt keeps the other tabs shown, but out of sight.
    return !dock.widget->isHidden() && !dock.widget->isFloating() && dock.widget->geometry().intersects(m_space.rect());
}

const Dock *DockLayout::topDockIn(DockPlace place) const
{
    const auto dock =
        std::ranges::find_if(m_docks, [&](const Dock &any) { return any.kind.place == place && isOnTop(any); });
    return dock == m_docks.end() ? nullptr : &*dock;
}

std::optional<int> DockLayout::wantedHeightIn(DockPlace place) const
{
    const Dock *dock = topDockIn(place);
    const std::optional<int> content = dock ? dock->view->wantedHeight() : std::nullopt;
    if (!content)
        return std::nullopt;
    return *content + dock->widget->titleBarWidget()->sizeHint().height();
}

std::map<DockPlace, QSize> DockLayout::usualSizes() const
{
    constexpr int leastWide = 1700;
    const QSize whole = m_space.size();
    const Arrangement arrangement = arrangementOf(m_workspace, whole.width() >= leastWide);
    // The sizes must add up to the whole, or Qt shares out the rest by rules of its own.
    const auto isFilled = [this](const DockColumn &column) {
        return topDockIn(column.upper) || (column.lower && topDockIn(*column.lower));
    };
    const auto widthOf = [&](const DockColumn &column, const std::vector<DockColumn> &row) {
        int filled = 0;
        for (const DockColumn &other : row)
            filled += isFilled(other) ? other.width : 0;
        return whole.width() * column.width / std::max(filled, column.width);
    };
    const int bottom = std::ranges::any_of(arrangement.bottom, isFilled)
                           ? bottomHeight(arrangement.bottom.front().upper, arrangement.bottomHeight)
                           : 0;
    std::map<DockPlace, QSize> sizes;
    for (const DockColumn &column : arrangement.bottom)
        sizes[column.upper] = {widthOf(column, arrangement.bottom), bottom};

    constexpr int mostOfColumn = 56;
    const int top = whole.height() - bottom;
    for (const DockColumn &column : arrangement.top) {
        const int width = widthOf(column, arrangement.top);
        int upper = top;
        if (column.lower && topDockIn(*column.lower)) {
            upper = topDockIn(column.upper)
                        ? std::min(wantedHeightIn(column.upper).value_or(top / 2), top * mostOfColumn / 100)
                        : 0;
            sizes[*column.lower] = {width, top - upper};
        }
        sizes[column.upper] = {width, upper};
    }
    return sizes;
}

int DockLayout::bottomHeight(DockPlace place, int usualPercent) const
{
    if (const Dock *dock = topDockIn(place); dock && dock->share.height)
        return qRound(*dock->share.height * m_space.height());
    // Until runs are compared, their lists are all there is to see.
    if (m_workspace == Workspace::Compare && !topDockIn(DockPlace::Centre))
        return m_space.height() * 3 / 5;
    const int usual = m_space.height() * usualPercent / 100;
    return std::min(usual, wantedHeightIn(place).value_or(usual));
}

void DockLayout::applySizes()
{
    m_space.layout()->activate(); // Docks that have just been shown are not in the layout until then.
    const std::map<DockPlace, QSize> usual = usualSizes();
    for (const Qt::Orientation direction : {Qt::Horizontal, Qt::Vertical}) {
        const bool isWidth = direction == Qt::Horizontal;
        QList<QDockWidget *> docks;
        QList<int> sizes;
        // Tabs and the docks of one column have one size between them, and the last one given wins: the user's.
        for (const bool takesUsers : {false, true}) {
            for (const Dock &dock : m_docks) {
                const Number share = isWidth ? dock.share.width : dock.share.height;
                const QSize size = lookUp(usual, dock.kind.place).value_or(dock.widget->size());
                if (dock.widget->isHidden() || dock.widget->isFloating() || share.has_value() != takesUsers)
                    continue;
                docks << dock.widget;
                if (share)
                    sizes << qRound(*share * (isWidth ? m_space.width() : m_space.height()));
                else
                    sizes << std::max(1, isWidth ? size.width() : size.height());
            }
        }
        m_space.resizeDocks(docks, sizes, direction);
    }
}

std::vector<Settings::Share> DockLayout::measure() const
{
    m_space.layout()->activate();
    std::vector<Settings::Share> shares(m_docks.size());
    for (const Dock &dock : m_docks) {
        if (!isOnTop(dock))
            continue;
        const QList<QDockWidget *> tabs = m_space.tabifiedDockWidgets(dock.widget);
        // resizeDocks() takes the size of tabs with their bar.
        const bool hasTabBar = std::ranges::any_of(tabs, [](const QDockWidget *tab) { return !tab->isHidden(); });
        const int height = dock.widget->height() + (hasTabBar ? m_space.fontMetrics().height() + 6 : 0);
        for (size_t i = 0; i < m_docks.size(); ++i) {
            if (&m_docks[i] == &dock || tabs.contains(m_docks[i].widget))
                shares[i] = {.width = quotient(dock.widget->width(), m_space.width()),
                             .height = quotient(height, m_space.height())};
        }
    }
    return shares;
}

void DockLayout::keepChangesSince(const std::vector<Settings::Share> &before)
{
    const std::vector<Settings::Share> now = measure();
    for (size_t i = 0; i < m_docks.size(); ++i) {
        for (const auto part : {&Settings::Share::width, &Settings::Share::height}) {
            if (now[i].*part && now[i].*part != before[i].*part)
                m_docks[i].share.*part = now[i].*part;
        }
    }
}

} // namespace layerscope
