#include "core/analysis/labels.h"
#include "core/analysis/tree/tree.h"
#include "core/readers/discovery.h"
#include "core/readers/xla/opname.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

namespace {

using Stats = std::map<std::string, std::variant<uint64_t, std::string>>;

/// Times are microseconds.
struct Event {
    std::string name;
    int start;
    int length;
    Stats stats = {};
};

std::string entryOf(size_t id, const std::string &name, const std::string &more = {})
{
    return varintField(1, id) + bytesField(2, bytesField(2, name) + more);
}

std::string plane(const std::string &name, const std::map<std::string, std::vector<Event>> &lines)
{
    std::string encoded = bytesField(2, name);
    std::string tables;
    size_t ids = 0;
    for (const auto &[title, events] : lines) {
        std::string line = bytesField(2, title);
        for (const Event &event : events) {
            ++ids;
            tables += bytesField(4, entryOf(ids, event.name));
            std::string fields = varintField(1, ids) + varintField(2, event.start * 1'000'000ULL) +
                                 varintField(3, event.length * 1'000'000ULL);
            for (const auto &[key, value] : event.stats) {
                ++ids;
                tables += bytesField(5, entryOf(ids, key));
                const auto *text = std::get_if<std::string>(&value);
                fields += bytesField(4, varintField(1, ids) +
                                            (text ? bytesField(5, *text) : varintField(4, std::get<uint64_t>(value))));
            }
            line += bytesField(4, fields);
        }
        encoded += bytesField(3, line);
    }
    return bytesField(1, encoded + tables);
}

/// Its result is four FP32 numbers. `calls` is the number of a computation, counted from 1.
std::string instruction(const std::string &name, const std::string &opcode, const std::string &opName = {},
                        int calls = 0)
{
    return bytesField(2, bytesField(1, name) + bytesField(2, opcode) +
                             bytesField(3, varintField(2, 11) + varintField(3, 4)) +
                             bytesField(7, bytesField(2, opName)) + (calls ? varintField(38, calls) : ""));
}

std::string program(const std::string &name, const Names &computations)
{
    std::string module;
    for (size_t i = 0; i < computations.size(); ++i)
        module += bytesField(3, varintField(5, i + 1) + computations[i]);
    const std::string proto = bytesField(5, varintField(1, 1) + bytesField(6, bytesField(1, module)));
    return bytesField(1, bytesField(2, "/host:metadata") + bytesField(4, entryOf(1, name, proto)) +
                             bytesField(5, entryOf(1, "Hlo Proto")));
}

Event ran(const std::string &operation, int start, int length, const std::string &kernel = {}, uint64_t id = 1)
{
    return {kernel.empty() ? operation : kernel,
            start,
            length,
            {{"hlo_op", operation}, {"hlo_module", "jit_f"}, {"program_id", id}}};
}

AnalysisPtr read(const std::string &bytes)
{
    return analysisOf({{"host.xplane.pb", bytes}});
}

} // namespace

class XlaTest : public QObject
{
    Q_OBJECT

private slots:
    void allPassesOfABlockHaveOnePath_data()
    {
        QTest::addColumn<std::string>("place");
        addRow<std::string>("jit(f)/jvp(Net)/up/dot_general", "jit(f)|Net|up forward");
        addRow<std::string>("jit(f)/transpose(jvp(Net))/up/dot_general", "jit(f)|Net|up backward");
        addRow<std::string>("jit(f)/transpose(jvp(Net))/jvp(Net)/checkpoint/up/mul", "jit(f)|Net|up backward");
        addRow<std::string>("jit(f)/transpose(jvp(Net))/jvp(Net)/checkpoint/rematted_computation/up/mul",
                            "jit(f)|Net|up recompute");
        addRow<std::string>("jit(f)/vmap(transpose(jvp(Net)))/mul", "jit(f)|vmap(Net) backward");
        addRow<std::string>("jit(f)/transpose(jvp())/while/body/closed_call/cell/add", "jit(f)|while|cell backward");
        addRow<std::string>("jit(f)/Net/transpose[permutation=(1/0)]", "jit(f)|Net forward");
        addRow<std::string>("x", " forward");
    }

