#include "core/present/listing.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {
namespace {

struct PlaneEvent {
    std::string name;
    uint64_t startMicros;
    uint64_t micros;
    uint64_t correlation = 0;
    std::string node = {};
};

/// A plane of an XSpace, with one line.
std::string planeOf(const std::string &name, const std::vector<PlaneEvent> &events)
{
    const auto entry = [](uint64_t id, const std::string &text) {
        return varintField(1, id) + bytesField(2, varintField(1, id) + bytesField(2, text));
    };
    std::string plane =
        bytesField(2, name) + bytesField(5, entry(1, "correlation_id")) + bytesField(5, entry(2, "tf_op"));
    std::string line = bytesField(2, "Stream #1");
    uint64_t id = 0;
    for (const PlaneEvent &event : events) {
        plane += bytesField(4, entry(++id, event.name));
        std::string fields = varintField(1, id) + varintField(2, event.startMicros * 1'000'000) +
                             varintField(3, event.micros * 1'000'000);
        if (event.correlation != 0)
            fields += bytesField(4, varintField(1, 1) + varintField(3, event.correlation));
        if (!event.node.empty())
            fields += bytesField(4, varintField(1, 2) + bytesField(5, event.node));
        line += bytesField(4, fields);
    }
    return bytesField(1, plane + bytesField(3, line));
}

} // namespace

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
        QVERIFY(!warningsOf(run).contains(u"in no table"_s));
    }

    void xplanesAreRead()
    {
        QCOMPARE(outline(analysisAt(fixture("tensorflow-xplane")), tables::layers, {"name", "type", "total_us"}),
                 u"dense/Relu|_FusedMatMul|2.5"_s);
    }

    void aRewrittenOpIsStillArithmetic()
    {
        const auto isBookkeeping = [](const std::string &type) {
            const auto run = analysisOf({{"run.xplane.pb", planeOf("/host:CPU", {{"node:" + type, 0, 2}})}});
            return run->profile().network.layers[LayerId(0)].isBookkeeping;
        };
        QVERIFY(!isBookkeeping("_FusedConv2D") && !isBookkeeping("_MklMatMul"));
        QVERIFY(isBookkeeping("_Send") && isBookkeeping("IteratorGetNext"));
    }

    void kernelsWithoutLayersAreNoLayerTime()
    {
        // As XLA records it.
        const Files files = {{"run.xplane.pb", planeOf("/device:GPU:0", {{"fusion", 0, 2}})}};
        QCOMPARE(analysisOf(files)->runCost(), 2.0);
        const AnalysisPtr byLayerTime = analysisOf(files, {.metric = 1});
        QCOMPARE(byLayerTime->metric().key, Metric::layerTime().key);
        QVERIFY(!byLayerTime->runCost());
    }

    void kernelsBelongToTheCallsThatLaunchedThem()
    {
        // The host is ahead: both calls are over before the first kernel starts.
        const std::string host = planeOf(
            "/host:CPU", {{"mm:MatMul", 0, 5}, {"launch", 1, 1, 7}, {"mm:MatMul", 10, 5}, {"launch", 11, 1, 8}});
        const PlaneEvent first{"gemm", 100, 30, 7, "mm:MatMul"};
        const PlaneEvent second{"gemm", 140, 12, 8, "mm:MatMul"};
        QCOMPARE(outline(analysisOf({{"run.xplane.pb", host + planeOf("/device:GPU:0", {first, second})}}),
                         tables::layers, {"calls", "min_us", "max_us"}),
                 u"2|12|30"_s);
        const std::string onTwo = host + planeOf("/device:GPU:0", {first}) + planeOf("/device:GPU:1", {second});
        QCOMPARE(outline(analysisOf({{"run.xplane.pb", onTwo}}), tables::layers, {"device", "calls", "total_us"}),
                 u"GPU:0|1|30\nGPU:1|1|12"_s);
    }

    void eagerOperationsAreOperators()
    {
        const auto run = analysisOf({{"run.xplane.pb", planeOf("/host:CPU", {{"EagerLocalExecute: Relu", 0, 9}})}});
        QCOMPARE(outline(run, tables::operators, {"name", "host_total_us"}), u"Relu|9"_s);
        QCOMPARE(warningsOf(run), QString());
        QVERIFY(!contains(run->profile().network.originAdvice, "write_graph"));
    }

    void aDebugFileInAnotherFolderGivesTheLines()
    {
        const Scratch folder;
        folder.write("plugins/profile/day/run.xplane.pb", contentsOf(fixture("tensorflow-xplane/host.xplane.pb")));
        const std::string trace = bytesField(1, varintField(1, 0) + varintField(2, 42));
        folder.write("model/debug/saved_model_debug_info.pb",
                     bytesField(1, "net.py") + bytesField(2, bytesField(1, "dense/Relu@step") + bytesField(2, trace)));
        QCOMPARE(outline(analysisAt(folder.path()), tables::sourceLines, {"file", "line"}), u"net.py|42"_s);
    }

    void anEventFileOfSummariesIsNoRun()
    {
        const Scratch folder;
        folder.write("plugins/run.xplane.pb", contentsOf(fixture("tensorflow-xplane/host.xplane.pb")));
        // Only the first record, which gives the version. Its length, and two checksums, take 16 bytes.
        const std::string events =
            contentsOf(std::filesystem::directory_iterator(fixture("tensorflow-events"))->path());
        folder.write("train/events.out.tfevents.1", events.substr(0, 16 + static_cast<uint8_t>(events[0])));
        QCOMPARE(run({"report", folder.path(), "--table", "runs", "--format", "csv"}).out.count(u'\n'), 2);
        CHECK_CONTAINS(run({"report", folder.path("train")}).err, "only summaries");
        QCOMPARE(run({"report", folder.path("train"), "--table", "runs"}).status, 0);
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
