#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/nesting.h"
#include "core/readers/discovery.h"
#include "tests/support/randomslices.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <atomic>

namespace layerscope::test {
namespace {

/// A trace of several reading windows.
std::string longTrace()
{
    std::string trace = "[";
    for (int i = 0; i < 400'000; ++i)
        trace += fmt::format(R"({{"ph":"X","name":"op","pid":1,"tid":1,"ts":{},"dur":1}},)", 2 * i);
    trace.back() = ']';
    return trace;
}

} // namespace

/// What all readers share.
class CommonReadingTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", u"seed=1"_s).toUtf8()); }

    void aLateSignStillFindsTheRightReader()
    {
        const std::string filler = "{'ph':'X','name':'" + std::string(70'000, 'x') + "','ts':0,'dur':1}";
        QCOMPARE(
            analysisOf({{"t", json("{'traceEvents':[" + filler + ",{'ph':'X','ts':0,'args':{'External id':1}}]}")}})
                ->profile()
                .info.format,
            "pytorch");
        QCOMPARE(analysisOf({{"t", json("{'traceEvents':[" + filler + "],'span_indx':'0'}")}})->profile().info.format,
                 "paddle");
    }

    void sparseFilesAreStillRead()
    {
        const auto withoutShapes =
            analysisOf({{"t", json("[{'ph':'X','cat':'cpu_op','name':'op','ts':0,'args':{'External id':1}}]")}});
        QCOMPARE(outline(withoutShapes, tables::operatorsByShape, {"input_shapes"}), u"[]"_s);
        QVERIFY(!withoutShapes->offers(tables::operatorsByShape));
        const std::string call = varintField(3, 2) + varintField(4, 5) + varintField(5, 12);
        QCOMPARE(outline(analysisOf({{"t", bytesField(1, bytesField(5, call))}}), TableId("calculators"),
                         {"calculator", "time_total"}),
                 u"node 0|7"_s);
        const std::string stack = bytesField(4, bytesField(1, bytesField(1, "net.py") + varintField(2, 9)));
        const std::string log =
            bytesField(1, bytesField(1, "other") + varintField(2, 64)) + bytesField(1, bytesField(1, "mm") + stack);
        QCOMPARE(outline(analysisOf({{"s", contentsOf(fixture("tensorflow-gpu/stats.pbtxt"))}, {"log", log}}),
                         tables::sourceLines, {"line", "device_total_us"}),
                 u"9|40"_s);
    }

    void theInnermostSliceAgreesWithBruteForce()
    {
        QVERIFY(rc::check([] {
            Profile profile;
            addRandomSlices(profile);
            std::vector<EventId> slices;
            for (const EventId id : profile.timeline.events.ids())
                slices.push_back(id);
            Parents parents(slices.size());
            Nesting nesting(profile.timeline.events, slices, parents);
            for (const Nanos time :
                 *rc::gen::container<std::vector<Nanos>>(rc::gen::resize(100, rc::gen::inRange<Nanos>(0, 5100)))) {
                EventId last;
                for (const EventId slice : nesting.order()) {
                    if (profile.timeline.events.span(slice).contains(time))
                        last = slice;
                }
                RC_ASSERT(nesting.innermostAt(TrackId(0), time).index() == last.index());
            }
        }));
    }

    void theCallTreeRollsTimesUp()
    {
        Profile profile;
        Events &events = profile.timeline.events;
        const auto add = [&](Role role, Nanos start, Nanos length) {
            return events.add(TrackId(0), {}, role, start, length);
        };
        const StringId name = profile.strings.intern("op");
        CallTreeBuilder builder(profile);
        const OperatorCallId outer = builder.addOperatorCall({.event = add(Role::Operator, 0, 100), .name = name});
        const OperatorCallId inner =
            builder.addOperatorCall({.event = add(Role::Operator, 20, 70), .name = name, .parent = outer});
        builder.addItem({.event = add(Role::Kernel, 200, 10), .owner = outer});
        builder.addItem({.event = add(Role::Kernel, 210, 35), .owner = inner});
        builder.addItem({.event = add(Role::Memcpy, 250, 5), .owner = inner});
        builder.finish();

        const auto timesOf = [&](OperatorCallId id) {
            const OperatorCall &call = builder[id];
            return QList<Nanos>{call.hostSelf, call.deviceTotal, call.deviceSelf, call.kernelTotal};
        };
        QCOMPARE(timesOf(outer), QList<Nanos>({30, 50, 10, 45}));
        QCOMPARE(timesOf(inner), QList<Nanos>({70, 40, 40, 35}));
    }

    void aCutFileWarnsOrIsRefused_data()
    {
        addFixtureRows({"tensorrt/net.profile.json", "pytorch/gpu.pt.trace.json", "paddle/worker.paddle_trace.json",
                        "paddle-protobuf/worker.paddle_trace.pb", "onnxruntime-gpu/profile.json",
                        "tensorflow-gpu/stats.pbtxt", "tensorflow-xplane/host.xplane.pb",
                        "netrans-report/net.profile.json"});
        addRow("detector.npd", sample("npu-synthetic/detector.npd"));
    }

    void aCutFileWarnsOrIsRefused()
    {
        QFETCH(std::string, path);
        std::string bytes = contentsOf(path);
        if (!path.ends_with(".pb")) // Text that lacks only its last line ending is whole.
            bytes = std::string(trimmed(bytes));
        QVERIFY(!bytes.empty());
        for (size_t length = 0; length < bytes.size(); ++length) {
            const Files cut = {{"file", bytes.substr(0, length)}};
            QVERIFY2(!refusalOf(cut).isEmpty() || !warningsOf(analysisOf(cut)).isEmpty(),
                     fmt::format("cut at {}", length).c_str());
        }
    }

    void cancellingStopsTheReading()
    {
        const Discovery discovery = discoverRuns(std::vector{InputFile::inMemory("t", longTrace())});
        std::stop_source source;
        std::atomic<double> furthest = 0;
        const auto cancelAtOnce = [&](double fraction) {
            furthest = fraction;
            source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, loadRun(discovery.runs.front(), {.stop = source.get_token(), .progress = cancelAtOnce}));
        QCOMPARE_LT(furthest.load(), 0.9);
    }
};

LAYERSCOPE_SUITE("core/readers/common", CommonReadingTest)

} // namespace layerscope::test

#include "tst_common.moc"
