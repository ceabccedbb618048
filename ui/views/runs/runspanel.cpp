#include "ui/views/runs/runspanel.h"

#include "ui/paint/labels.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/runs/notedialog.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMenu>
#include <QMessageBox>
#include <QStyledItemDelegate>
#include <QToolBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace layerscope {

namespace {

constexpr int lineRole = Qt::UserRole;

class RowDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() + 7};
    }

    /// Only the label can be edited.
    QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return index.column() == 0 ? QStyledItemDelegate::createEditor(parent, option, index) : nullptr;
    }
};

QString oneLine(const std::string &text)
{
    return plainShort(replaced(text, "\n", " "));
}

} // namespace

RunsPanel::RunsPanel(Session &session) : m_session(session), m_tree(new QTreeWidget)
{
    m_tree->setAccessibleName(u"Runs; those that are ticked are compared"_s);
    m_tree->setColumnCount(2);
    m_tree->setHeaderHidden(true);
    m_tree->setRootIsDecorated(false);
    m_tree->setItemsExpandable(false);
    m_tree->setIndentation(22);
    m_tree->setItemDelegate(new RowDelegate(m_tree));
    m_tree->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setFocusProxy(m_tree);
    auto *bar = new QToolBar;
    makeActions(*bar);
    auto *hint = new Caption(1);
    hint->setCaption(u"Tick to compare. Double-click to show. Drop a profile to add it."_s);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(bordered(m_tree), 1);
    layout->addWidget(hint);

    // Later, since the change may come from an item that would be deleted under Qt's hands.
    connect(&session.runs, &RunList::changed, this, &RunsPanel::refresh, Qt::QueuedConnection);
    connect(m_tree, &QTreeWidget::itemChanged, this, &RunsPanel::takeEdit);
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &RunsPanel::updateActions);
    connect(m_tree, &QTreeWidget::customContextMenuRequested, this, &RunsPanel::showMenu);
    connect(m_tree, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem *item) {
        if (const Line *line = lineOf(item))
            activate(*line);
    });
    refresh();
    updateActions();
}

void RunsPanel::makeActions(QToolBar &bar)
{
    const auto add = [&](const QString &text, const QString &tip, const std::function<void(const Line &)> &act) {
        QAction *action = bar.addAction(text, this, [this, act] {
            if (const Line *line = currentLine())
                act(Line(*line));
        });
        action->setToolTip(tip);
        m_actions << action;
        return action;
    };
    add(u"Baseline"_s, u"Compare the others with this run"_s,
        [this](const Line &line) { m_session.runs.setBaseline(line.run); });
    QAction *label = add(u"Label"_s, u"Give the run a name of your own (F2)"_s, [this](const Line &) {
        QTreeWidgetItem *item = m_tree->currentItem();
        m_tree->editItem(item->parent() ? item->parent() : item);
    });
    add(u"Note…"_s, u"Write or change the note"_s,
        [this](const Line &line) { showNoteDialog(m_session, this, line.run, noteOf(line)); });
    QAction *remove = add(u"Remove"_s, u"Take it out of the list; its files stay (Del)"_s, [this](const Line &line) {
        if (const std::optional<Note> note = noteOf(line))
            m_session.runs.setNote(line.run, {.subject = note->subject, .label = {}, .text = {}});
        else if (line.isNote)
            m_session.runs.setNote(line.run, std::string());
        else
            removeRun(m_session, this, line.run);
    });
    // Last, so that the others do not move when these come and go.
    m_locate = add(u"Locate…"_s, u"Say where the run is now"_s, [this](const Line &line) { askWhereItIs(line.run); });
    m_accept = add(u"Accept"_s, u"Take the run's changed files for the right ones"_s,
                   [this](const Line &line) { m_session.runs.acceptChange(line.run); });
    for (const auto &[action, key] : {std::pair(label, Qt::Key_F2), {remove, Qt::Key_Delete}}) {
        action->setShortcut(key);
        action->setShortcutContext(Qt::WidgetShortcut);
        m_tree->addAction(action);
    }
}