    void allPassesOfABlockHaveOnePath()
    {
        const std::string_view name = QTest::currentDataTag();
        QTEST(fmt::format("{} {}", join(xla::blockPathIn(name), "|"), nameOf(xla::passIn(name))), "place");
    }

    void aGpusKernelsBelongToInstructionsAndSteps()
    {
        const AnalysisPtr analysis = analysisAt(fixture("xla"));
        QCOMPARE(
            outline(analysis, tables::layers,
                    {"name", "type", "calls", "total_us", "precision", "input_bytes", "host_total_us"}),
            u"jit_step/fusion.1|dot fusion|2|60|BF16|128|-\njit_step/custom-call.1|__cublas$gemm|2|100|BF16|128|-"_s);
        QCOMPARE(outline(analysis, tables::blocks, {"name", "cost_us", "forward_us", "backward_us"}),
                 u"jit(step)|160|60|100\nMlp|160|60|100\nup|160|60|100\nunplaced|10|10|0"_s);
        QCOMPARE(outline(analysis, tables::steps, {"name", "host_total_us", "total_us", "wall_us"}),
                 u"train 0|50|80|146\ntrain 1|50|80|146"_s);
        QCOMPARE(outline(analysis, tables::sourceLines, {"line", "function", "op_total_us", "exec_total_us"}),
                 u"14|-|60|60\n15|-|100|100"_s);
        QCOMPARE(outline(analysis, tables::gapCauses, {"cause", "gaps"}).section(u'\n', 0, 0), u"late-launch|1"_s);
        QCOMPARE(analysis->run()->labels().of({analysis->profile().id, LayerId(1)}), "Mlp/up (bwd)");
        QCOMPARE(analysis->profile().network.graph.edges.size(), 1U);
        const Fields details = analysis->format().eventDetails(analysis->profile().calls.items.at(0).event, {});
        QCOMPARE(details.back().name + " " + details.back().value, "memcpy_details size:128");
    }

    void aRepeatedSequenceOfKernelsIsSeveralCalls()
    {
        std::vector<Event> items;
        for (const char *kernel : {"a", "b", "a", "b", "a", "b"})
            items.push_back(ran("while.1::twice", 10 * static_cast<int>(items.size()), 2, kernel));
        for (const char *kernel : {"a", "b", "a"})
            items.push_back(ran("once", 10 * static_cast<int>(items.size()), 2, kernel));
        const AnalysisPtr analysis = read(plane("/device:GPU:0", {{"Stream #1", items}, {"XLA Ops", items}}));
        QCOMPARE(outline(analysis, tables::layers, {"name", "calls", "avg_us", "origins"}),
                 u"jit_f/twice|3|4|-\njit_f/once|1|6|-"_s);
        CHECK_CONTAINS(warningsOf(analysis), "lacks the instruction of 2 of 2 layers");
    }

    void aGraphsKernelsAreFoundByName()
    {
        const std::string body =
            instruction("loop-fusion.2", "add", "jit(f)/add") + instruction("gemm", "custom-call", "jit(f)/dot");
        const AnalysisPtr analysis =
            read(program("jit_f(1)", {body, instruction("command_buffer", "call", "", 1)}) +
                 plane("/device:GPU:0",
                       {{"Stream #1",
                         {ran("command_buffer", 0, 3, "loop_fusion_2"), ran("command_buffer", 5, 4, "cutlass")}}}));
        QCOMPARE(outline(analysis, tables::layers, {"name", "origins"}),
                 u"jit_f/loop-fusion.2|jit(f)/add\njit_f/command_buffer|jit(f)/dot"_s);
        CHECK_CONTAINS(warningsOf(analysis), "xla_gpu_enable_command_buffer");
    }

