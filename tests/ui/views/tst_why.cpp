#include "tests/support/driver.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QDialog>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>
#include <QTextBrowser>

namespace layerscope::test {
namespace {

/// Fills the dialog's boxes from the first on, and presses Return.
void typeDevice(Driver &app, const QStringList &texts)
{
    app.window.session().chooseDevice.trigger();
    auto *dialog = app.window.findChild<QDialog *>();
    const QList<QLineEdit *> boxes = dialog->findChildren<QLineEdit *>();
    for (qsizetype i = 0; i < texts.size(); ++i)
        QTest::keyClicks(boxes.at(i), texts[i]);
    QTest::keyClick(boxes.front(), Qt::Key_Return);
    Driver::settle();
}

} // namespace

class WhyTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }
    void cleanup() { QSettings().clear(); }

    void typedPeaksAreRememberedForTheirDeviceAlone()
    {
        const DeviceSettings typed{.peakCompute = 1024, .peakBandwidth = 16.5, .clockMegahertz = 800};
        {
            Driver app(sample("npu-synthetic"));
            app.show("roofline");
            const size_t series = app.in<FigureWidget>("roofline")->figure()->legend.size();
            typeDevice(app, {u"800"_s, u"1024"_s, u"16.5"_s});
            QCOMPARE(app.in<FigureWidget>("roofline")->figure()->legend.size(), series + 1);
        }
        Driver app(fixture("pytorch-why"));
        QVERIFY(app.window.session().document.scope().device == DeviceSettings());
        app.open(sample("npu-synthetic"));
        QVERIFY(app.window.session().document.scope().device == typed);
    }

    void whatIsNoNumberIsNotTaken()
    {
        Driver app(sample("npu-synthetic"));
        typeDevice(app, {u"1,000"_s});
        QVERIFY(app.window.findChild<QDialog *>()->isVisible());
        QVERIFY(!app.window.session().document.scope().device.clockMegahertz);
    }

    void aGapOnTheTimelineTellsItsCause()
    {
        const Driver app(fixture("pytorch-why"));
        const TimelineWidget *timeline = app.timeline();
        const auto row =
            std::ranges::find(timeline->scene().rows(), TimelineScene::Row::Kind::Gaps, &TimelineScene::Row::kind);
        QVERIFY(row != timeline->scene().rows().end());
        timeline->verticalScrollBar()->setValue(row->top);
        const QPoint inGap(static_cast<int>(timeline->frame().xOf(fromMicros(400))),
                           timeline->frame().yOf(timeline->scene(), row->top) + 6);
        QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, inGap);
        Driver::settle();
        CHECK_CONTAINS(app.details(), "aten::stack");
        CHECK_CONTAINS(app.details(), "prepare (train.py:30)");
    }

    void triflesAreFoldedUntilAskedFor()
    {
        Driver app(fixture("tensorrt"));
        app.show("findings");
        auto *text = app.in<QTextBrowser>("findings");
        CHECK_CONTAINS(text->toPlainText(), "Unaligned channels that the data or the task sets");
        const auto below = [&] { return text->toPlainText().section(u"Unaligned channels"_s, 1); };
        CHECK_CONTAINS(below(), "An image's colours");
        QVERIFY(!below().contains(u"body/a/Conv + Relu"_s));
        const QString html = text->toHtml();
        const qsizetype link = html.indexOf(u"fold:"_s, html.indexOf(u"Unaligned channels"_s));
        emit text->anchorClicked(QUrl(html.mid(link).section(u'"', 0, 0)));
        CHECK_CONTAINS(below(), "body/a/Conv + Relu");
    }

    void aLargeRunShowsFirstAndExplainsAfterwards()
    {
        MadeTrace trace;
        for (int i = 0; i < 70'000; ++i)
            trace.call("op", {20 * i, 5}).kernel("k", 20 * i + 1, {20 * i + 6, 2});
        const Scratch folder;
        Driver app;
        const Document &document = app.window.session().document;
        std::vector<Depth> depths;
        const QObject listener;
        connect(&document, &Document::changed, &listener, [&] { depths.push_back(document.analysis()->depth()); });
        app.open(folder.write("t.json", trace.text()));
        QCOMPARE(depths, (std::vector{Depth::Quick, Depth::Full}));
        app.show("findings");
        CHECK_CONTAINS(app.in<QTextBrowser>("findings")->toPlainText(), "launch-bound");
    }
};

LAYERSCOPE_SUITE("ui/views/why", WhyTest)

} // namespace layerscope::test

#include "tst_why.moc"
