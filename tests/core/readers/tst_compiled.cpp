// torch.compile's log, and replayed graphs.

#include "core/present/fusionmap.h"
#include "core/readers/discovery.h"
#include "core/readers/openedrun.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

const std::string logName = "dedicated_log_torch_trace_x.log";

std::string record(const std::string &kind, const Names &payload = {})
{
    std::string text =
        fmt::format("V1225 17:08:33.894000 41 torch/x.py:23] {{{}, 'frame_id': 0, 'frame_compile_id': 1{}}}\n", kind,
                    payload.empty() ? "" : ", 'has_payload': 'f1'");
    for (const std::string &line : payload)
        text += "\t" + line + "\n";
    return json(text);
}

std::string artifact(std::string_view name, const std::string &payload)
{
    return record(fmt::format("'artifact': {{'name': '{}'}}", name), {payload});
}

std::string compileLog()
{
    const std::string prefix = "l_self_modules_mlp_modules_";
    return record("'dynamo_start': {}") +
           record("'dynamo_output_graph': {}",
                  {"l_x_ = L_x_", "# File: /src/net.py:7 in forward, code: y = gelu(self.up(x))",
                   "linear: 'f32[4, 64][64, 1]cpu' = torch._C._nn.linear(l_x_, " + prefix +
                       "up_parameters_weight_);  l_x_ = None",
                   "y = torch._C._nn.gelu(linear)", "",
                   "# File: /src/net.py:8 in forward, code: return self.down(y) + 1",
                   "linear_1 = torch._C._nn.linear(y, " + prefix + "down_parameters_weight_)", "add = linear_1 + 1"}) +
           artifact("inductor_provenance_tracking_node_mappings",
                    "{'cppCodeToPost': {'extern_kernels.addmm:1': ['a'], 'cpp_fused_gelu_0:2': ['b'], "
                    "'extern_kernels.addmm:10': ['c']},"
                    "'postToPre': {'a': ['linear'], 'b': ['y'], 'c': ['linear_1']}}") +
           artifact("inductor_provenance_tracking_kernel_stack_traces",
                    "{'extern_kernels.addmm:10': [], 'extern_kernels.addmm:1': [], 'cpp_fused_gelu_0:2': []}") +
           artifact("fx_graph_cache_miss", "{'key': 'fwd'}") + record("'compilation_metrics': {}") +
           artifact("inductor_provenance_tracking_kernel_stack_traces",
                    "{'extern_kernels.mm:1': ['  File \\'/src/net.py\\', line 8, in forward']}") +
           artifact("fx_graph_cache_miss", "{'key': 'bwd'}");
}

MadeTrace compiledCall(std::string_view secondKernel = "graph_0_cpp_fused_gelu_0")
{
    MadeTrace trace;
    trace.annotation("## Call CompiledFxGraph fwd ##", {0, 100});
    trace.call("aten::addmm", {10, 20}).call(secondKernel, {40, 5}).call("aten::addmm", {50, 30});
    return trace;
}

/// An attention and an MLP, each with one kernel. Only ROCm names them.
void addCapture(MadeTrace &trace, int at, int layer, bool namesKernels, std::string_view lastOperator = "aten::mm")
{
    trace.runtimeCall("cudaStreamBeginCapture", at);
    trace.module(fmt::format("Attention_{}", layer), {at + 10, 10}).call("aten::softmax", {at + 11, 5});
    trace.runtimeCall("cudaLaunchKernel", at + 12, namesKernels ? "softmax" : "");
    trace.module(fmt::format("Mlp_{}", layer), {at + 30, 10}).call(lastOperator, {at + 31, 5});
    trace.runtimeCall("cudaLaunchKernel", at + 32, namesKernels ? "gemm" : "");
    trace.runtimeCall("cudaStreamEndCapture", at + 50);
}

std::string captureTrace()
{
    MadeTrace trace;
    addCapture(trace, 0, 0, true);
    return trace.text();
}

std::string replayTrace()
{
    return MadeTrace().graphLaunch(0, {{"softmax", 5}, {"gemm", 20}}).text();
}

