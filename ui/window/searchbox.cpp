#include "ui/window/searchbox.h"

#include "ui/paint/keys.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTreeWidget>

namespace layerscope {

SearchBox::SearchBox(Session &session) : m_session(session)
{
    setObjectName(u"search"_s);
    setPlaceholderText(u"Find a name or uid (Ctrl+F)"_s);
    setAccessibleName(u"Search"_s);
    setClearButtonEnabled(true);
    addAction(lineIcon("search"), LeadingPosition)->setEnabled(false);
    setMaximumWidth(300);
    setMinimumWidth(130);
    connect(this, &QLineEdit::textEdited, this, [this] { find(false); });
    connect(&session.document, &Document::aboutToShow, this, &SearchBox::hideHits);
}

void SearchBox::find(bool thenChoose)
{
    constexpr size_t mostHits = 100;

    if (!m_session.document.isOpen() || text().trimmed().isEmpty())
        return hideHits();
    m_job.start([analysis = m_session.document.analysis(),
                 wanted = text().toStdString()](const Task &task) { return search(*analysis, wanted, mostHits, task); },
                [this, thenChoose](const SearchResult &result) {
                    showHits(result);
                    if (thenChoose)
                        choose(0);
                });
}

void SearchBox::showHits(const SearchResult &result)
{
    // A child of the window rather than a popup, so that the keyboard stays with the box.
    if (!m_list) {
        m_list = new QTreeWidget(window());
        m_list->setObjectName(u"searchHits"_s);
        m_list->setAccessibleName(u"Search results"_s);
        m_list->setColumnCount(2);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->setFocusProxy(this);
        m_list->setTextElideMode(Qt::ElideMiddle);
        connect(m_list, &QTreeWidget::itemPressed, this,
                [this](QTreeWidgetItem *item) { choose(m_list->indexOfTopLevelItem(item)); });
    }
    m_list->setStyleSheet(
        u"QTreeView { border: 1px solid %1; } QTreeView::item { padding: 3px; }"_s.arg(Theme::current().muted.name()));
    m_list->clear();
    m_hits.clear();
    for (const SearchHit &hit : result.hits) {
        m_hits.push_back(hit.subject);
        auto *item = new QTreeWidgetItem(m_list, {plainShort(hit.name), plain(hit.note)});
        item->setForeground(1, Theme::current().muted);
    }
    const auto addRemark = [this](const QString &remark) {
        auto *item = new QTreeWidgetItem(m_list, {remark});
        item->setFlags({});
    };
    if (result.total == 0)
        addRemark(u"Nothing in this run has that name or uid"_s);
    else if (result.total > result.hits.size())
        addRemark(u"and %1 more"_s.arg(result.total - result.hits.size()));
    m_list->setCurrentItem(m_list->topLevelItem(0));
    const int listWidth = std::min(620, window()->width());
    const QPoint corner = mapTo(window(), rect().bottomRight());
    m_list->setGeometry(std::max(0, corner.x() - listWidth), corner.y() + 3, listWidth,
                        std::min(m_list->topLevelItemCount(), 14) * m_list->sizeHintForRow(0) + 4);
    m_list->header()->resizeSection(0, listWidth * 62 / 100);
    m_list->show();
    m_list->raise();
}

void SearchBox::choose(int row)
{
    if (row < 0 || row >= std::ssize(m_hits))
        return;
    m_session.selection.select({m_hits[row]});
    hideHits();
}

void SearchBox::hideHits()
{
    m_job.cancel();
    if (m_list)
        m_list->hide();
}

void SearchBox::keyPressEvent(QKeyEvent *event)
{
    const bool listed = m_list && m_list->isVisible() && !m_job.isRunning();
    const int row = listed ? m_list->currentIndex().row() : 0;
    const int step = stepOfKey(event->key(), Qt::Key_Up, Qt::Key_Down);
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isReturn && listed)
        choose(row);
    else if (isReturn)
        find(true);
    else if (step != 0 && !listed)
        find(false);
    else if (step != 0 && !m_hits.empty())
        m_list->setCurrentItem(m_list->topLevelItem(std::clamp(row + step, 0, static_cast<int>(m_hits.size()) - 1)));
    else if (event->key() == Qt::Key_Escape)
        hideHits();
    else
        QLineEdit::keyPressEvent(event);
}

void SearchBox::focusOutEvent(QFocusEvent *event)
{
    QLineEdit::focusOutEvent(event);
    hideHits();
}

} // namespace layerscope
