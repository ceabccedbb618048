#include "core/readers/discovery.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <sqlite3.h>

#include <filesystem>

#include <fmt/format.h>

namespace layerscope::test {

namespace {

namespace fs = std::filesystem;

/// Writes an export row by row. Times are microseconds.
class MadeExport
{
public:
    /// What follows is on this thread.
    MadeExport &on(int64_t pid, int64_t tid, std::string_view name = {})
    {
        m_process = pid << 24;
        m_thread = m_process | tid;
        return name.empty() ? *this
                            : with(fmt::format("INSERT INTO ThreadNames VALUES ({}, {})", idOf(name), m_thread));
    }

    MadeExport &domain(int id, std::string_view name) { return nvtx(75, name, "0, NULL", id); }
    MadeExport &range(std::string_view text, int start, int end, int domain = 0)
    {
        return nvtx(59, text, fmt::format("{}000, {}000", start, end), domain);
    }

    MadeExport &call(std::string_view name, int at, int correlation)
    {
        return with(fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES ({}000, {}000, {}, {}, {})", at, at + 1,
                                m_thread, correlation, idOf(name)));
    }

    MadeExport &item(std::string_view name, int start, int length, int correlation)
    {
        return with(fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES ({}000, {}000, 0, 7, {}, {}, {})", start,
                                start + length, correlation, m_process, idOf(name)));
    }

    /// With its launch, whose time is also its correlation.
    MadeExport &kernel(std::string_view name, int launchedAt, int length)
    {
        return call("cudaLaunchKernel_v7000", launchedAt, launchedAt).item(name, 1000 * launchedAt, length, launchedAt);
    }

    MadeExport &with(const std::string &statement)
    {
        m_script += statement + ";";
        return *this;
    }

    std::string writeInto(const Scratch &folder, const std::string &name = "run.sqlite") const
    {
        std::string path = folder.write(name, "");
        sqlite3 *database = nullptr;
        sqlite3_open(path.c_str(), &database);
        const int status = sqlite3_exec(database, ("PRAGMA synchronous = OFF; BEGIN;" + m_script + "COMMIT").c_str(),
                                        nullptr, nullptr, nullptr);
        const std::string message = sqlite3_errmsg(database);
        sqlite3_close(database);
        if (status != SQLITE_OK)
            throw std::runtime_error(message);
        return path;
    }

    AnalysisPtr analysis() const
    {
        const Scratch folder;
        return analysisAt(writeInto(folder));
    }

private:
    int idOf(std::string_view text)
    {
        ++m_texts;
        with(fmt::format("INSERT INTO StringIds VALUES ({}, '{}')", m_texts, replaced(text, "'", "''")));
        return m_texts;
    }

    MadeExport &nvtx(int type, std::string_view text, const std::string &times, int domain)
    {
        return with(fmt::format("INSERT INTO NVTX_EVENTS VALUES ({}, {}, {}, {}, NULL, {})", times, type, idOf(text),
                                m_thread, domain));
    }

    std::string m_script =
        "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value); CREATE TABLE ThreadNames (nameId, globalTid);"
        "CREATE TABLE NVTX_EVENTS (start, end, eventType, textId, globalTid, endGlobalTid, domainId);"
        "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);"
        "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, "
        "demangledName);";
    int m_texts = 0;
    int64_t m_process = int64_t(5) << 24;
    int64_t m_thread = m_process | 5;
};

/// Two inferences of a fused convolution, and of a ForeignNode with one kernel.
MadeExport ofEngine()
{
    MadeExport made;
    made.domain(1, "TensorRT").domain(2, "myelin-exec");
    for (const int at : {100, 200}) {
        made.range("ExecutionContext::enqueueV3", at, at + 50, 1).range("conv + relu", at + 1, at + 10, 1);
        made.kernel("sm80_fprop", at + 2, 30).range("{ForeignNode[a...b]}", at + 20, at + 40, 1);
        made.range("myelinGraphExecute", at + 21, at + 39, 2)
            .range("fc", at + 22, at + 30, 2)
            .kernel("gemv", at + 23, 10);
    }
    return made;
}

