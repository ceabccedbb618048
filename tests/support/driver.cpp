#include "tests/support/driver.h"

#include "ui/fusion/fusioncanvas.h"
#include "ui/models/listingmodel.h"
#include "ui/models/treemodel.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>
#include <QTreeView>

namespace layerscope::test {

Driver::Driver(const std::string &path)
{
    for (QAbstractItemModel *model : window.findChildren<QAbstractItemModel *>()) {
        if (qobject_cast<TableModel *>(model) || qobject_cast<TreeModel *>(model) ||
            qobject_cast<ListingModel *>(model))
            new QAbstractItemModelTester(model, model);
    }
    window.resize(1366, 768);
    window.show();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    if (!path.empty())
        open(path);
}

void Driver::settle()
{
    int quietRounds = 0;
    while (quietRounds < 3) {
        QTest::qWait(2);
        quietRounds = Job::anyRunning() ? 0 : quietRounds + 1;
    }
}

void Driver::open(const std::string &path)
{
    window.session().document.open({QString::fromStdString(path)});
    settle();
}

void Driver::show(const char *view)
{
    window.raiseView(QString::fromLatin1(view));
    settle();
}

void Driver::trigger(const QWidget *within, const QString &text)
{
    for (QMenu *menu : within->findChildren<QMenu *>())
        emit menu->aboutToShow(); // Some are filled only now.
    const auto actions = within->findChildren<QAction *>();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    QVERIFY2(action != actions.end(), qPrintable(text));
    (*action)->trigger();
    settle();
}

QString Driver::totalsIn(const char *view) const
{
    return named<QWidget>(view)->findChild<QLabel *>(u"totals"_s)->text();
}

void Driver::drop(const Names &paths)
{
    QList<QUrl> urls;
    for (const std::string &path : paths)
        urls << QUrl::fromLocalFile(QString::fromStdString(path));
    QMimeData data;
    data.setUrls(urls);
    // To the native window, which finds the widget under the pointer as it does for a real drop.
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &enter);
    QApplication::sendEvent(window.windowHandle(), &drop);
    settle();
}

void Driver::type(QWidget *widget, const QString &text)
{
    QTest::keyClicks(widget, text);
    settle();
}

void Driver::choose(QComboBox *box, const QString &text)
{
    const int wanted = box->findText(text);
    QVERIFY2(wanted >= 0, qPrintable(text));
    while (box->currentIndex() != wanted)
        QTest::keyClick(box, box->currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
    settle();
}

QAbstractItemView *Driver::table() const
{
    return in<QTableView>("table");
}
QAbstractItemView *Driver::tree() const
{
    return in<QTreeView>("tree");
}
FusionCanvas *Driver::fusion() const
{
    return in<FusionCanvas>("fusion");
}
TimelineWidget *Driver::timeline() const
{
    return in<TimelineWidget>("timeline");
}
QString Driver::details() const
{
    return in<QTextBrowser>("details")->toPlainText();
}

QString Driver::message() const
{
    const QLabel *label = in<QLabel>("messageBar");
    return label->isVisible() ? label->text() : QString();
}

QStringList Driver::column(const QAbstractItemView *view, int column)
{
    QStringList cells;
    for (int row = 0; row < view->model()->rowCount(); ++row)
        cells << view->model()->index(row, column).data().toString();
    return cells;
}

QStringList Driver::selectedNames(const QAbstractItemView *view)
{
    QStringList names;
    for (const QModelIndex &index : view->selectionModel()->selectedRows())
        names << index.data().toString();
    return names;
}

void Driver::clickRow(QAbstractItemView *view, int row, Qt::KeyboardModifiers modifiers)
{
    view->scrollTo(view->model()->index(row, 0));
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers,
                      view->visualRect(view->model()->index(row, 0)).center());
    settle();
}

void Driver::clickHeading(const QString &label)
{
    const QHeaderView *header = in<QTableView>("table")->horizontalHeader();
    for (int section = 0; section < header->count(); ++section) {
        if (header->model()->headerData(section, Qt::Horizontal) == label)
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                              {header->sectionViewportPosition(section) + 20, 8});
    }
    settle();
}

QStringList Driver::cards(size_t column) const
{
    QStringList titles;
    for (const FusionMap::Card &card : fusion()->drawing().map().columns[column].cards)
        titles << plain(card.title);
    return titles;
}

void Driver::clickCard(size_t column, size_t card)
{
    QTest::mouseClick(fusion()->viewport(), Qt::LeftButton, {}, fusion()->drawing().rectOf({column, card}).center());
    settle();
}

QPoint Driver::sliceAt(std::string_view name) const
{
    const TimelineScene &scene = timeline()->scene();
    const Events &events = scene.profile().timeline.events;
    const EventId event(std::ranges::find(events.name, scene.profile().strings.find(name)) - events.name.begin());
    return {static_cast<int>(timeline()->frame().xOf(events.start[event] + events.duration[event] / 2)),
            timeline()->frame().yOf(scene, scene.topOf(event).value_or(0)) + 5};
}

} // namespace layerscope::test
