#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// One run of the session, with one node.
std::string runOf(const std::string &node, const std::string &provider, int start)
{
    return fmt::format(
        "{{'cat':'Node','ph':'X','name':'{}_kernel_time','ts':{},'dur':5,'args':{{'op_name':'FusedConv',"
        "'provider':'{}ExecutionProvider'}}}},{{'cat':'Session','ph':'X','name':'model_run','ts':{},'dur':50}}",
        node, start + 1, provider, start);
}

} // namespace

class OnnxRuntimeTest : public QObject
{
    Q_OBJECT

private slots:
    void namesOfAnInvalidFileAreLiteral()
    {
        const std::string valid = replaced(contentsOf(fixture("onnxruntime-gpu/profile.json")), "inner_k", "a\\tb_k");
        CHECK_CONTAINS(outline(analysisOf({{"p", valid}}), tables::layers, {"name"}), "a\tb");
        const auto broken = analysisOf({{"p", replaced(valid, "loop_k", "say \"hi\"\\0_k")}});
        QCOMPARE(outline(broken, tables::layers, {"name"}), u"conv\nsay \"hi\"\\0\na\\tb"_s);
        CHECK_CONTAINS(warningsOf(broken), "unescaped");
    }

    void onnxRuntimeChargesKernelsAndSubgraphs()
    {
        const auto run = analysisAt(fixture("onnxruntime-gpu"));
        QCOMPARE(outline(run, tables::layers, {"name", "device", "precision", "total_us", "host_total_us", "origins"}),
                 u"conv|CUDA|FP16|8|50|-\nloop|CPU|FP16|20|30|-\ninner|CPU|FP16|10|10|-"_s);
        QCOMPARE(outline(run, tables::deviceItems, {"name"}), u"gemm"_s);
        CHECK_CONTAINS(outline(run, tables::tree, {"path"}), "loop, inner, Relu");
        CHECK_CONTAINS(refusalOf({{"onnxruntime_profile_1.json", ""}}), "end_profiling");
    }

    void shadersAtTheEndBelongToTheCallsInOrder()
    {
        const auto shader = [](int start, int length) {
            return fmt::format(",{{'cat':'Api','ph':'X','name':'c&FusedConv&mm','pid':-1,'tid':-1,'ts':{},'dur':{},"
                               "'args':{{'cache_key':'k'}}}}",
                               start, length);
        };
        const Files files = {{"p", json("[" + runOf("c", "WebGpu", 0) + "," + runOf("c", "WebGpu", 100) +
                                        shader(500, 30) + shader(600, 11) + "]")}};
        QCOMPARE(outline(analysisOf(files), tables::layers, {"calls", "min_us", "max_us"}), u"2|11|30"_s);
        QCOMPARE(outline(analysisOf(files, {.steps = StepRange{0, 0}}), tables::layers, {"total_us"}), u"30"_s);
    }

    void renamedLayersAreToldApartByTheirWeights()
    {
        const std::string weightsAndEnds = bytesField(5, bytesField(8, "w1")) + bytesField(5, bytesField(8, "w2")) +
                                           bytesField(11, bytesField(1, "x")) + bytesField(12, bytesField(1, "y"));
        const std::string original = onnxModel({{"conv1", "Conv", {"x", "w1"}, {"a"}},
                                                {"relu1", "Relu", {"a"}, {"b"}},
                                                {"conv2", "Conv", {"b", "w2"}, {"c"}},
                                                {"relu2", "Relu", {"c"}, {"y"}}},
                                               weightsAndEnds);
        const std::string optimized =
            onnxModel({{"conv1", "FusedConv", {"x", "w1"}, {"token"}}, {"fused", "FusedConv", {"token", "w2"}, {"y"}}},
                      weightsAndEnds) +
            bytesField(8, bytesField(1, "com.microsoft.nchwc"));
        const std::string profile = json("[" + runOf("conv1", "CPU", 0) + "," + runOf("fused", "CPU", 100) + "]");
        QCOMPARE(outline(analysisOf({{"p", profile}, {"m.onnx", original}, {"o.onnx", optimized}}), tables::layers,
                         {"name", "origins"}),
                 u"conv1|conv1, relu1\nfused|conv2, relu2"_s);
    }