std::vector<RunsPanel::Line> RunsPanel::linesOfProject() const
{
    const RunList &runs = m_session.runs;
    std::vector<Line> lines;
    for (const Entry &entry : runs.project().entries) {
        const bool isBaseline = entry.id == runs.project().baseline;
        const RunList::Condition condition = runs.conditionOf(entry.id);
        Names states = {isBaseline ? "baseline" : ""};
        Names facts = {entry.location.file};
        if (condition == RunList::Condition::Missing) {
            states.emplace_back("missing");
            facts.emplace_back("It is no longer there. Locate it; its notes are kept.");
        } else if (condition == RunList::Condition::Changed) {
            states.emplace_back("changed");
            facts.push_back(changeWarning(entry).message);
        } else if (entry.location.isPiped()) {
            states.emplace_back("not kept");
            facts = {"It came from standard input, so a project cannot hold it."};
        }
        lines.push_back({.run = entry.id,
                         .text = plain(runs.labelOf(entry.id)),
                         .toolTip = toolTipOf(runs.labelOf(entry.id), facts),
                         .state = plain(joinNonEmpty(states, ", ")),
                         .isTicked = isBaseline || entry.isCompared,
                         .isShown = entry.id == runs.shown(),
                         .isAmiss = condition != RunList::Condition::Unchanged});
        if (!entry.note.empty())
            lines.push_back({.run = entry.id,
                             .text = oneLine(entry.note),
                             .toolTip = toolTipOf("Note", {entry.note}),
                             .isNote = true});
        for (size_t i = 0; i < entry.notes.size(); ++i) {
            const Note &note = entry.notes[i];
            lines.push_back({.run = entry.id,
                             .text = oneLine(note.label + ": " + note.text),
                             .toolTip = toolTipOf(note.label, {note.text}),
                             .isNote = true,
                             .note = i});
        }
    }
    return lines;
}

void RunsPanel::refresh()
{
    std::vector<Line> lines = linesOfProject();
    // Or a label that is being typed would be lost.
    if (lines == m_lines)
        return;
    const bool showsAnother = std::exchange(m_shown, m_session.runs.shown()) != m_session.runs.shown();
    const EntryId current = currentLine() && !showsAnother ? currentLine()->run : m_shown;
    const QSignalBlocker notByUser(m_tree);
    m_tree->clear();
    m_lines = std::move(lines);
    for (size_t i = 0; i < m_lines.size(); ++i) {
        addItem(i);
        if (!m_lines[i].isNote &&
            (m_lines[i].run == current || (!current && m_lines[i].isAmiss && !m_tree->currentItem())))
            m_tree->setCurrentItem(m_tree->topLevelItem(m_tree->topLevelItemCount() - 1));
    }
    m_tree->expandAll();
    updateActions();
}

void RunsPanel::addItem(size_t index)
{
    const Line &line = m_lines[index];
    auto *item = new QTreeWidgetItem({line.text, line.state});
    item->setData(0, lineRole, QVariant::fromValue(index));
    item->setToolTip(0, line.toolTip);
    item->setToolTip(1, line.toolTip);
    QFont font = m_tree->font();
    font.setBold(line.isShown);
    font.setItalic(line.isNote);
    item->setFont(0, font);
    if (line.isAmiss)
        item->setIcon(1, lineIcon("warning"));
    if (line.isNote) {
        m_tree->topLevelItem(m_tree->topLevelItemCount() - 1)->addChild(item);
        item->setFirstColumnSpanned(true);
        return;
    }
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(0, line.isTicked ? Qt::Checked : Qt::Unchecked);
    m_tree->addTopLevelItem(item);
}

void RunsPanel::updateActions()
{
    const Line *line = currentLine();
    for (QAction *action : std::as_const(m_actions))
        action->setEnabled(line != nullptr);
    const RunList::Condition condition = m_session.runs.conditionOf(line ? line->run : EntryId());
    m_locate->setVisible(condition == RunList::Condition::Missing);
    m_accept->setVisible(condition == RunList::Condition::Changed);
}