std::string layerFile(std::string_view first)
{
    return json(
        fmt::format("{{'Layers':[{{'Name':'{}','LayerType':'CaskConvolution','Metadata':'[ONNX Layer: /stem/Conv]',"
                    "'Inputs':[{{'Name':'x','Dimensions':[1,8],'Format/Datatype':'Half'}}],'Outputs':[]}},"
                    "{{'Name':'fc_myl2_0','LayerType':'gemm','Metadata':'[ONNX Layer: /head/Gemm]'}}]}}",
                    first));
}

QString runsIn(const Names &paths)
{
    QStringList runs;
    for (const RunSource &run : discoverRuns(paths).runs)
        runs << plain(fmt::format("{}:{}", run.name, run.reader->info().id));
    return runs.join(u' ');
}

} // namespace

class NsightTest : public QObject
{
    Q_OBJECT

private slots:
    void aRangesTextSaysWhatItIs_data()
    {
        QTest::addColumn<QString>("row");
        const auto row = [](const char *text, const char *expected) { addRow(text, QString::fromUtf8(expected)); };
        row("encoder", "layer encoder");
        row("{'Module': 'model.up', 'Inputs': [[2]]}", "layer model.up");
        row("Conv.3(/stem/Conv)", "layer /stem/Conv");
        row("Relu.12()", "layer Relu_12");
        row("decode Step 12 of 30", "annotation decode Step * of *");
        row("ProfilerStep#4, op_id = 9", "annotation ProfilerStep#*");
        row("timestep 3", "layer timestep 3");
        row("aten::mm", "operator aten::mm");
        row("MmBackward0, seq = 4, op_id = 7", "operator MmBackward0");
        row("{'op': 'pyprof'}", "");
    }

    void aRangesTextSaysWhatItIs()
    {
        const AnalysisPtr analysis = MadeExport().range(QTest::currentDataTag(), 1, 9).item("k", 2, 1, 0).analysis();
        const QString layers = outline(analysis, tables::layers, {"name"});
        QTEST(layers.isEmpty() ? outline(analysis, tables::operators, {"category", "name"}).replace(u'|', u' ')
                               : u"layer "_s + layers,
              "row");
    }

    void modulesHoldTheirBackwardAndReplayedWork()
    {
        const AnalysisPtr analysis = analysisAt(fixture("nsight"));
        QCOMPARE(outline(analysis, tables::layers, {"name", "calls", "total_us", "device_total_us"}),
                 u"model|2|5|63\nmodel.fc|2|58|58"_s);
        QCOMPARE(outline(analysis, tables::steps, {"name", "device_total_us", "wall_us"}),
                 u"step 0|35|100\nstep 1|28|100"_s);
        QCOMPARE(outline(analysis, tables::blocks, {"name", "cost_us", "backward_us"}).section(u'\n', 0, 0),
                 u"model|63|5"_s);
        CHECK_CONTAINS(
            outline(analysis, tables::operatorsByShape, {"name", "input_shapes", "host_self_us", "device_self_us"}),
            "aten::mm|[[2,3],[3,4]]|10|30");
        // The markers' time is no self time of the step around them.
        CHECK_CONTAINS(outline(analysis, tables::operators, {"name", "host_self_us", "device_total_us"}),
                       "step *|87|58");
        QCOMPARE(analysisAt(fixture("nsight"), {.metric = 1})->runCost(), 210.0);
        const Fields details = analysis->format().eventDetails(analysis->profile().calls.items.at(1).event, {});
        QCOMPARE(details.at(0).name + "=" + details.at(0).value, "gridX=8");
    }

    void eachProcessHasItsOwnIdsAndItsOwnMainThread()
    {
        MadeExport made;
        made.on(5, 5).range("first", 1, 50).on(5, 6, "pt_autograd_0").kernel("a", 10, 3);
        made.on(8, 8).range("second", 1, 50).on(8, 9, "pt_autograd_0").kernel("b", 10, 4);
        const AnalysisPtr analysis = made.analysis();
        QCOMPARE(outline(analysis, tables::layers, {"name", "total_us"}), u"first|3\nsecond|4"_s);
        QCOMPARE(outline(analysis, tables::blocks, {"name", "backward_us"}), u"first|3\nsecond|4"_s);
        QCOMPARE(outline(analysis, tables::summary, {"device_count", "device_busy_us"}), u"2|7"_s);
    }

