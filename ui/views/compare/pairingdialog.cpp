#include "ui/views/compare/pairingdialog.h"

#include "core/present/showntables.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace layerscope {

namespace {

constexpr int rowRole = Qt::UserRole;

/// The rows of one run, with those of the selected sets ticked and on top.
QListWidget *makeList(const Comparison &pair, size_t side, const std::function<bool(const Refs &)> &isSelected)
{
    const Analysis &run = *pair.runs[side];
    const Table &table = run.table(pair.rowsOf);
    std::vector<bool> isTicked(table.rowCount);
    for (size_t set = 0; set < pair.sets.size(); ++set) {
        if (!isSelected(pair.table.subjectsOf(set)))
            continue;
        for (const uint32_t row : pair.sets[set].rows[side])
            isTicked[row] = true;
    }
    Rows rows = table.allRows();
    std::ranges::stable_partition(rows, [&](uint32_t row) { return isTicked[row]; });

    auto *list = new QListWidget;
    list->setUniformItemSizes(true);
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setAccessibleName(plain(pair.labels[side]));
    for (const uint32_t row : rows) {
        const std::string name = pairingNameOf(table, row);
        const std::string label = pair.rowsOf == tables::blocks ? name : labelOfRow(run, table, row);
        auto *item =
            new QListWidgetItem(plainShort(label) + u"  ·  "_s + quantity(pair.costs[side].cost[row], pair.unit), list);
        item->setCheckState(isTicked[row] ? Qt::Checked : Qt::Unchecked);
        item->setData(rowRole, row);
        item->setToolTip(toolTipOf(name));
    }
    return list;
}

Rows tickedRows(const QListWidget &list)
{
    Rows rows;
    for (int i = 0; i < list.count(); ++i) {
        if (list.item(i)->checkState() == Qt::Checked)
            rows.push_back(list.item(i)->data(rowRole).toUInt());
    }
    return rows;
}

/// What is ticked stays in sight.
void narrow(const QListWidget &list, const QString &text)
{
    for (int i = 0; i < list.count(); ++i) {
        QListWidgetItem *item = list.item(i);
        const bool fits =
            item->text().contains(text, Qt::CaseInsensitive) || item->toolTip().contains(text, Qt::CaseInsensitive);
        item->setHidden(!fits && item->checkState() != Qt::Checked);
    }
}

} // namespace

void showPairingDialog(Session &session, QWidget *parent)
{
    const Comparer &comparer = session.comparer;
    const ComparisonPtr pair = comparer.comparison();
    const Sides<EntryId> runs = {comparer.entries().front(), comparer.entries()[comparer.focus()]};
    auto *dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Correct a Pairing"_s);
    dialog->resize(860, 520);
    auto *layout = new QGridLayout(dialog);
    QString help =
        u"Tick the %1s that do the same work. They leave their rows and make one of their own; ticked in one run "
        u"only, they go with nothing in the other."_s.arg(plain(pair->noun()));
    if (comparer.entries().size() > 2)
        help += u" For another run, first click it above the docks."_s;
    layout->addWidget(makeNote(help), 0, 0, 1, 2);
    auto *filter = new QLineEdit;
    filter->setPlaceholderText(u"Find a name"_s);
    filter->setAccessibleName(u"Find a name"_s);
    layout->addWidget(filter, 1, 0, 1, 2);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *accept = buttons->addButton(u"Pair These"_s, QDialogButtonBox::AcceptRole);
    const auto isSelected = session.selection.test();
    const Sides<QListWidget *> lists = {makeList(*pair, baseSide, isSelected), makeList(*pair, newSide, isSelected)};
    const Sides<QLabel *> sums = {makeNote(), makeNote()};
    const auto showSums = [=] {
        size_t count = 0;
        for (const size_t side : {baseSide, newSide}) {
            const Rows rows = tickedRows(*lists[side]);
            count += rows.size();
            sums[side]->setText(u"%1: %2 ticked, %3"_s.arg(plain(pair->labels[side]), QString::number(rows.size()),
                                                           quantity(pair->costs[side].costOf(rows), pair->unit)));
        }
        accept->setEnabled(count > 0);
    };
    for (const size_t side : {baseSide, newSide}) {
        layout->addWidget(sums[side], 2, static_cast<int>(side));
        layout->addWidget(bordered(lists[side]), 3, static_cast<int>(side));
        layout->setColumnStretch(static_cast<int>(side), 1);
        QObject::connect(lists[side], &QListWidget::itemChanged, dialog, showSums);
        QObject::connect(filter, &QLineEdit::textChanged, dialog,
                         [list = lists[side]](const QString &text) { narrow(*list, text); });
    }
    showSums();
    layout->addWidget(buttons, 4, 0, 1, 2);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, pair, runs, lists] {
        Pairing pairing{.table = std::string(pair->rowsOf.key()), .rows = {}};
        for (const size_t side : {baseSide, newSide}) {
            for (const uint32_t row : tickedRows(*lists[side]))
                pairing.rows[side].push_back(pairingNameOf(pair->runs[side]->table(pair->rowsOf), row));
        }
        session.runs.addCorrection({.runs = runs, .pairing = std::move(pairing)});
    });
    dialog->open();
}

} // namespace layerscope