const RunsPanel::Line *RunsPanel::lineOf(const QTreeWidgetItem *item) const
{
    const Line *line = item ? &m_lines.at(item->data(0, lineRole).value<size_t>()) : nullptr;
    return line && m_session.runs.project().find(line->run) ? line : nullptr;
}

const RunsPanel::Line *RunsPanel::currentLine() const
{
    return lineOf(m_tree->currentItem());
}

std::optional<Note> RunsPanel::noteOf(const Line &line) const
{
    const std::vector<Note> &notes = m_session.runs.project().find(line.run)->notes;
    if (!line.note || *line.note >= notes.size())
        return std::nullopt;
    return notes[*line.note];
}

void RunsPanel::takeEdit(const QTreeWidgetItem *item)
{
    if (!lineOf(item))
        return;
    // The line follows the item, so that refresh() puts the item right if the list does not take the change as it is.
    Line &line = m_lines[item->data(0, lineRole).value<size_t>()];
    const bool isTicked = item->checkState(0) == Qt::Checked;
    if (std::exchange(line.isTicked, isTicked) != isTicked)
        m_session.runs.setCompared(line.run, isTicked);
    if (std::exchange(line.text, item->text(0)) != item->text(0))
        m_session.runs.setLabel(line.run, item->text(0).toStdString());
}

void RunsPanel::activate(const Line &line)
{
    if (m_session.runs.conditionOf(line.run) == RunList::Condition::Missing)
        return askWhereItIs(line.run);
    if (const std::optional<Note> note = noteOf(line))
        m_session.selectOnceShown(line.run, {note->subject});
    m_session.runs.show(line.run);
}

void RunsPanel::askWhereItIs(EntryId run)
{
    if (!m_session.runs.project().find(run))
        return;
    auto *dialog = new QFileDialog(this, u"Folder That Now Holds “%1”"_s.arg(plainShort(m_session.runs.labelOf(run))));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    // The nearest folder of its old place that is still there.
    QString start = fromPath(m_session.runs.project().find(run)->location.file);
    while (!QFileInfo(start).isDir() && QFileInfo(start).path() != start)
        start = QFileInfo(start).path();
    dialog->setDirectory(start);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, run](const QString &folder) { m_session.runs.locate(run, folder); });
    dialog->open();
}

void RunsPanel::showMenu(const QPoint &point)
{
    const Line *line = currentLine();
    if (!line)
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(u"Show"_s, this, [this, run = line->run] { m_session.runs.show(run); });
    menu->addActions(m_actions);
    if (!m_locate->isVisible())
        menu->addAction(m_locate->text(), this, [this, run = line->run] { askWhereItIs(run); });
    menu->addSeparator();
    menu->addActions({&m_session.compareWithFolder, &m_session.compareWithFiles, &m_session.swapSides});
    menu->popup(m_tree->viewport()->mapToGlobal(point));
}

void removeRun(Session &session, QWidget *parent, EntryId run)
{
    const Entry *entry = session.runs.project().find(run);
    const auto isOfRun = [run](const Project::Correction &correction) { return hasElement(correction.runs, run); };
    if (!entry || (!entry->hasUsersWords() && std::ranges::none_of(session.runs.project().corrections, isOfRun)))
        return session.runs.remove(run);
    auto *question = new QMessageBox(
        QMessageBox::Question, u"Remove Run"_s,
        u"Remove “%1” from the list, with its label, notes and pairings?"_s.arg(plainShort(session.runs.labelOf(run))),
        QMessageBox::Yes | QMessageBox::No, parent);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::No);
    QObject::connect(question, &QMessageBox::finished, &session, [&session, run](int answer) {
        if (answer == QMessageBox::Yes)
            session.runs.remove(run);
    });
    question->open();
}

} // namespace layerscope