    void aRangeIsABlockWhereverItOccurs()
    {
        MadeExport made;
        made.range("warm-up", 1, 20).range("forward", 2, 10).kernel("k", 3, 5);
        made.range("timed", 21, 40).range("forward", 22, 30).kernel("k", 23, 7);
        QCOMPARE(outline(made.analysis(), tables::blocks, {"block", "cost_us"}),
                 u"warm-up|5\nwarm-up/forward|5\ntimed|7\ntimed/forward|7"_s);
    }

    void aLayerFileGivesTheWholeChain()
    {
        const Scratch folder;
        const std::string file = ofEngine().writeInto(folder);
        QCOMPARE(outline(analysisAt(file), tables::layers, {"name", "origins"}).section(u'\n', 0, 0),
                 u"conv + relu|conv, relu"_s);
        const std::string own = folder.write("b.graph.json", layerFile("conv + relu"));
        folder.write("a.graph.json", layerFile("another"));
        QCOMPARE(runsIn({folder.path()}), u"a:tensorrt run:nsight"_s);
        QCOMPARE(runsIn({own}), u"b:tensorrt"_s);
        const AnalysisPtr analysis = analysisAt(file);
        QCOMPARE(outline(analysis, tables::layers, {"name", "precision", "total_us", "device_total_us", "origins"}),
                 u"conv + relu|FP16|60|60|/stem/Conv\n{ForeignNode[a...b]}|-|0|20|\nfc_myl2_0|-|20|20|/head/Gemm"_s);
        QCOMPARE(outline(analysis, tables::steps, {"name", "device_total_us"}), u"Inference 0|40\nInference 1|40"_s);
        QCOMPARE(warningsOf(analysis), QString());
        fs::remove(own);
        CHECK_CONTAINS(warningsOf(analysisAt(file)), "describes only 25.0%");
    }

    void aRawReportNamesItsExportCommand()
    {
        const Scratch folder;
        const std::string report = folder.write("my run.nsys-rep", "NVIDIA Tegra Profiler Report 2026\n");
        const Outcome refused = run({"report", report});
        QCOMPARE(refused.status, 3);
        CHECK_CONTAINS(refused.err, "nsys export -t sqlite -o 'my run.sqlite' 'my run.nsys-rep'");
        ofEngine().writeInto(folder, "other.sqlite");
        CHECK_CONTAINS(run({"report", folder.path()}).err, "note: ");
        ofEngine().writeInto(folder, "my run.sqlite");
        QCOMPARE(runsIn({report}), u"my run:nsight"_s);
    }

    void badDatabasesAreRefusedAndLeftAlone()
    {
        const Scratch folder;
        const std::string whole = contentsOf(ofEngine().writeInto(folder, "whole.sqlite"));
        const std::string endless = "DROP TABLE NVTX_EVENTS; CREATE VIEW NVTX_EVENTS AS WITH RECURSIVE n(start) AS "
                                    "(SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n";
        const std::map<std::string, const char *> causes = {
            {folder.write("cut.sqlite", whole.substr(0, whole.size() / 2)), "damaged or cut short"},
            {folder.write("junk.sqlite", whole.substr(0, 16) + std::string(5000, 'x')), "damaged or cut short"},
            {MadeExport().with("PRAGMA secure_delete = ON; DROP TABLE StringIds").writeInto(folder, "foreign.sqlite"),
             "no export of Nsight Systems"},
            {MadeExport().writeInto(folder, "empty.sqlite"), "-t cuda,nvtx"},
            {MadeExport().with(endless).writeInto(folder, "view.sqlite"), "holds no NVTX range"}};
        for (const auto &[path, cause] : causes) {
            const Outcome outcome = run({"report", path});
            QCOMPARE(outcome.status, 3);
            CHECK_CONTAINS(outcome.err, path.c_str());
            CHECK_CONTAINS(outcome.err, cause);
        }
        QCOMPARE(std::distance(fs::directory_iterator(folder.path()), {}), 6);
    }

    void nothingIsWrittenBesideAnExportInWalMode()
    {
        const Scratch folder;
        std::string bytes = contentsOf(ofEngine().writeInto(folder, "a/first.sqlite"));
        bytes.replace(18, 2, "\2\2");
        const std::string file = folder.write("b/what? 100% #1.sqlite", bytes);
        const AnalysisPtr analysis = analysisAt(file);
        QCOMPARE(analysis->runCost(), 80.0);
        QCOMPARE(std::distance(fs::directory_iterator(folder.path("b")), {}), 1);
        QCOMPARE(contentsOf(file), bytes);
        CHECK_CONTAINS(shell(folder, "gzip -c a/first.sqlite | $0 report - --table device-items").out, "sm80_fprop");
    }

