// The parts of the benchmark that run inside a process. run.py calls them; each prints one line of JSON.
#include "app/commands.h"
#include "core/analysis/ranking.h"
#include "ui/style/theme.h"
#include "ui/timeline/timelinepainter.h"
#include "ui/window/mainwindow.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QPainter>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>
#include <random>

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
nlohmann::json timelineFrames()
{
    const auto profile = std::make_shared<Profile>();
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
    const TimelineScene scene(std::make_shared<TimelineData>(profile, std::make_shared<Colours>(*profile)), AxisId(0),
                              17);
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

/// For each action, how long until every dock has followed, and the longest that the GUI thread was busy at a stretch.
nlohmann::json windowTimes(const QString &path)
{
    MainWindow window;
    window.resize(1920, 1080);
    window.show();
    Session &session = window.session();
    nlohmann::json result;
    const auto measure = [&](const char *name, const std::function<void()> &action) {
        QApplication::processEvents();
        double blocked = 0;
        const double all = millisOf([&] {
            blocked = millisOf(action);
            int quietRounds = 0;
            while (quietRounds < 3) {
                blocked = std::max(blocked, millisOf([] { QApplication::processEvents(); }));
                QThread::msleep(1);
                quietRounds = Job::anyRunning() ? 0 : quietRounds + 1;
            }
        });
        result[name] = {{"all_ms", all}, {"blocked_ms", blocked}};
    };
    measure("open", [&] { session.document.open({path}); });
    measure("select", [&] { session.selection.select(costliest(*session.document.analysis())); });
    measure("range", [&] { session.setRange(Span{0, session.document.profile().info.duration.value_or(0) / 2}); });
    measure("overview", [&] { window.showWorkspace(Workspace::Overview); });
    return result;
}

} // namespace

int main(int argc, char *argv[])
{
    const Names words(argv + 1, argv + argc);
    if (words.size() == 2 && words[0] == "dom") {
        std::cout << nlohmann::json::parse(std::ifstream(words[1])).size() << '\n';
        return 0;
    }
    const auto qt = startQt(layerscope::Display::Never);
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    applyTheme(ThemeChoice::Light);
    std::cout << (words.size() == 2 ? windowTimes(QString::fromStdString(words[1])) : timelineFrames()) << '\n';
}