QString layersIn(const RunPtr &run)
{
    return outline(analyse(run, {}), tables::layers, {"name", "total_us"});
}

} // namespace

class CompiledTest : public QObject
{
    Q_OBJECT

private slots:
    void kernelsLeadToOperationsModulesAndLines()
    {
        MadeTrace trace = compiledCall();
        trace.evaluation({200, 100})
            .annotation("## Call CompiledFxGraph bwd ##", {210, 80})
            .call("aten::mm", {220, 40});
        const auto run = analysisOf({{"run.json", trace.text()}, {logName, compileLog()}});
        QCOMPARE(warningsOf(run), QString());
        QCOMPARE(outline(run, tables::layers, {"name", "total_us", "origins"}),
                 u"0/1 extern_kernels.addmm:1|20|0/1 linear\n0/1 cpp_fused_gelu_0:2|5|0/1 y\n"
                 "0/1 extern_kernels.addmm:10|30|0/1 linear_1\n0/1 backward extern_kernels.mm:1|40|-"_s);
        QCOMPARE(outline(run, tables::origins, {"name", "type", "line", "module"}),
                 u"0/1 linear|linear|7|mlp.up\n0/1 y|gelu|7|-\n0/1 linear_1|linear|8|mlp.down\n0/1 add|add|8|-"_s);
        QCOMPARE(outline(run, tables::sourceLines, {"line", "op_total_us"}), u"7|25\n8|70"_s);
        CHECK_CONTAINS(outline(run, tables::blocks, {"path", "cost_us", "estimated_us"}),
                       "mlp|95|45\nmlp, up|20|-\nmlp, down|70|40");

        const Ref firstOperator(run->profile().id, run->profile().calls.operators[1].node);
        QCOMPARE(fusionMapOf(*run, Highlight(*run, {firstOperator})).columns[0].cards.at(0).title, "mlp.up");
    }

    void onAGpuASiteCostsItsKernels()
    {
        const auto run =
            analysisOf({{"run.json", compiledCall().kernel("gemm", 12, {20, 7}).text()}, {logName, compileLog()}});
        QCOMPARE(outline(run, tables::layers, {"total_us"}), u"7\n0\n0"_s);
    }

    void aStrayChildCostsOneSiteAndAWarning()
    {
        const auto run = analysisOf({{"run.json", compiledCall("aten::copy_").text()}, {logName, compileLog()}});
        QCOMPARE(outline(run, tables::layers, {"name", "total_us"}),
                 u"0/1 extern_kernels.addmm:1|20\n0/1 extern_kernels.addmm:10|30"_s);
        CHECK_CONTAINS(warningsOf(run), "cpp_fused_gelu_0:2");
        CHECK_CONTAINS(warningsOf(run), "aten::copy_");
    }

    void aBadLogWarnsAndTheTraceOpens_data()
    {
        QTest::addColumn<std::string>("log");
        const std::string whole = compileLog();
        addRow("is cut", whole.substr(0, whole.find("postToPre")));
        addRow("in the middle of a compilation", whole.substr(0, whole.find("\tl_x_")));
        addRow("no log of torch.compile", std::string("Epoch 1: loss 0.3\n"));
        addRow("from another run", replaced(whole, "fwd", "old"));
        addRow("INDUCTOR_PROVENANCE=1", replaced(whole, "inductor_provenance", "other"));
    }

    void aBadLogWarnsAndTheTraceOpens()
    {
        QFETCH(std::string, log);
        const auto run = analysisOf({{"run.json", compiledCall().text()}, {logName, log}});
        CHECK_CONTAINS(warningsOf(run), QTest::currentDataTag());
        CHECK_CONTAINS(outline(run, tables::operators, {"name", "calls"}), "aten::addmm|2");
        QCOMPARE(run->table(tables::layers).rowCount, 0U);
    }

