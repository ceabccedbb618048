#include "ui/views/inspect/trackcontrols.h"

#include "core/support/unicode.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <ranges>

namespace layerscope {

using Row = TimelineScene::Row;

TrackControls::TrackControls(TimelineWidget *timeline, QToolBar *bar)
    : QObject(bar), m_timeline(timeline), m_menu(new QMenu(u"Tracks"_s, bar)), m_filter(new QLineEdit)
{
    m_menu->setIcon(lineIcon("tracks"));
    bar->addAction(m_menu->menuAction());
    auto *button = qobject_cast<QToolButton *>(bar->widgetForAction(m_menu->menuAction()));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_filter->setPlaceholderText(u"Filter tracks"_s);
    m_filter->setAccessibleName(u"Filter the tracks"_s);
    m_filter->setClearButtonEnabled(true);
    m_filter->setMaximumWidth(120);
    bar->addWidget(m_filter);
    connect(m_menu, &QMenu::aboutToShow, this, &TrackControls::fillMenu);
    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString &text) {
        change([&](TimelineScene &scene) { scene.setFilter(text.trimmed().toStdString()); });
    });
}

void TrackControls::reset()
{
    m_filter->clear();
    m_menu->clear();
    showCount();
}

void TrackControls::showCount()
{
    const size_t hidden = m_timeline->scene().hiddenCount();
    m_menu->setTitle(hidden == 0 ? u"Tracks"_s : u"Tracks (%1 hidden)"_s.arg(hidden));
}

void TrackControls::change(const std::function<void(TimelineScene &)> &apply)
{
    if (!m_timeline->scene().isEmpty())
        m_timeline->changeScene(apply);
    showCount();
}

void TrackControls::addActionsFor(const Row &row, QMenu &menu)
{
    menu.addAction(m_timeline->scene().isPinned(row) ? u"Unpin Track"_s : u"Pin Track to the Top"_s, this,
                   [this, row] { change([&](TimelineScene &scene) { scene.togglePinned(row); }); });
    if (row.kind != Row::Kind::Gaps)
        menu.addAction(u"Hide Track"_s, this,
                       [this, row] { change([&](TimelineScene &scene) { scene.setHidden(row, true); }); });
}

void TrackControls::fillMenu()
{
    constexpr size_t mostListed = 60;
    m_menu->clear();
    const std::vector<Row> tracks = m_timeline->scene().allTracks();
    m_menu->addAction(u"Show All"_s, this, [this] { change(&TimelineScene::showAllTracks); });
    m_menu->addSeparator();
    for (const Row &row : tracks | std::views::take(mostListed)) {
        QAction *action =
            m_menu->addAction(menuText(plain(elideMiddle(row.label, 70))), this, [this, row](bool isShown) {
                change([&](TimelineScene &scene) { scene.setHidden(row, !isShown); });
            });
        action->setCheckable(true);
        action->setChecked(!m_timeline->scene().isHidden(row));
    }
    if (tracks.size() > mostListed)
        m_menu->addAction(u"The filter finds the other %1"_s.arg(tracks.size() - mostListed))->setEnabled(false);
}

} // namespace layerscope