    void aLoopIsItsBodyAndWorkLastsToItsEnd()
    {
        Event handedOver = ran("fusion", 1, 1);
        handedOver.stats["_p"] = uint64_t(7);
        const std::string fused = instruction("p", "parameter", "x") +
                                  instruction("m", "multiply", "jit(f)/a/mul;jit(f)/b/mul") +
                                  instruction("again", "fusion", "", 1);
        const AnalysisPtr analysis = read(
            program("jit_f(1)", {fused, instruction("fusion", "fusion", "", 1), instruction("while", "while", "", 2)}) +
            plane("/host:CPU", {{"main", {ran("while", 0, 20), handedOver}},
                                {"pool", {{"end: fusion", 9, 0, {{"_c", uint64_t(7)}}}}}}));
        QCOMPARE(outline(analysis, tables::layers, {"name", "total_us", "origins", "op_name"}),
                 u"jit_f/fusion|8|jit(f)/a/mul, jit(f)/b/mul|jit(f)/a/mul"_s);
        QCOMPARE(outline(buildTree(*analysis, {.grouping = Grouping::Scope}).table, {"name"}),
                 u"jit(f)\na\njit_f/fusion\nfusion"_s);
    }

    void aCallIsWhollyInTheStepOfItsStart()
    {
        const auto step = [](uint64_t number, int start) { return Event{"train", start, 10, {{"step_num", number}}}; };
        const Files files = {{"host.xplane.pb", plane("/host:CPU", {{"main", {step(0, 0), step(1, 10)}},
                                                                    {"pool", {ran("dot", 8, 5), ran("dot", 14, 2)}}})}};
        QCOMPARE(analysisOf(files, {.steps = StepRange{.first = 0, .last = 0}})->runCost(), 5.0);
        QCOMPARE(analysisOf(files, {.steps = StepRange{.first = 1, .last = 1}})->runCost(), 2.0);
    }

    void aTpusCallsAreDeviceTime()
    {
        constexpr uint64_t id = UINT64_MAX - 1;
        const Stats ofProgram = {{"program_id", id}};
        const AnalysisPtr analysis =
            read(program(fmt::format("jit_f({})", id), {instruction("all-reduce.1", "all-reduce")}) +
                 plane("/device:TPU:0", {{"XLA Ops", {{"%all-reduce.1 = f32[4] all-reduce(x)", 5, 6, ofProgram}}},
                                         {"Async XLA Ops", {{"copy", 0, 9, ofProgram}}},
                                         {"Steps", {{"0", 0, 20}}}}));
        QCOMPARE(outline(analysis, tables::operators, {"name", "host_total_us", "device_self_us"}),
                 u"all-reduce|-|6"_s);
        QCOMPARE(outline(analysis, tables::steps, {"name", "total_us"}), u"0|6"_s);
        QVERIFY(hasFinding(analysis, "costly-collectives") && !hasFinding(analysis, "compiler-inserted"));
    }

    void stepsThatDoNotWaitGiveNoSpeed()
    {
        const auto withWorkAt = [](int start) {
            return read(plane("/host:CPU", {{"main", {{"train", 0, 10, {{"step_num", uint64_t(0)}}}}},
                                            {"pool", {ran("dot", start, 5)}}}));
        };
        QCOMPARE(outline(withWorkAt(2), tables::summary, {"step_median_us"}), u"10"_s);
        QVERIFY(!hasFinding(withWorkAt(2), "work-outside-steps"));
        const AnalysisPtr late = withWorkAt(20);
        QCOMPARE(outline(late, tables::summary, {"step_median_us"}), u"-"_s);
        QVERIFY(hasFinding(late, "work-outside-steps"));
        CHECK_CONTAINS(warningsOf(late), "block_until_ready");
    }

    void compilingDuringTheWorkIsAFinding()
    {
        const auto compiledAt = [](int start) {
            return read(plane("/host:CPU", {{"main", {{"backend_compile_and_load", start, 80}}},
                                            {"pool", {ran("dot", 100, 5), ran("dot", 195, 5)}}}));
        };
        QCOMPARE(outline(compiledAt(110), tables::findings, {"rule", "cost_us"}), u"compilation|80"_s);
        QVERIFY(!hasFinding(compiledAt(0), "compilation"));
    }

