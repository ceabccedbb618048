#include "ui/views/panelview.h"

#include "core/support/containers.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QLineEdit>
#include <QMenu>
#include <QToolBar>

namespace layerscope {

PanelView::PanelView(Session &session) : View(session), m_panel(makeTablePanel())
{
    connect(m_panel, &TablePanel::arranged, this, [this] { showSelection(true); });
    connect(m_panel, &TablePanel::rowsChosen, this, [this, &session](const Rows &rows) {
        constexpr size_t mostChosen = 100'000; // More would stall the window.
        Refs refs;
        size_t taken = 0;
        for (; taken < rows.size() && refs.size() < mostChosen; ++taken)
            appendAll(refs, m_panel->table().subjectsOf(rows[taken]));
        select(refs);
        if (taken < rows.size())
            emit session.announced(u"The other views follow only the first %1 of these rows"_s.arg(
                plain(withThousands(static_cast<int64_t>(taken)))));
    });
}

void PanelView::addPanel(QToolBar *bar)
{
    bar->addWidget(m_panel->filterBox());
    bar->addAction(lineIcon("columns"), u"Columns"_s, this,
                   [this] { m_panel->columns().showMenu(mapToGlobal(QPoint(width() - 160, 30))); });
    m_save = bar->addAction(lineIcon("save"), u"Save as CSV…"_s, this,
                            [this] { exportCsv(session(), this, csvName(), m_panel->shownSource()); });
    addBareRow(m_panel);
}

void PanelView::showSelection(bool reveal)
{
    if (!reveal)
        return;
    const auto isMarked = [isSelected = selectionTest(), isEmpty = session().selection.refs().empty()](
                              const Table &table, size_t row) { return !isEmpty && isSelected(table.subjectsOf(row)); };
    m_panel->markRows(isMarked, true);
}

void PanelView::addOwnActions(QMenu &menu)
{
    menu.addAction(u"Copy Rows"_s, m_panel, &TablePanel::copy);
    menu.addAction(m_save);
}

} // namespace layerscope
