#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/models/cells.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"

#include <QAbstractItemView>
#include <QInputDialog>
#include <QSettings>
#include <QTreeView>

namespace layerscope::test {
namespace {

/// The rows that are on show, from the top.
QModelIndexList openRows(const Driver &app)
{
    const auto *tree = app.in<QTreeView>("tree");
    QModelIndexList rows;
    for (QModelIndex row = tree->model()->index(0, 0); row.isValid(); row = tree->indexBelow(row))
        rows << row;
    return rows;
}

QModelIndex openRow(const Driver &app, const QString &name)
{
    for (const QModelIndex &row : openRows(app)) {
        if (row.data() == name)
            return row;
    }
    return {};
}

void click(const Driver &app, const QString &name, Qt::KeyboardModifiers modifiers = {})
{
    const QModelIndex row = openRow(app, name);
    app.tree()->scrollTo(row);
    QTest::mouseClick(app.tree()->viewport(), Qt::LeftButton, modifiers, app.tree()->visualRect(row).center());
    Driver::settle();
}

} // namespace

class BlockViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void theTreeOpensOnTheSplitAndSelectsAllInABlock()
    {
        const Driver app(sample("pytorch-compiled"));
        QCOMPARE(openRow(app, u"mlp ×4"_s).siblingAtColumn(2).data(), u"54.6%"_s);
        QCOMPARE(openRow(app, u"attn ×4"_s).siblingAtColumn(2).data(), u"14.3%"_s);
        QCOMPARE(openRow(app, u"norm* ×8"_s).siblingAtColumn(1).data(), u"≤ 8.97 ms"_s);

        click(app, u"mlp ×4"_s);
        CHECK_CONTAINS(app.totalsIn("table"), "12 of 34 layers selected: 29.8 ms, 54.6%");
        CHECK_CONTAINS(app.details(), "down ×4");
        QCOMPARE(app.cards(0).front(), u"blocks.1.mlp.up"_s);
    }

    void aBarIsSplitByPass()
    {
        const Driver app(fixture("pytorch"));
        const auto parts = openRow(app, u"Linear"_s).siblingAtColumn(2).data(BarPartsRole).value<BarParts>();
        QCOMPARE(parts.at(0).colour, Colours::ofPass(Pass::Forward));
        QCOMPARE(parts.at(1).colour, Colours::ofPass(Pass::Backward));
        QCOMPARE(parts.at(1).share / parts.at(0).share, 60.0 / 40);
    }

    void aSelectionBecomesABlockThatOutlastsAReload()
    {
        Driver app(sample("pytorch-compiled"));
        click(app, u"mlp ×4"_s);
        click(app, u"attn ×4"_s, Qt::ControlModifier);
        app.window.session().groupAsBlock.trigger();
        auto *dialog = app.window.findChild<QInputDialog *>();
        dialog->setTextValue(u"<b>mine"_s);
        dialog->accept();
        Driver::settle();
        QCOMPARE(openRow(app, u"<b>mine (yours)"_s).siblingAtColumn(2).data(), u"68.9%"_s);

        app.window.session().document.reload();
        Driver::settle();
        QVERIFY(openRow(app, u"<b>mine (yours)"_s).isValid());
        app.window.session().removeGroups.trigger();
        Driver::settle();
        QVERIFY(!openRow(app, u"<b>mine (yours)"_s).isValid());
    }

    void theIcicleSelectsAndZooms()
    {
        Driver app(sample("pytorch-compiled"));
        app.show("blocks-chart");
        auto *chart = app.in<FigureWidget>("blocks-chart");
        const auto selectedAt = [&](QPoint point) {
            chart->grab();
            QTest::mouseClick(chart, Qt::LeftButton, {}, point);
            return app.window.session().selection.refs();
        };
        const QPoint left(20, 40);
        const QPoint right(chart->width() * 85 / 100, 40);
        const Refs costliest = selectedAt(left);
        QVERIFY(costliest.at(0).block());
        QVERIFY(selectedAt(right) != costliest);
        QTest::mouseDClick(chart, Qt::LeftButton, {}, left);
        QCOMPARE(selectedAt(right), costliest);
    }
};

LAYERSCOPE_SUITE("ui/views/blockviews", BlockViewsTest)

} // namespace layerscope::test

#include "tst_blockviews.moc"
