#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/model/names.h"
#include "tests/support/driver.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QSettings>
#include <QTableView>

namespace layerscope::test {
namespace {

size_t streamLanesOf(const MadeTrace &trace)
{
    const AnalysisPtr run = trace.analysis();
    const Profile &profile = run->profile();
    return buildTimelineIndex(profile).lanes[profile.timeline.events.track[profile.calls.items.front().event]].size();
}

/// Two modules, and the backward pass of the first. The host's stack is deeper than the timeline is tall.
MadeTrace training()
{
    MadeTrace trace;
    for (int depth = 0; depth < 12; ++depth)
        trace.annotation("ProfilerStep helper", {depth, 290 - 2 * depth});
    trace.module("Linear_0", {20, 60}).call("aten::mm", {30, 40}).kernel("gemm", 35, {50, 80});
    trace.module("ReLU_0", {100, 60}).call("aten::relu", {110, 40}).kernel("relu_kernel", 115, {140, 60});
    trace.onBackwardThread().evaluation({300, 80}).link(30, 300).kernel("mm_backward_kernel", 310, {320, 90});
    return trace;
}

} // namespace

class TimelineViewTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void aSlightOverlapKeepsKernelsInOneLane()
    {
        MadeTrace trace;
        trace.call("op", {0, 10}).kernel("a", 1, {10, 20}).kernel("b", 2, {29, 20}).kernel("c", 3, {48, 20});
        QCOMPARE(streamLanesOf(trace), 1U);
        // One that runs wholly beside another must not be hidden.
        QCOMPARE(streamLanesOf(trace.kernel("d", 4, {50, 5})), 2U);
    }

    void rangesOnAStreamAreHollowAndAboveItsKernels()
    {
        Profile profile;
        profile.timeline.axes.add({"Recorded"});
        const TrackId stream = profile.timeline.tracks.add({"Stream"});
        const EventId inside = profile.timeline.events.add(stream, {}, Role::Kernel, 10, 5);
        const EventId outside = profile.timeline.events.add(stream, {}, Role::Kernel, 200, 5);
        profile.timeline.events.add(stream, {}, Role::Other, 0, 100);
        const TimelineIndex index = buildTimelineIndex(profile);
        QCOMPARE(index.streamLanes[stream], 1U);
        QVERIFY(index.laneOf[inside] == 1 && index.laneOf[outside] == 1);
    }

    void aStreamShowsItsBlocksAndStaysInView()
    {
        const Scratch folder;
        Driver app(folder.write("run.json", training().text()));
        TimelineWidget *timeline = app.timeline();
        const QPoint kernel = app.sliceAt("gemm");
        const auto &rows = timeline->scene().rows();
        const auto blocks = std::ranges::find(rows, TimelineScene::Row::Kind::Blocks, &TimelineScene::Row::kind);
        QVERIFY(blocks != rows.end());
        QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {},
                          {kernel.x(), timeline->frame().yOf(timeline->scene(), blocks->top) + 5});
        Session &session = app.window.session();
        QCOMPARE(plain(labelOf(*session.document.analysis(), session.selection.refs().at(0))), u"Linear_0"_s);

