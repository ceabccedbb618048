#include "core/analysis/labels.h"
#include "core/model/shortname.h"
#include "core/present/fusionmap.h"
#include "core/present/showntables.h"
#include "core/table/columns.h"
#include "tests/support/madeengine.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {
namespace {

MadeEngine::Output half()
{
    return {.channels = 16, .type = "FP16"};
}

} // namespace

class LabelsTest : public QObject
{
    Q_OBJECT

private slots:
    void layersAreNamedInTheAuthorsTerms_data()
    {
        QTest::addColumn<std::string>("name");
        QTest::addColumn<std::string>("label");
        const auto row = [](const char *tag, const std::string &name, const std::string &label) {
            addRow(tag, name, label);
        };
        row("by its weights", "layer1.0.conv1.weight + QuantizeLinear_9 + Conv_11 + Add_15 + Relu_16",
            "layer1.0.conv1 + Add + Relu");
        row("by its path", "/layer1/layer1.0/conv1/Conv + /layer1/layer1.0/relu/Relu", "layer1.0/conv1 + Relu");
        row("numbered nodes", "Conv_3 + Relu_4", "Conv_3 + Relu_4");
        row("nested pointwise", "PWN(PWN(/head/act/Sigmoid), /head/act/Mul)", "head/act/Sigmoid + Mul");
        row("a copy of an input", "Reformatting CopyNode for Input Tensor 0 to Conv_0 + Relu_1", "Reformat → Conv_0");
        row("a copy of an output", "Reformatting CopyNode for Output Tensor 0 to Conv_0 + Relu_1", "Conv_0 → Reformat");
        row("a subgraph", "{ForeignNode[/enc/blocks.1/Unsqueeze.../enc/blocks.1/Reshape_3]}", "enc/blocks.1 subgraph");
    }

    void layersAreNamedInTheAuthorsTerms()
    {
        QFETCH(const std::string, name);
        QFETCH(const std::string, label);
        const AnalysisPtr engine = MadeEngine(half()).layer(name, "Myelin", half(), 10).analysis();
        QCOMPARE(plain(engine->run()->labels().ofLayer(LayerId(0))), plain(label));
        QCOMPARE(outline(engine, tables::layers, {"name"}), plain(name));
    }

    void aGeneratedKernelGoesByItsModule()
    {
        const std::string origins = "'Metadata':'[ONNX Layer: /blocks.5/attn/MatMul][ONNX Layer: "
                                    "/blocks.5/attn/Softmax][ONNX Layer: /blocks.5/attn/MatMul_1]',";
        const AnalysisPtr engine =
            MadeEngine(half()).layer("_gemm_mha_v2_myl5_39", "kgen", half(), 10, origins).analysis();
        QCOMPARE(plain(engine->run()->labels().ofLayer(LayerId(0))), u"blocks.5/attn"_s);
    }

    void noTwoLayersReadTheSame()
    {
        MadeEngine made(half());
        for (const char *name :
             {"Reformatting CopyNode for Input Tensor 0 to Add_1", "Reformatting CopyNode for Input Tensor 1 to Add_1"})
            made.layer(name, "Reformat", half(), 1);
        const AnalysisPtr engine = made.analysis();
        QCOMPARE(plain(engine->run()->labels().ofLayer(LayerId(1))), u"Reformat → Add_1 #2"_s);
    }

    void kernelsKeepWhatTellsThemApart_data()
    {
        QTest::addColumn<std::string>("name");
        QTest::addColumn<std::string>("label");
        const auto row = [](const char *tag, const std::string &name, const std::string &label) {
            addRow(tag, name, label);
        };
        row("mangled", "_ZN2ns4normIDF16bLi64EEEvPT_", "norm<bf16, 64>");
        row("not mangled after all", "_Zebra", "_Zebra");
        row("generated", "sm90_xmma_gemm_f16f16_f16f32_f32_tn_n_tilesize128x64x32_warpgroupsize1x1x1_kernel",
            "sm90_xmma_gemm_f16f16_f16f32 128x64x32");
        row("wrapped", "void cutlass::Kernel2<cutlass_80_simt_sgemm_64x32_nn>(cutlass_80_simt_sgemm_64x32_nn::Params)",
            "cutlass_80_simt_sgemm_64x32_nn");
        row("only sizes", "void ns::tiled_product<float, float, 1024, 6, 7, false, true>(int, float const*)",
            "tiled_product<1024,6,7>");
    }

    void kernelsKeepWhatTellsThemApart()
    {
        QFETCH(const std::string, name);
        QFETCH(const std::string, label);
        QCOMPARE(plain(shortName(name)), plain(label));
    }

    void kernelsThatWouldReadTheSameGetAFurtherWord()
    {
        MadeTrace trace;
        trace.call("aten::mul", {0, 10})
            .kernel("void at::native::apply<4, at::native::MulFunctor<float>, Array<3> >(int, Array<3>)", 1, {10, 5})
            .kernel("void at::native::apply<4, at::native::MulFunctor<c10::BFloat16>, Array<3> >(int, Array<3>)", 2,
                    {20, 5});
        const AnalysisPtr run = trace.analysis();
        const Table items = withShares(*run, tables::deviceItems);
        QCOMPARE(plain(labelOfRow(*run, items, 0)), u"apply<MulFunctor> float"_s);
        QCOMPARE(plain(labelOfRow(*run, items, 1)), u"apply<MulFunctor> BFloat16"_s);
    }

    void shapesAreNoRawArrays()
    {
        QCOMPARE(plain(shortShapes("[[1,80,80,80]]")), u"1×80×80×80"_s);
        QCOMPARE(plain(shortShapes("[[8, 64], [], [64]]")), u"8×64, 64"_s);
        QCOMPARE(plain(shortShapes("axis:[] x:[2,3][4,5]")), u"x: 2×3, 4×5"_s);
    }

    void aSubgraphsEndsHaveNoCostOfTheirOwn()
    {
        const AnalysisPtr engine =
            MadeEngine(half()).layer("{ForeignNode[/Unsqueeze.../Concat]}", "Myelin", half(), 113).analysis();
        const FusionMap map = fusionMapOf(*engine, Highlight(*engine, {Ref(engine->profile().id, LayerId(0))}));
        QStringList cards;
        for (const FusionMap::Card &card : map.columns[0].cards)
            cards << plain(card.title + ":" + card.costText());
        QCOMPARE(cards.join(u'|'), u"Unsqueeze:own cost unknown|Unknown nodes:|Concat:own cost unknown"_s);
        QCOMPARE(map.columns[0].links.size(), 3U);
    }

    void anNpuLayerHasTheTypesOfItsOriginsButScriptsDoNot()
    {
        const AnalysisPtr run = analysisAt(sample("npu-synthetic"));
        const Table &layers = run->table(tables::layers);
        QCOMPARE(plain(layers.text(col::type, 0)), u"convolution + batchnormalize + relu"_s);
        QVERIFY(layers.value(col::type, 0) == Value("convolution"));
    }

    void aRunWithAGenericNameGoesByItsFolder()
    {
        QCOMPARE(plain(labelOfRun("0", "/logs/holistic/0.binarypb")), u"holistic"_s);
        QCOMPARE(plain(labelOfRun("run_metadata", "/logs/convnet/run_metadata.pb")), u"convnet"_s);
        QCOMPARE(plain(labelOfRun("resnet", "/logs/today/resnet.json")), u"resnet"_s);
    }
};

LAYERSCOPE_SUITE("core/analysis/labels", LabelsTest)

} // namespace layerscope::test

#include "tst_labels.moc"