    void theEnvironmentIsNeverShown()
    {
        const AnalysisPtr analysis =
            ofEngine()
                .with("INSERT INTO StringIds VALUES (0, 'TOKEN=secret'), (900, 'secret output');"
                      "CREATE TABLE META_DATA_CAPTURE (name, value); INSERT INTO META_DATA_CAPTURE VALUES ('ENV', "
                      "'secret');"
                      "CREATE TABLE META_DATA_EXPORT (name, value); INSERT INTO META_DATA_EXPORT VALUES ('USER', "
                      "'secret'), ('EXPORT_PRODUCT_VERSION', '2026.1');"
                      "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end) VALUES (1, 2)")
                .analysis();
        const Profile &profile = analysis->profile();
        for (const StringId text : profile.strings.ids())
            QVERIFY(!contains(profile.strings[text], "secret"));
        QCOMPARE(profile.info.facts.size(), 1U);
        QCOMPARE(profile.info.facts.front().fields.size(), 1U);
        QCOMPARE(profile.info.facts.front().fields.front().value, "2026.1");
    }

    void graphsThatWereTracedWholeAreTheFirstFinding()
    {
        const auto withGraphOf = [](int nanos) {
            return ofEngine()
                .with(fmt::format(
                    "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 0 AS start, {} AS end, 4 AS graphId",
                    nanos))
                .analysis();
        };
        QCOMPARE(outline(withGraphOf(90'000), tables::findings, {"rule", "subject", "cost_us"}).section(u'\n', 0, 0),
                 u"whole-graphs|CUDA graph 4|90"_s);
        QVERIFY(!hasFinding(withGraphOf(1000), "whole-graphs"));
    }

    void aLayersFindingIsOfAllItsCalls()
    {
        const AnalysisPtr analysis = analysisAt(sample("nsight-synthetic"));
        const auto finding = std::ranges::find(analysis->findings(), "reformat-converts-type", &Finding::rule);
        QVERIFY(finding != analysis->findings().end());
        QCOMPARE(finding->cost, analysis->layerCosts().number(col::total, finding->subjects.at(0).layer().index()));
    }

    void aDroppedLayerFileJoinsTheOpenRun()
    {
        const Scratch folder;
        const Discovery discovery = discoverRuns(Names{ofEngine().writeInto(folder)});
        const auto joined = joinedRun(discovery.runs.front(), loadRun(discovery.runs.front())->profile,
                                      {folder.write("far/m.json", layerFile("conv + relu"))}, {});
        QCOMPARE(loadRun(joined.value())->profile.network.layers.front().precision, "FP16");
    }

    void itsOwnMessagesLoseTheirFolders()
    {
        const AnalysisPtr analysis = ofEngine()
                                         .with("CREATE TABLE DIAGNOSTIC_EVENT AS SELECT 2 AS severity, 'No "
                                               "/home/me/lib.so' AS text, 9 << 24 AS globalPid")
                                         .analysis();
        QCOMPARE(analysis->profile().diagnostics.back().message, "Nsight Systems reported of process 9: No lib.so");
    }

    void whatIsOddGetsAWarning_data()
    {
        QTest::addColumn<std::string>("statement");
        addRow<std::string>("never ended", "UPDATE NVTX_EVENTS SET end = NULL WHERE start = 200000");
        addRow<std::string>("Left out 1 event", "UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 5 WHERE rowid = 1");
        addRow<std::string>("CUDA was not traced", "DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL");
        addRow<std::string>(
            "--cuda-graph-trace=node",
            "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 1 AS start, 9 AS end, 4 AS graphId");
    }

    void whatIsOddGetsAWarning()
    {
        QFETCH(std::string, statement);
        CHECK_CONTAINS(warningsOf(ofEngine().with(statement).analysis()), QTest::currentDataTag());
    }
};

LAYERSCOPE_SUITE("core/readers/nsight", NsightTest)

} // namespace layerscope::test

#include "tst_nsight.moc"
