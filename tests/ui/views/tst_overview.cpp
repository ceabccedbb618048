#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QSettings>
#include <QTextBrowser>

namespace layerscope::test {
namespace {

/// A point of the chart whose tooltip holds the text.
QPoint pointOn(FigureWidget *chart, const QString &text)
{
    chart->repaint();
    for (int y = 0; y < chart->height(); y += 4) {
        for (int x = 0; x < chart->width(); x += 4) {
            if (const auto hit = chart->figure()->hitAt({x, y}); hit && hit->toolTip.contains(text))
                return {x, y};
        }
    }
    return {};
}

} // namespace

class OverviewTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void chartsAndFindingsShareTheSelection()
    {
        Driver app(sample("onnxruntime-fused"));
        const auto chosen = [&] {
            return plain(app.window.session()
                             .document.profile()
                             .network.layers[app.window.session().selection.highlight().layers().at(0)]
                             .type);
        };
        app.show("types");
        auto *chart = app.in<FigureWidget>("types");
        QTest::mouseClick(chart, Qt::LeftButton, {}, pointOn(chart, u"MaxPool"_s));
        QCOMPARE(chosen(), u"MaxPool"_s);

        QTest::keyClick(chart, Qt::Key_Down);
        QCOMPARE(chosen(), u"Conv"_s); // The first bar.
        QTest::keyClick(chart, Qt::Key_Down);
        QCOMPARE(chosen(), u"MaxPool"_s);

        app.show("findings");
        auto *findings = app.in<QTextBrowser>("findings");
        QTest::keyClick(findings, Qt::Key_Tab); // To the first link.
        QTest::keyClick(findings, Qt::Key_Return);
        QCOMPARE(app.window.session().selection.refs().at(0).event(),
                 app.window.session().document.profile().timeline.steps.front().event);
    }

    void onlyChartsThatSaySomethingShow_data()
    {
        QTest::addColumn<std::string>("path");
        QTest::addColumn<QString>("shown");
        addRow("one precision, and a roofline", sample("onnxruntime-fused"),
               u"blocks-chart distribution layers-chart roofline steps treemap types"_s);
        addRow("calculators with as many calls each", sample("mediapipe-synthetic"),
               u"critical-path frames layers-chart treemap types"_s);
    }

    void onlyChartsThatSaySomethingShow()
    {
        QFETCH(const std::string, path);
        Driver app(path);
        app.show("findings");
        QStringList shown;
        for (const ChartSpec &chart : allCharts()) {
            if (chart.dock && app.window.findChild<View *>(plain(chart.dock->id))->isVisible())
                shown << plain(chart.dock->id);
        }
        shown.sort();
        QTEST(shown.join(u' '), "shown");
    }

    void theFactsAreFoldedToTen()
    {
        Driver app(sample("paddle-synthetic"));
        app.show("facts");
        auto *facts = app.in<QTextBrowser>("facts");
        const auto rowCount = [&] { return facts->toHtml().count(u"<tr>"_s); };
        QVERIFY(rowCount() > 5 && rowCount() <= 11); // With the link.
        emit facts->anchorClicked(QUrl(u"#fold"_s));
        QVERIFY(rowCount() > 11);
        QVERIFY(!facts->toPlainText().contains(u"Origins"_s));
    }

    void everyChartWithADockIsInTheWindow()
    {
        const Driver app;
        size_t docks = 0;
        for (const ChartSpec &chart : allCharts()) {
            if (!chart.dock)
                continue;
            QVERIFY2(app.window.findChild<View *>(plain(chart.dock->id)), chart.dock->id.data());
            ++docks;
        }
        QCOMPARE(docks, 19U);
    }

    void aControlRebuildsItsChartInTheBackground()
    {
        Driver app(fixture("tensorrt"));
        app.show("layers-chart");
        const auto *chart = app.in<FigureWidget>("layers-chart");
        const QString before = chart->figure()->title;
        auto *measure = app.in<QComboBox>("layers-chart");
        measure->setCurrentText(u"MACs"_s);
        emit measure->activated(measure->currentIndex());
        QCOMPARE(chart->figure()->title, before);
        Driver::settle();
        CHECK_CONTAINS(chart->figure()->title, "MACs");
    }
};

LAYERSCOPE_SUITE("ui/views/overview", OverviewTest)

} // namespace layerscope::test

#include "tst_overview.moc"
