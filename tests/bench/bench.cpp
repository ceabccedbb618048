// The parts of the benchmark that run inside a process. run.py calls them; each prints one line of JSON.
#include "app/desktop/desktop.h"
#include "core/analysis/ranking.h"
#include "core/io/trace/tracestream.h"
#include "core/io/trace/tracewindows.h"
#include "core/support/cpusection.h"
#include "ui/export/exports.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/timeline/timelinepainter.h"
#include "ui/widgets/tablepanel.h"
#include "ui/window/mainwindow.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QLineEdit>
#include <QPainter>
#include <QSettings>
#include <QTemporaryDir>
#include <QThreadPool>
#include <QTimer>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <random>
#include <sqlite3.h>
#include <sstream>

using namespace layerscope;

namespace {

double millisOf(const std::function<void()> &work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Ten million slices on eight threads, four deep, drawn at random places and zooms.
nlohmann::ordered_json timelineFrames()
{
    const auto run = std::make_shared<Run>();
    Profile *profile = &run->profile;
    run->format = std::make_unique<FormatExtension>(*profile);
    run->metrics = run->format->metrics();
    run->tables = sharedTables();
    std::mt19937_64 random(1);
    profile->timeline.axes.add({"Benchmark"});
    for (int thread = 0; thread < 8; ++thread) {
        const TrackId track = profile->timeline.tracks.add({"Thread " + std::to_string(thread)});
        for (Nanos now = 0, count = 0; count < 1'250'000; count += 4) {
            const auto length = static_cast<Nanos>(4000 + random() % 60'000);
            for (Nanos depth = 0; depth < 4; ++depth)
                profile->timeline.events.add(track,
                                             profile->strings.intern("operator " + std::to_string(random() % 50)),
                                             Role::Operator, now + 400 * depth, length - 800 * depth);
            now += length + 500;
        }
    }
    profile->finish();
    const TimelineScene scene(std::make_shared<TimelineData>(Analysis(run, {}), std::make_shared<Colours>(*profile)),
                              AxisId(0), 17);
    QImage image(1920, 600, QImage::Format_RGB32);
    Numbers times;
    for (int i = 0; i < 400; ++i) {
        const Nanos length = scene.extent().length() >> (i % 20);
        const auto start = static_cast<Nanos>(random() % static_cast<uint64_t>(scene.extent().length() - length + 1));
        const TimelineFrame frame{image.rect().adjusted(0, TimelinePainter::rulerHeight, 0, 0), 160, 0,
                                  TimeWindow::fitting({start, start + length}, 1760)};
        times.push_back(millisOf([&] {
            image.fill(Qt::white);
            QPainter painter(&image);
            TimelinePainter(painter, scene, frame, Theme::light()).paintRows();
        }));
    }
    std::ranges::sort(times);
    return {{"median_ms", times[times.size() / 2]}, {"p95_ms", times[times.size() * 95 / 100]}};
}

/// The floor of a load: reading the file's windows, and simdjson's first stage. Gives how many it could scan.
size_t scanWindows(const std::string &path)
{
    const InputFile file = InputFile::onDisk(path);
    const ByteSourcePtr source = file.open({});
    const auto windows = windowsOf(*source, file.storedSize(), StreamOptions().windowBytes);
    JsonTokens tokens;
    size_t scanned = 0;
    for (TraceWindow window; windows->read(window);) {
        if (!window.comma)
            continue;
        char *array = window.buffer.data() + window.start - 1;
        array[0] = '[';
        array[*window.comma + 1] = ']';
        scanned += tokens.scan({array, *window.comma + 2}) ? 1 : 0;
    }
    return scanned;
}

/// The floor of opening an export of Nsight Systems: stepping through its events, without reading a value.
size_t stepThroughExport(const std::string &path)
{
    sqlite3 *database = nullptr;
    sqlite3_open_v2(path.c_str(), &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    size_t rows = 0;
    for (const std::string table : {"NVTX_EVENTS", "CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_KERNEL"}) {
        sqlite3_stmt *statement = nullptr;
        sqlite3_prepare_v2(database, ("SELECT * FROM " + table).c_str(), -1, &statement, nullptr);
        while (sqlite3_step(statement) == SQLITE_ROW)
            ++rows;
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    return rows;
}

/// Runs a command of the program, and says how much of its CPU time more cores would have shared.
int printSharedTime(const Names &command)
{
    std::ostringstream ignored;
    const ExitStatus status = runProgram(desktopProgram(), command, {.out = ignored, .err = std::cerr});
    std::cout << std::chrono::duration<double>(CpuSection::sharedTime()).count() << '\n';
    return static_cast<int>(status);
}

double residentMegabytes()
{
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages; // The second number.
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Answers the file dialog, if one is open.
void saveAs(const QString &path)
{
    if (auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget())) {
        dialog->findChild<QLineEdit *>(u"fileNameEdit"_s)->setText(path);
        static_cast<QDialog *>(dialog)->accept();
    }
}

/// How long until all work that the action set off is done, and the longest gap between the ticks of a timer.
nlohmann::ordered_json timesOf(const std::function<void()> &action)
{
    const QTemporaryDir folder;
    QEventLoop loop;
    QElapsedTimer sinceTick;
    qint64 blocked = 0;
    int quietTicks = 0;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] {
        blocked = std::max(blocked, sinceTick.restart());
        const bool isBusy = Job::anyRunning() || QThreadPool::globalInstance()->activeThreadCount() > 0 ||
                            QApplication::activeModalWidget();
        quietTicks = isBusy ? 0 : quietTicks + 1;
        saveAs(folder.filePath(u"export"_s));
        if (quietTicks > 10)
            loop.quit();
    });
    const double all = millisOf([&] {
        ticks.start(1);
        sinceTick.start();
        QTimer::singleShot(0, &loop, action);
        loop.exec();
    });
    return {{"all_ms", all}, {"blocked_ms", blocked}};
}

nlohmann::ordered_json windowTimes(const QString &path)
{
    MainWindow window;
    window.resize(1920, 1080);
    window.show();
    QApplication::processEvents();
    Session &session = window.session();
    const QTemporaryDir charts;
    const auto table = [&] { return window.findChild<QWidget *>(u"table"_s)->findChild<TablePanel *>(); };
    const double atStart = residentMegabytes();

    nlohmann::ordered_json actions;
    QElapsedTimer sinceOpening;
    qint64 firstShown = 0;
    QObject::connect(
        &session.document, &Document::changed, &window, [&] { firstShown = sinceOpening.elapsed(); },
        Qt::SingleShotConnection);
    sinceOpening.start();
    actions["open"] = timesOf([&] { session.document.open({path}); });
    actions["copy the table"] = timesOf([&] { table()->copy(); });
    actions["CSV"] = timesOf([&] { exportCsv(session, &window, u"t"_s, table()->shownSource()); });
    actions["select"] = timesOf([&] { session.selection.select(costliest(*session.document.analysis())); });
    actions["list the timeline's slices"] = timesOf([&] {
        for (QAction *action : window.findChild<QWidget *>(u"timeline"_s)->actions()) {
            if (action->shortcut() == Qt::Key_L)
                action->trigger();
        }
    });
    actions["overview"] = timesOf([&] { window.showWorkspace(Workspace::Overview); });
    actions["scatter"] = timesOf([&] { window.raiseView(u"scatter"_s); });
    actions["resize"] = timesOf([&] { window.resize(1900, 1060); });
    actions["All Charts"] = timesOf([&] { exportAllCharts(session, charts.path()); });
    actions["HTML report"] = timesOf([&] { exportHtmlReport(session, &window); });
    actions["compare with itself"] = timesOf([&] {
        session.comparer.compareWith({path});
        window.showWorkspace(Workspace::Compare);
    });
    window.showWorkspace(Workspace::Inspect);
    actions["select all rows"] = timesOf([&] { table()->findChild<QTableView *>()->selectAll(); });
    nlohmann::ordered_json &worstView = actions["the slowest other dock"];
    for (const ViewKind &kind : allViews()) {
        const nlohmann::ordered_json times = timesOf([&] { window.raiseView(kind.id); });
        if (worstView.is_null() || times["blocked_ms"] > worstView["blocked_ms"])
            worstView = times;
    }
    window.showWorkspace(Workspace::Inspect);
    actions["range"] =
        timesOf([&] { session.setRange(Span{0, session.document.profile().info.duration.value_or(0) / 2}); });
    const double whileOpen = residentMegabytes();
    actions["close"] = timesOf([&] {
        session.comparer.stop();
        session.document.close();
    });
    return {
        {"actions", actions}, {"first_shown_ms", firstShown}, {"megabytes", {atStart, whileOpen, residentMegabytes()}}};
}

} // namespace

int main(int argc, char *argv[])
{
    const Names words(argv + 1, argv + argc);
    if (words.size() == 2 && words[0] == "dom") {
        std::cout << nlohmann::json::parse(std::ifstream(words[1])).size() << '\n';
        return 0;
    }
    if (words.size() == 2 && words[0] == "floor") {
        std::cout << scanWindows(words[1]) << '\n';
        return 0;
    }
    if (words.size() == 2 && words[0] == "step") {
        std::cout << stepThroughExport(words[1]) << '\n';
        return 0;
    }
    if (words.size() > 2 && words[0] == "shared")
        return printSharedTime({words.begin() + 1, words.end()});
    const auto qt = startQt(layerscope::Display::Never);
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    applyTheme(ThemeChoice::Light);
    std::cout << (words.size() == 2 ? windowTimes(QString::fromStdString(words[1])) : timelineFrames()) << '\n';
}
