#include "core/present/listing.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

class TensorFlowTest : public QObject
{
    Q_OBJECT

private slots:
    void gpuWorkCountsOnce_data() { addFixtureRows({"tensorflow-gpu", "tensorflow-events"}); }

    void gpuWorkCountsOnce()
    {
        QFETCH(std::string, path);
        const auto run = analysisAt(path);
        QCOMPARE(
            outline(run, tables::layers, {"name", "type", "precision", "total_us", "host_total_us", "op_total_us"}),
            u"mm|MatMul|FP16|40|5|3"_s);
        QCOMPARE(outline(run, tables::deviceItems, {"name", "total_us"}), u"ns::gemm|40\nMemcpyHtoD|6"_s);
    }

    void xplanesAreRead()
    {
        QCOMPARE(outline(analysisAt(fixture("tensorflow-xplane")), tables::layers, {"name", "type", "total_us"}),
                 u"dense/Relu|_FusedMatMul|2.5"_s);
    }

    void kernelsWithoutLayersAreNoLayerTime()
    {
        // One GPU plane with one stream, on which one kernel runs for 2 µs, as XLA records it.
        const std::string event = varintField(1, 1) + varintField(2, 0) + varintField(3, 2'000'000);
        const std::string line = bytesField(2, "Stream #1") + bytesField(4, event);
        const std::string metadata = varintField(1, 1) + bytesField(2, varintField(1, 1) + bytesField(2, "fusion"));
        const std::string plane = bytesField(2, "/device:GPU:0") + bytesField(3, line) + bytesField(4, metadata);
        const Files files = {{"run.xplane.pb", bytesField(1, plane)}};
        QCOMPARE(analysisOf(files)->runCost(), 2.0);
        const AnalysisPtr byLayerTime = analysisOf(files, {.metric = 1});
        QCOMPARE(byLayerTime->metric().key, Metric::layerTime().key);
        QVERIFY(!byLayerTime->runCost());
    }

    void tensorFlowAnnotatesSource()
    {
        const auto run = analysisAt(sample("tensorflow"));
        CHECK_CONTAINS(outline(run, tables::layers, {"type", "origins"}),
                       "_FusedConv2D|conv1/Conv2D, conv1/BiasAdd, conv1/Relu");
        const Table &lines = run->table(tables::sourceLines);
        const Listing listing = annotate(run->profile(), lines, lines.text(col::file, 0), col::execTotal.id);
        QCOMPARE(listing.lines.at(16).cost, 814.0);
        QCOMPARE(listing.lines.at(14).fusedInto, 16);
        CHECK_CONTAINS(test::run({"source", sample("tensorflow"), "--where", "name~conv1"}).out, "1(1)     16");
        for (const char *path : {"/dev/zero", "/proc/self/mem", "/tmp"})
            QVERIFY(annotate(run->profile(), lines, path, col::execTotal.id).path.empty());
        QCOMPARE(relocationOf("C:\\work\\net\\model.py", "/home/me/net/model.py"), Relocation("C:/work", "/home/me"));
    }
};

LAYERSCOPE_SUITE("core/readers/tensorflow", TensorFlowTest)

} // namespace layerscope::test

#include "tst_tensorflow.moc"