        QVERIFY(timeline->verticalScrollBar()->maximum() > 0);
        timeline->verticalScrollBar()->setValue(timeline->verticalScrollBar()->maximum());
        QCOMPARE(app.sliceAt("gemm"), kernel);
    }

    void draggingListsTheSlicesWithTheirSums()
    {
        MadeTrace trace;
        trace.call("outer", {0, 400}).call("inner", {100, 50}).call("inner", {200, 50}).call("late", {800, 200});
        const Scratch folder;
        Driver app(folder.write("run.json", trace.text()));
        QWidget *viewport = app.timeline()->viewport();
        const int y = app.sliceAt("outer").y();
        const QPoint to(static_cast<int>(app.timeline()->frame().xOf(600'000)), y + 3);
        QTest::mousePress(viewport, Qt::LeftButton, {}, {app.timeline()->frame().slices().left() + 1, y});
        QTest::mouseMove(viewport, to);
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, to);
        Driver::settle();
        const auto *list = app.in<QTableView>("area");
        QCOMPARE(Driver::column(list, 0).join(u'|'), u"outer|inner"_s);
        QCOMPARE(Driver::column(list, 1).join(u'|'), u"400 µs|100 µs"_s);
        QCOMPARE(Driver::column(list, 2).join(u'|'), u"300 µs|100 µs"_s);
        QCOMPARE(app.window.session().selection.refs().size(), 3U);
        QTest::keyClick(app.timeline(), Qt::Key_Escape);
        QVERIFY(!list->isVisible());
    }

    void keysReachNeighboursAndFollowArrows_data()
    {
        QTest::addColumn<std::string>("from");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("reached");
        addRow("the next kernel", std::string("gemm"), u"."_s, u"relu_kernel"_s);
        addRow("and back", std::string("relu_kernel"), u","_s, u"gemm"_s);
        addRow("its launch", std::string("gemm"), u"["_s, u"cudaLaunchKernel"_s);
        addRow("who launched it", std::string("gemm"), u"[u"_s, u"aten::mm"_s);
        addRow("from backward to forward", std::string("mm_backward_kernel"), u"[u["_s, u"aten::mm"_s);
    }

    void keysReachNeighboursAndFollowArrows()
    {
        QFETCH(const std::string, from);
        QFETCH(const QString, keys);
        const Scratch folder;
        Driver app(folder.write("run.json", training().text()));
        QTest::mouseClick(app.timeline()->viewport(), Qt::LeftButton, {}, app.sliceAt(from));
        app.timeline()->setFocus();
        for (const QChar key : keys)
            app.type(app.timeline(), key);
        const Session &session = app.window.session();
        QTEST(plain(fullNameOf(session.document.profile(), session.selection.refs().at(0))), "reached");
    }

    void trivialTracksAreHiddenUntilAskedFor()
    {
        MadeTrace trace;
        trace.call("work", {0, 10'000}).onBackwardThread().call("blip", {5, 1});
        const Scratch folder;
        Driver app(folder.write("run.json", trace.text()));
        const auto trackCount = [&] {
            return std::ranges::count(app.timeline()->scene().rows(), TimelineScene::Row::Kind::Track,
                                      &TimelineScene::Row::kind);
        };
        QCOMPARE(trackCount(), 1);
        const auto actions = app.named<QWidget>("timeline")->findChildren<QAction *>();
        QVERIFY(std::ranges::count(actions, u"Tracks (1 hidden)"_s, &QAction::text) == 1);
        app.timeline()->changeScene(&TimelineScene::showAllTracks);
        QCOMPARE(trackCount(), 2);
        QMenu *tracks = app.named<QWidget>("timeline")->findChild<QMenu *>();
        emit tracks->aboutToShow();
        tracks->actions().back()->trigger();
        QCOMPARE(trackCount(), 1);
        tracks->actions().front()->trigger();
        app.type(app.in<QLineEdit>("timeline"), u"thread 10"_s);
        QCOMPARE(trackCount(), 1);
    }

    void aNameHasOneColourOnEveryTrack_data() { addFixtureRows({"tensorflow-gpu", "pytorch", "paddle"}); }

    void aNameHasOneColourOnEveryTrack()
    {
        QFETCH(const std::string, path);
        const AnalysisPtr run = analysisAt(path);
        const Colours colours(run->profile());
        const Events &events = run->profile().timeline.events;
        std::map<StringId, QRgb> seen;
        for (const EventId event : events.ids()) {
            const QRgb colour = colours.ofEvent(events, event);
            QVERIFY2(seen.try_emplace(events.name[event], colour).first->second == colour,
                     qPrintable(plain(run->profile().strings[events.name[event]])));
        }
    }
};

LAYERSCOPE_SUITE("ui/views/timelineview", TimelineViewTest)

} // namespace layerscope::test

#include "tst_timelineview.moc"
