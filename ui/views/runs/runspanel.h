#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QToolBar;
class QTreeWidget;
class QTreeWidgetItem;

namespace layerscope {

/// The Runs list: each run with its label, its part in the comparison, its notes, and whether its files are still
/// there.
class RunsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit RunsPanel(Session &session);

private:
    /// What one item shows.
    struct Line {
        EntryId run;
        QString text;
        QString toolTip;
        bool isNote = false;
        /// Of a note: its place in Entry::notes, or none for that on the run.
        std::optional<size_t> note = {};
        QString state = {};
        bool isTicked = false;
        bool isShown = false;
        bool isAmiss = false;

        bool operator==(const Line &) const = default;
    };

    void makeActions(QToolBar &bar);
    std::vector<Line> linesOfProject() const;
    void refresh();
    void addItem(size_t index);
    void updateActions();
    /// Null if there is none, or if its run has just been removed.
    const Line *lineOf(const QTreeWidgetItem *item) const;
    const Line *currentLine() const;
    std::optional<Note> noteOf(const Line &line) const;
    void takeEdit(const QTreeWidgetItem *item);
    void activate(const Line &line);
    void askWhereItIs(EntryId run);
    void showMenu(const QPoint &point);

    Session &m_session;
    QTreeWidget *m_tree;
    std::vector<Line> m_lines;
    EntryId m_shown;
    /// Those that need a current run.
    QList<QAction *> m_actions;
    QAction *m_locate = nullptr;
    QAction *m_accept = nullptr;
};

/// Takes the run out of the list, after asking if a label, a note or a pairing would go with it.
void removeRun(Session &session, QWidget *parent, EntryId run);

} // namespace layerscope