    void adviceFitsTheProvider()
    {
        const auto adviceFor = [](const std::string &provider) {
            return plain(analysisOf({{"p", json("[" + runOf("c", provider, 0) + "]")}})
                             ->format()
                             .howToFill(tables::deviceItems));
        };
        CHECK_CONTAINS(adviceFor("CUDA"), "--enable_cuda_profiling");
        CHECK_CONTAINS(adviceFor("Dml"), "DirectML");
        QVERIFY(!adviceFor("Dml").contains(u"cuda"_s));
    }

    void eachOfManyRunsInAFolderFindsItsOwnModel()
    {
        const Scratch folder;
        for (int n = 0; n < 12; ++n) {
            const std::string conv = fmt::format("conv{}", n);
            folder.write(fmt::format("run{}.json", n), json("[" + runOf(conv, "CPU", 0) + "]"));
            folder.write(fmt::format("m{}.onnx", 11 - n),
                         onnxModel({{conv, "Conv", {"x"}, {"c"}}, {fmt::format("relu{}", n), "Relu", {"c"}, {"y"}}}));
        }
        for (int n = 0; n < 12; ++n) {
            const Outcome origins = run(
                {"report", folder.path(), "--run", fmt::format("run{}", n), "--table", "origins", "--format", "csv"});
            CHECK_CONTAINS(origins.out, fmt::format("\nrelu{},", n));
            QCOMPARE(origins.out.count(u'\n'), 3);
        }
    }

    void aLoopIncludesTheDeviceTimeOfItsBody()
    {
        const auto run = analysisOf(
            {{"p",
              json("[{'cat':'Node','ph':'X','name':'inner_kernel_time','ts':4,'dur':10,'args':{'op_name':'Relu','"
                   "provider':'CUDAExecutionProvider'}},"
                   "{'cat':'Kernel','ph':'X','name':'relu','ts':40,'dur':8,'args':{'parent_name':'inner_kernel_time'}},"
                   "{'cat':'Node','ph':'X','name':'loop_kernel_time','ts':2,'dur':30,'args':{'op_name':'Loop','"
                   "provider':'CUDAExecutionProvider'}},"
                   "{'cat':'Session','ph':'X','name':'model_run','ts':1,'dur':60}]")}});
        CHECK_CONTAINS(outline(run, tables::layers, {"name", "device_total_us"}), "loop|8\ninner|8");
        CHECK_CONTAINS(outline(run, tables::operators, {"name", "device_total_us", "device_self_us"}),
                       "Loop|8|0\nRelu|8|8");
    }

    void onnxRuntimeFindsOriginsExactlyOrSaysItEstimates()
    {
        const std::string folder = sample("onnxruntime-fused/");
        const char *fused = "/block1/conv2/Conv, /block1/bn2/BatchNormalization, /block1/Add, /block1/relu2/Relu|";
        CHECK_CONTAINS(outline(analysisAt(folder), tables::layers, {"origins", "origin_source"}),
                       fused + std::string(nameOf(Evidence::Derived)));
        const auto estimated =
            analysisOf({{"p", contentsOf(folder + "convnet-fused.json")}, {"m", contentsOf(folder + "convnet.onnx")}});
        CHECK_CONTAINS(outline(estimated, tables::layers, {"origins", "origin_source"}),
                       fused + std::string(nameOf(Evidence::Estimated)));
    }
};

LAYERSCOPE_SUITE("core/readers/onnxruntime", OnnxRuntimeTest)

} // namespace layerscope::test

#include "tst_onnxruntime.moc"