    void waitingForATransferGetsItsOwnAdvice()
    {
        const auto adviceOn = [](const std::string &opcode) {
            const AnalysisPtr analysis = read(program("jit_f(1)", {instruction("c", opcode)}) +
                                              plane("/host:CPU", {{"main", {ran("c", 0, 2)}}}));
            return plain(analysis->findings().at(0).advice);
        };
        CHECK_CONTAINS(adviceOn("copy-done"), "asynchronous copies");
        CHECK_CONTAINS(adviceOn("copy"), "one precision");
    }

    void aFunctionThatWasCompiledTwiceIsTwoPrograms()
    {
        const std::string body = instruction("pad", "pad");
        const std::string programs = program("jit_f(1)", {body}) + program("jit_f(0)", {body});
        const AnalysisPtr twice =
            read(programs + plane("/host:CPU", {{"main", {ran("pad", 0, 2), ran("pad", 5, 3, "", 0)}}}));
        QCOMPARE(outline(twice, tables::layers, {"name", "total_us", "origins"}), u"jit_f/pad|2|\njit_f#2/pad|3|"_s);
        QVERIFY(hasFinding(twice, "recompilation") && hasFinding(twice, "compiler-inserted"));
        QVERIFY(!hasFinding(read(programs + plane("/host:CPU", {{"main", {ran("pad", 0, 2)}}})), "recompilation"));
    }

    void theMajorityDecidesBetweenXlaAndTensorFlow()
    {
        std::vector<Event> events = {ran("add", 0, 2), {"mm:MatMul", 5, 1}};
        QCOMPARE(read(plane("/host:CPU", {{"main", events}}))->profile().info.format, "xla");
        events.push_back({"relu:Relu", 8, 1});
        QCOMPARE(read(plane("/host:CPU", {{"main", events}}))->profile().info.format, "tensorflow");
    }

    void theJsonTraceIsNoRunUnlessItIsNamed()
    {
        const Scratch folder;
        folder.write("host.xplane.pb", contentsOf(fixture("xla/gpu.xplane.pb")));
        const std::string trace = json("[{'ph':'M','name':'process_name','pid':1,'args':{'name':'/"
                                       "host:CPU'}},{'ph':'X','name':'a','pid':1,'ts':1,'dur':1}]");
        const std::string own = folder.write("host.trace.json", trace);
        folder.write("perfetto_trace.json", trace);
        QCOMPARE(discoverRuns(Names{folder.path()}).runs.size(), 1U);
        const Outcome named = run({"report", own, "--format", "json"});
        CHECK_CONTAINS(named.out, "chrome");
        CHECK_CONTAINS(named.err, "The .xplane.pb");
        folder.write("other.trace.json", trace);
        QCOMPARE(discoverRuns(Names{folder.path()}).runs.size(), 2U);
    }

    void aFileThatIsCutKeepsItsWholePlanes()
    {
        const std::string whole = contentsOf(fixture("xla/gpu.xplane.pb"));
        const AnalysisPtr analysis = read(whole.substr(0, whole.size() - 100));
        QCOMPARE(analysis->runCost(), 170.0);
        CHECK_CONTAINS(warningsOf(analysis), "cut short");
    }

    void theSampleLeadsToFlaxModulesAndTheirLines()
    {
        const AnalysisPtr analysis = analysisAt(sample("xla-flax"));
        CHECK_CONTAINS(outline(analysis, tables::blocks, {"block", "instances"}), "jit(step)/Model/block*/mlp/up|2");
        QCOMPARE(outline(analysis, tables::passes, {"name"}), u"forward\nrecompute\nbackward"_s);
        CHECK_CONTAINS(outline(analysis, tables::sourceLines, {"line", "function"}), "18|Mlp.__call__");
        CHECK_CONTAINS(run({"source", sample("xla-flax")}).out, "nn.gelu");
    }
};

LAYERSCOPE_SUITE("core/readers/xla", XlaTest)

} // namespace layerscope::test

#include "tst_xla.moc"
