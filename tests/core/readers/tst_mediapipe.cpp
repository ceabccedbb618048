#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// A camera feeds a slow and a quick calculator, and `draw` takes what both give. Stream n is that of node n.
class MadeGraph
{
public:
    /// The camera gives it at `start`, and `draw` has finished 60 later. `slow` may find nothing to pass on.
    MadeGraph &frame(int start, bool slowGivesPacket = true)
    {
        return dropped(start).withoutEntry(start, slowGivesPacket);
    }

    /// The camera gives it at `start`, and it waits this long for the other calculators.
    MadeGraph &queued(int start, int wait) { return dropped(start).withoutEntry(start, true, wait); }

    MadeGraph &dropped(int start) { return call(0, start, fmt::format("finish_time: {}", start), {}, true); }

    MadeGraph &withoutEntry(int start, bool slowGivesPacket = true, int wait = 0)
    {
        const auto times = [start, wait](int from, int to) {
            return fmt::format("start_time: {} finish_time: {}", start + wait + from, start + wait + to);
        };
        call(1, start, times(5, 45), {0}, slowGivesPacket).call(2, start, times(2, 10), {0}, true);
        return call(3, start, times(50, 60), slowGivesPacket ? std::vector{1, 2} : std::vector{2}, true);
    }

    AnalysisPtr analysis() const
    {
        return analysisOf(
            {{"t",
              json("graph_trace { base_time: 1000 calculator_name: ['camera', 'slow', 'quick', 'draw'] " + m_records +
                   "} config { node { output_stream: 'a' } node { input_stream: 'a' output_stream: 'b' } "
                   "node { input_stream: 'a' output_stream: 'c' } node { input_stream: 'b' input_stream: 'c' } }")}});
    }

private:
    MadeGraph &call(int node, int frame, const std::string &times, const std::vector<int> &inputs, bool givesPacket)
    {
        m_records += fmt::format("calculator_trace {{ node_id: {} input_timestamp: {} event_type: PROCESS {} ", node,
                                 frame, times);
        for (const int stream : inputs)
            m_records += fmt::format("input_trace {{ stream_id: {} packet_timestamp: {} }} ", stream, frame);
        if (givesPacket)
            m_records += fmt::format("output_trace {{ stream_id: {} packet_timestamp: {} }} ", node, frame);
        m_records += "}\n";
        return *this;
    }

    std::string m_records;
};

} // namespace

class MediaPipeTest : public QObject
{
    Q_OBJECT

private slots:
    void callsAreJoinedAcrossIntervals_data() { addFixtureRows({"mediapipe", "mediapipe-binary"}); }

    void callsAreJoinedAcrossIntervals()
    {
        QFETCH(std::string, path);
        const auto run = analysisAt(path);
        QCOMPARE(outline(run, TableId("calculators"),
                         {"calculator", "process_percent", "counter", "completed", "time_mean", "input_latency_total"}),
                 u"sink|30|1|0|-|-\nsource|10|0|0|-|-\nsub__filter|60|2|2|30|4"_s);
        QCOMPARE(run->format().eventDetails(EventId(0), {}).front().value, "30.0 µs");
        QCOMPARE(run->profile().network.graph.edges.size(), 2U);
    }

    void theSlowerBranchSetsTheLatency_data()
    {
        QTest::addColumn<bool>("givesPacket");
        addRow("through its packet", true);
        addRow("although it passes nothing on", false);
    }

    void theSlowerBranchSetsTheLatency()
    {
        QFETCH(bool, givesPacket);
        const AnalysisPtr run = MadeGraph().frame(0, givesPacket).frame(100, givesPacket).analysis();
        QCOMPARE(outline(run, tables::criticalPath, {"name", "latency_us", "running_us", "queued_us"}),
                 u"camera|0|-|0\nslow|45|40|5\ndraw|15|10|5"_s);
        QCOMPARE(outline(run, tables::frames, {"start_us", "latency_us", "slowest"}), u"0|60|slow\n100|60|slow"_s);
    }

    void droppedFramesCountForNothingAndCutOnesOnlyForTheRate()
    {
        MadeGraph graph;
        graph.withoutEntry(0).withoutEntry(100).withoutEntry(200).frame(300).frame(400);
        for (int start = 410; start < 480; start += 10)
            graph.dropped(start);
        QCOMPARE(outline(graph.analysis(), tables::summary, {"frame_count", "frames_per_s", "latency_median_us"}),
                 u"5|10000|60"_s);
        QCOMPARE(graph.analysis()->table(tables::frames).rowCount, 2U);
    }

    void aCalculatorOnlyCapsARateThatIsNearItsOwn()
    {
        const auto titleAt = [](int period) {
            return outline(MadeGraph().frame(0).frame(period).frame(2 * period).analysis(), tables::findings,
                           {"title"});
        };
        QCOMPARE(titleAt(45), u"One calculator caps the frame rate"_s);
        QCOMPARE(titleAt(100), u"One calculator takes much of the time"_s);
    }

    void aQueueThatGrowsIsFound()
    {
        const auto waitingLongerBy = [](int growth) {
            MadeGraph graph;
            for (int i = 0; i < 9; ++i)
                graph.queued(i * 40, i * growth);
            return graph.analysis();
        };
        QVERIFY(hasFinding(waitingLongerBy(30), "growing-latency"));
        QVERIFY(!hasFinding(waitingLongerBy(1), "growing-latency"));
    }

    void aCommentEndsAtACarriageReturn()
    {
        const std::string text = "# Recorded on a Mac.\n" + contentsOf(fixture("mediapipe/trace.pbtxt"));
        QCOMPARE(outline(analysisOf({{"t", replaced(text, "\n", "\r")}}), tables::layers, {"name", "total_us"}),
                 outline(analysisOf({{"t", text}}), tables::layers, {"name", "total_us"}));
    }
};

LAYERSCOPE_SUITE("core/readers/mediapipe", MediaPipeTest)

} // namespace layerscope::test

#include "tst_mediapipe.moc"
