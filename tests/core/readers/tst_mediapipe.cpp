#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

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
