#include "core/present/multitext.h"
#include "core/runs/projectfile.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QSettings>
#include <QTableView>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

#include <filesystem>

namespace layerscope::test {

namespace {

const auto layerNote = u"block1/conv2: <i>fuse</i> this"_s;

void copyRuns(const Scratch &folder)
{
    std::filesystem::create_directory(folder.path("work"));
    std::filesystem::copy(sample("onnxruntime-plain"), folder.path("work/plain"));
    std::filesystem::copy(sample("onnxruntime-fused"), folder.path("work/fused"));
    std::filesystem::copy(sample("onnxruntime-fused"), folder.path("work/third"));
}

/// "label|state" for a run, and "- text" for a note.
QStringList runsOf(const Driver &app)
{
    Driver::settle();
    QStringList lines;
    for (QTreeWidgetItemIterator item(app.in<QTreeWidget>("run-list")); *item; ++item)
        lines << ((*item)->parent() ? u"- "_s + (*item)->text(0) : (*item)->text(0) + u'|' + (*item)->text(1));
    return lines;
}

void writeNote(Driver &app, const QString &text)
{
    app.window.session().editNote.trigger();
    auto *dialog = app.window.findChildren<QInputDialog *>().back();
    dialog->setTextValue(text);
    dialog->accept();
    Driver::settle();
}

/// Uses all that a project keeps.
void doADaysWork(Driver &app, const Scratch &folder)
{
    Session &session = app.window.session();
    app.open(folder.path("work/plain"));
    app.in<QTreeWidget>("run-list")->topLevelItem(0)->setText(0, u"Before"_s);
    writeNote(app, u"no fusion"_s);
    session.comparer.compareWith({fromPath(folder.path("work/fused"))});
    Driver::settle();

    app.clickRow(app.in<QTableView>("diff-table"), 0);
    app.trigger(app.named<QWidget>("diff-table"), u"Pair…"_s);
    auto *dialog = app.named<QWidget>("diff-table")->findChild<QDialog *>();
    QListWidget *baseLayers = dialog->findChild<QListWidget *>();
    baseLayers->item(baseLayers->count() - 1)->setCheckState(Qt::Checked);
    dialog->accept();

    session.setDevice({.peakCompute = 123});
    Scope scope = session.document.scope();
    scope.steps = StepRange{.first = 1};
    scope.groups = {{.name = "front", .pattern = "stem"}};
    session.document.setScope(scope);
    app.show("table");
    app.type(app.in<QLineEdit>("table"), u"block1/conv2"_s);
    QTRY_COMPARE(app.table()->model()->rowCount(), 1);
    app.clickRow(app.table(), 0);
    writeNote(app, u"<i>fuse</i> this"_s);
}

void saveADaysWork(const Scratch &folder)
{
    Driver app;
    doADaysWork(app, folder);
    QVERIFY(app.window.projects().saveTo(fromPath(folder.path("work/p.layerscope"))));
}

void checkTheDaysWork(Driver &app)
{
    Session &session = app.window.session();
    QCOMPARE(runsOf(app),
             QStringList({u"Before|baseline"_s, u"- no fusion"_s, u"- "_s + layerNote, u"convnet-fused|"_s}));
    const Scope expected{.steps = StepRange{.first = 1},
                         .groups = {{.name = "front", .pattern = "stem"}},
                         .device = {.peakCompute = 123}};
    QVERIFY(session.document.scope() == expected);
    QVERIFY(app.table()->isVisible());
    QTRY_COMPARE(Driver::column(app.table()), QStringList(u"block1/conv2"_s));
    QCOMPARE(Driver::selectedNames(app.table()), QStringList(u"block1/conv2"_s));
    CHECK_CONTAINS(app.details(), "<i>fuse</i> this");
    app.show("diff-table");
    const Comparison &pair = *session.comparer.comparison();
    QCOMPARE(pair.sets.front().match, Match::User);
    QCOMPARE(pair.sets.front().rows[baseSide].size(), 5U);
}

} // namespace

class ProjectsTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        QSettings().clear();
        QFile::remove(Settings().resumeFile());
    }

    void aDropAddsAndOnCompareNeverReplacesTheBase()
    {
        const Scratch folder;
        copyRuns(folder);
        Driver app(folder.path("work/plain"));
        app.drop({folder.path("work/fused")});
        QCOMPARE(runsOf(app), QStringList({u"convnet-plain|"_s, u"convnet-fused|"_s}));
        QTest::mouseClick(app.in<QToolButton>("messageBar"), Qt::LeftButton);
        Driver::settle();
        app.drop({folder.path("work/third")});
        QCOMPARE(titleOf(*app.window.session().comparer.all()), "plain → fused, third");
        QCOMPARE(app.window.windowTitle(), u"fused – Layerscope"_s);
        const auto *table = app.in<QTableView>("diff-table");
        QCOMPARE(table->model()->headerData(2, Qt::Horizontal).toString(), u"fused"_s);
        QCOMPARE(table->model()->index(0, 2).data(Qt::ForegroundRole).value<QColor>(), Theme::current().better);

        QTreeWidget *list = app.in<QTreeWidget>("compared-runs");
        list->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        Driver::settle();
        QCOMPARE(headlinesOf(*app.window.session().comparer.all()), Names{"third is as fast as fused"});
    }

    void aProjectSurvivesARestart()
    {
        const Scratch folder;
        copyRuns(folder);
        {
            Driver app;
            app.window.projects().resume(ProjectKeeper::Showing::LastView);
            doADaysWork(app, folder);
            QVERIFY(app.window.close());
        }
        Driver app;
        app.window.projects().resume(ProjectKeeper::Showing::LastView);
        Driver::settle();
        checkTheDaysWork(app);
    }

    void notesSurviveACrash()
    {
        {
            Driver app;
            app.window.projects().resume(ProjectKeeper::Showing::LastView);
            app.open(fixture("tensorrt"));
            app.window.session().runs.setNote(app.window.session().runs.shown(), "keep me");
            QTRY_VERIFY(QFile::exists(Settings().resumeFile()) &&
                        contains(contentsOf(toPath(Settings().resumeFile())), "keep me"));
        }
        Driver app;
        app.window.projects().resume(ProjectKeeper::Showing::Nothing);
        app.open(fixture("chrome"));
        QCOMPARE(runsOf(app), QStringList({u"net|"_s, u"- keep me"_s, u"chrome|"_s}));
    }

    void aProjectSurvivesAMoveOfItsFolder()
    {
        const Scratch folder;
        copyRuns(folder);
        saveADaysWork(folder);
        std::filesystem::rename(folder.path("work"), folder.path("a colleague's"));
        QSettings().clear();
        Driver app;
        app.drop({folder.path("a colleague's/p.layerscope")});
        checkTheDaysWork(app);
        QCOMPARE(app.window.windowTitle(), u"Before – p – Layerscope"_s);
        const Outcome outcome = run({"compare", folder.path("a colleague's/p.layerscope")});
        for (const char *part : {"Note on Before: no fusion", "Before, steps 1–5", " user"})
            CHECK_CONTAINS(outcome.out, part);
    }

    void movedRunsAreLocatedAndChangedOnesFlagged()
    {
        const Scratch folder;
        copyRuns(folder);
        saveADaysWork(folder);
        std::filesystem::rename(folder.path("work"), folder.path("moved"));
        const std::string file = folder.write("work/p.layerscope", contentsOf(folder.path("moved/p.layerscope")));
        const std::string profile = readProject(folder.path("moved/p.layerscope")).entries.at(1).location.file;
        folder.write(profile.substr(profile.find("moved/")), contentsOf(profile) + "\n");

        Driver app;
        app.drop({file});
        CHECK_CONTAINS(app.message(), "no longer there");
        QCOMPARE(runsOf(app), QStringList({u"Before|baseline, missing"_s, u"- no fusion"_s, u"- "_s + layerNote,
                                           u"convnet-fused|missing"_s}));
        const QList<QTreeWidget *> lists = app.window.findChildren<QTreeWidget *>();
        const QTreeWidget *list = *std::ranges::find_if(lists, &QWidget::isVisible);
        QWidget *panel = list->parentWidget()->parentWidget();
        app.trigger(panel, u"Locate…"_s);
        emit panel->findChild<QFileDialog *>()->fileSelected(fromPath(folder.path("moved/plain")));
        panel->findChild<QFileDialog *>()->close();
        Driver::settle();
        QCOMPARE(runsOf(app), QStringList({u"Before|baseline"_s, u"- no fusion"_s, u"- "_s + layerNote,
                                           u"convnet-fused|changed"_s}));
        app.show("diff-table");
        CHECK_CONTAINS(plain(allDiagnosticsOf(*app.window.session().comparer.all()).back().message),
                       "have changed since");
        app.window.session().runs.acceptChange(app.window.session().runs.project().entries.at(1).id);
        Driver::settle();
        QCOMPARE(runsOf(app).back(), u"convnet-fused|"_s);
    }

    void aLaterVersionChangesNothing()
    {
        const Scratch folder;
        const std::string later = json("{'layerscope_project': 2}");
        QDir().mkpath(QFileInfo(Settings().resumeFile()).path());
        std::filesystem::copy(folder.write("p.layerscope", later), toPath(Settings().resumeFile()));
        Driver app;
        app.window.projects().resume(ProjectKeeper::Showing::LastView);
        CHECK_CONTAINS(app.message(), "from a later Layerscope");
        app.open(fixture("tensorrt"));
        app.drop({folder.path("p.layerscope")});
        CHECK_CONTAINS(app.message(), "from a later Layerscope");
        QCOMPARE(app.window.windowTitle(), u"net – Layerscope"_s);
        QVERIFY(!app.window.projects().saveTo(fromPath(folder.path("p.layerscope"))));
        QVERIFY(app.window.close());
        QCOMPARE(contentsOf(folder.path("p.layerscope")), later);
        QCOMPARE(contentsOf(toPath(Settings().resumeFile())), later);
    }

    void notesAreNotDiscardedUnasked()
    {
        Driver app(fixture("tensorrt"));
        app.window.session().runs.setNote(app.window.session().runs.shown(), "mine");
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Discard}) {
            QTimer::singleShot(0, [&] { app.window.findChild<QMessageBox *>()->button(answer)->click(); });
            app.window.projects().startAnew();
            QCOMPARE(app.window.session().runs.project().entries.size(), answer == QMessageBox::Cancel ? 1U : 0U);
        }
    }

    void aColleaguesChangesAreNotWrittenOverUnasked()
    {
        const Scratch folder;
        const std::string file = folder.path("p.layerscope");
        Driver app(fixture("tensorrt"));
        app.window.session().runs.setNote(app.window.session().runs.shown(), "mine");
        QVERIFY(app.window.projects().saveTo(fromPath(file)) && app.window.projects().save());
        const std::string theirs = replaced(contentsOf(file), "mine", "theirs");
        folder.write("p.layerscope", theirs);
        QTimer::singleShot(0, [&] { app.window.findChild<QMessageBox *>()->button(QMessageBox::No)->click(); });
        QVERIFY(!app.window.projects().save());
        QCOMPARE(contentsOf(file), theirs);
    }

    void theReportAndAllChartsHoldTheComparison()
    {
        const Scratch folder;
        copyRuns(folder);
        saveADaysWork(folder);
        Driver app;
        app.drop({folder.path("work/p.layerscope")});
        // Though no view has asked for the comparison yet.
        QVERIFY(!app.window.session().comparer.all());
        exportAllCharts(app.window.session(), fromPath(folder.path(".")));
        Driver::settle();
        for (const char *chart :
             {"compare-blocks.svg", "compare-types.svg", "compare-precision.svg", "compare-2-changes.svg"}) {
            const QString text = textOfSvg(contentsOf(folder.path(chart)));
            CHECK_CONTAINS(text, "Before");
            CHECK_CONTAINS(text, "no fusion");
        }
        QTimer::singleShot(0, [&] {
            auto *dialog = app.window.findChild<QFileDialog *>();
            dialog->selectFile(fromPath(folder.path("r.html")));
            static_cast<QDialog *>(dialog)->accept();
        });
        exportHtmlReport(app.window.session(), &app.window);
        Driver::settle();
        const QString page = QString::fromStdString(contentsOf(folder.path("r.html")));
        for (const char *part :
             {"<h1>Before → convnet-fused</h1>", "no fusion", "&lt;i&gt;fuse&lt;/i&gt;", "by hand", "<h2>Verdict</h2>"})
            CHECK_CONTAINS(page, part);
    }

    void runsThatAreNeitherShownNorComparedAreFreed()
    {
        Driver app(fixture("tensorrt"));
        const std::weak_ptr<const Run> first = app.window.session().document.analysis()->run();
        app.drop({fixture("chrome")});
        QTRY_VERIFY(first.expired());
        app.choose(app.named<QComboBox>("runChooser"), u"net"_s);
        QCOMPARE(app.window.windowTitle(), u"net – Layerscope"_s);
    }

    void aJoinedCompanionIsKept()
    {
        const Scratch folder;
        {
            Driver app(folder.write("one/layers", contentsOf(fixture("tensorrt/net.graph.json"))));
            app.drop({folder.write("two/times", contentsOf(fixture("tensorrt/net.profile.json")))});
            QVERIFY(app.window.projects().saveTo(fromPath(folder.path("p.layerscope"))));
        }
        Driver app;
        app.drop({folder.path("p.layerscope")});
        CHECK_CONTAINS(app.totalsIn("table"), "5 layers: 100 µs");
        QCOMPARE(runsOf(app).size(), 1);
        QVERIFY(runsOf(app).front().endsWith(u'|'));
        QVERIFY(!app.window.projects().isModified());
    }
};

LAYERSCOPE_SUITE("ui/window/projects", ProjectsTest)

} // namespace layerscope::test

#include "tst_projects.moc"
