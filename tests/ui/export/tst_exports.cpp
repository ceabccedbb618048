#include "tests/support/driver.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/widgets/tablepanel.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QStatusBar>
#include <QTimer>
#include <QToolButton>

namespace layerscope::test {
namespace {

/// Answers the next file dialog with this path, and waits for the export.
void exportTo(Driver &app, const QString &menuEntry, const std::string &path, const char *inView = nullptr)
{
    QTimer answer;
    QObject::connect(&answer, &QTimer::timeout, [&] {
        auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget());
        if (!dialog)
            return;
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->findChild<QLineEdit *>(u"fileNameEdit"_s)->setText(fromPath(path));
        static_cast<QDialog *>(dialog)->accept();
    });
    answer.start(5);
    app.trigger(inView ? app.named<QWidget>(inView) : &app.window, menuEntry);
}

} // namespace

/// Exporting from the window.
class ExportsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void aDockIsSavedAsItIsSet()
    {
        const Scratch folder;
        Driver app(fixture("tensorrt"));
        app.show("layers-chart");
        app.choose(app.in<QComboBox>("layers-chart"), u"MACs"_s);
        exportTo(app, u"Costliest layers…"_s, folder.path("c.svg"));
        CHECK_CONTAINS(textOfSvg(contentsOf(folder.path("c.svg"))), "147 k");
        CHECK_CONTAINS(app.window.statusBar()->currentMessage(), "Saved");
        QCOMPARE(Settings().exportFolder(), QDir::cleanPath(fromPath(folder.path())));
    }

    void aPictureIsCopied()
    {
        Driver app(fixture("tensorrt"));
        QApplication::clipboard()->clear();
        app.trigger(&app.window, u"Copy Timeline"_s);
        QCOMPARE(QApplication::clipboard()->image().width(), 2 * 1440);
    }

    void csvHasTheRowsOnShow()
    {
        const Scratch folder;
        Driver app(fixture("tensorrt"));
        app.type(app.in<QLineEdit>("table"), u"avg_us>35"_s);
        QTRY_COMPARE(Driver::column(app.table()).size(), 1);
        exportTo(app, u"Save as CSV…"_s, folder.path("t.csv"), "table");
        const QString csv = QString::fromStdString(contentsOf(folder.path("t.csv")));
        QCOMPARE(csv.count(u'\n'), 2);
        CHECK_CONTAINS(csv, "/body/a/Conv + /body/a/Relu,2,Convolution,FP16,40,");
    }

    void theHtmlReportIsThatOfTheCommandLine()
    {
        const Scratch folder;
        Driver app(fixture("tensorrt"));
        exportTo(app, u"&HTML Report…"_s, folder.path("r.html"));
        const QString html = QString::fromStdString(contentsOf(folder.path("r.html")));
        CHECK_CONTAINS(html, "<svg");
        QVERIFY(html == run({"report", fixture("tensorrt"), "--format", "html"}).out);
    }

    void closingTheWindowFinishesAllCharts()
    {
        const Scratch folder;
        Driver app(fixture("tensorrt"));
        exportAllCharts(app.window.session(), fromPath(folder.path()));
        QVERIFY(QDir(fromPath(folder.path())).isEmpty());
        app.window.close();
        QVERIFY(contentsOf(folder.path("layers.png")).starts_with("\x89PNG"));
        CHECK_CONTAINS(textOfSvg(contentsOf(folder.path("graph.svg"))), "head/fc");
        QVERIFY(!std::filesystem::exists(folder.path("memory.svg")));
    }

    void allChartsAsksBeforeReplacing_data()
    {
        QTest::addColumn<bool>("agrees");
        QTest::newRow("yes") << true;
        QTest::newRow("no") << false;
    }

    void allChartsAsksBeforeReplacing()
    {
        QFETCH(bool, agrees);
        const Scratch folder;
        const std::string earlier = folder.write("layers.png", "earlier");
        Driver app(fixture("tensorrt"));
        bool wasAsked = false;
        QTimer answer;
        connect(&answer, &QTimer::timeout, [&] {
            if (auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget())) {
                wasAsked = true;
                box->button(agrees ? QMessageBox::Yes : QMessageBox::No)->click();
            }
        });
        answer.start(5);
        exportTo(app, u"&All Charts…"_s, folder.path());
        QVERIFY(wasAsked);
        QCOMPARE(contentsOf(earlier).starts_with("\x89PNG"), agrees);
    }

    void anExportCanBeCancelled()
    {
        const Scratch folder;
        Driver app(fixture("tensorrt"));
        auto *cancel = app.named<QToolButton>("cancel");
        exportAllCharts(app.window.session(), fromPath(folder.path()));
        QVERIFY(cancel->isVisible());
        QCOMPARE(cancel->text(), u"Cancel export"_s);
        cancel->click();
        Driver::settle();
        QVERIFY(!cancel->isVisible());
        CHECK_CONTAINS(app.window.statusBar()->currentMessage(), "Cancelled");
        QVERIFY(QDir(fromPath(folder.path())).isEmpty());
    }

    void aLargeCopyArrivesWhole()
    {
        MadeTrace trace;
        for (int i = 0; i < 600; ++i)
            trace.call("op" + std::to_string(i), {10 * i, 5});
        const Scratch folder;
        Driver app(folder.write("t.json", trace.text()));
        app.window.session().selection.clear();
        app.in<TablePanel>("table")->copy();
        QVERIFY(Job::anyRunning());
        Driver::settle();
        QCOMPARE(QApplication::clipboard()->text().count(u'\n'), 601);
    }

    void aFailedPictureNamesItsCause()
    {
        const Scratch folder;
        const Outcome result = shell(folder, "trap '' XFSZ; ulimit -f 1; \"$0\" export " + fixture("tensorrt") +
                                                 " --chart layers -o c.png");
        CHECK_CONTAINS(result.err, "File too large");
        QVERIFY(QDir(fromPath(folder.path())).isEmpty());
    }

    void anInputIsNeverWrittenOver()
    {
        const Scratch folder;
        const std::string bytes = contentsOf(fixture("tensorrt/net.profile.json"));
        const std::string file = folder.write("odd.csv", bytes);
        Driver app(file);
        exportTo(app, u"Save as CSV…"_s, file, "table");
        CHECK_CONTAINS(app.message(), "never written to");
        QCOMPARE(contentsOf(file), bytes);
    }
};

LAYERSCOPE_SUITE("ui/export/exports", ExportsTest)

} // namespace layerscope::test

#include "tst_exports.moc"