    void aLoneTraceFindsTheLogOfItsRank()
    {
        const Scratch folder;
        const std::string ranked =
            replaced(compiledCall().text(), "{\"traceEvents", json("{'distributedInfo':{'rank':1},'traceEvents"));
        folder.write("dedicated_log_torch_trace_rank_0_a.log", replaced(compileLog(), "net.py:7", "net.py:70"));
        folder.write("dedicated_log_torch_trace_rank_1_b.log", compileLog());
        const auto run = analysisAt(folder.write("run.json", ranked));
        QCOMPARE(outline(run, tables::sourceLines, {"line"}), u"7\n8"_s);
        QCOMPARE(run->profile().info.files.size(), 2U);
    }

    void replaysTakeTheCapturesInTurn()
    {
        MadeTrace trace;
        addCapture(trace, 0, 0, true);
        addCapture(trace, 100, 1, true);
        trace.step({1000, 500})
            .graphLaunch(1010, {{"softmax", 5}, {"gemm", 20}})
            .graphLaunch(1100, {{"softmax", 6}, {"gemm", 30}});
        trace.step({2000, 500})
            .graphLaunch(2010, {{"softmax", 7}, {"gemm", 40}})
            .graphLaunch(2100, {{"softmax", 1}, {"other", 1}});
        const auto run = trace.analysis();
        QCOMPARE(outline(run, tables::layers, {"name", "total_us"}),
                 u"Attention_0|12\nMlp_0|60\nAttention_1|6\nMlp_1|30"_s);
        CHECK_CONTAINS(outline(run, tables::tree, {"path", "total_us"}), "Mlp_1, aten::mm, gemm|30");
        CHECK_CONTAINS(warningsOf(run), "For 1 of the 4 graph launches no capture fits");
        // A replayed call has the step of its replay, and no time on the host.
        const auto second = trace.analysis(inSteps(1, 1));
        CHECK_CONTAINS(outline(second, tables::operators, {"name", "calls", "host_total_us", "device_total_us"}),
                       "aten::mm|1|-|40");
        QCOMPARE(outline(second, tables::blocks, {"name", "cost_us"}), u"Attention|7\nMlp|40\nunplaced|2"_s);
    }

    void aMatchByCountIsEstimatedOrNotMade()
    {
        MadeTrace trace;
        addCapture(trace, 0, 0, false);
        trace.graphLaunch(1000, {{"a", 5}, {"b", 20}});
        QCOMPARE(outline(trace.analysis(), tables::blocks, {"name", "cost_us", "estimated_us"}),
                 u"Attention|5|5\nMlp|20|20"_s);
        CHECK_CONTAINS(warningsOf(trace.analysis()), "estimated");

        addCapture(trace, 100, 1, false, "aten::conv2d");
        CHECK_CONTAINS(outline(trace.analysis(), tables::blocks, {"name", "cost_us"}), "unplaced|25");
    }

    void aCaptureIsFoundOneFolderDownAndStaysARun()
    {
        const Scratch folder;
        folder.write("capture_traces/bs_1.json", captureTrace());
        const std::string replay = folder.write("decode.json", replayTrace());
        const Discovery discovery = discoverRuns(Names{folder.path()});
        QCOMPARE(discovery.runs.size(), 2U);
        QCOMPARE(layersIn(openMainRun(discovery).run), u"Attention_0|5\nMlp_0|20"_s);
        QCOMPARE(layersIn(analysisAt(replay)->run()), u"Attention_0|5\nMlp_0|20"_s);
    }

    void onlyACaptureJoinsAnOpenReplay()
    {
        const Scratch folder;
        const Discovery discovery = discoverRuns(Names{folder.write("a/decode.json", replayTrace())});
        const RunPtr open = openRun(discovery).run;
        QVERIFY(!joinedRun(discovery.runs[0], open->profile, {folder.write("b/other.json", replayTrace())}));
        const auto joined =
            joinedRun(discovery.runs[0], open->profile, {folder.write("b/warmup.json", captureTrace())});
        QCOMPARE(layersIn(loadRun(joined.value())), u"Attention_0|5\nMlp_0|20"_s);
    }
};

LAYERSCOPE_SUITE("core/readers/compiled", CompiledTest)

} // namespace layerscope::test

#include "tst_compiled.moc"
