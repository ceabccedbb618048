#include "core/present/advice.h"
#include "tests/support/madeengine.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

class PrecisionTest : public QObject
{
    Q_OBJECT

private slots:
    void eachLayerOutsideInt8HasItsCause()
    {
        MadeEngine engine({3, "FP32"});
        engine.layer("in", "Reformat", {3, "Int8"}, 9)
            .convolution("fine", {32, "Int8"}, 30)
            .convolution("wide", {32, "FP32"}, 8);
        engine.layer("act", "PointWise", {32, "FP32"}, 7)
            .layer("soft", "SoftMax", {32, "FP32"}, 6)
            .convolution("float", {32, "FP32"}, 5);
        engine.layer("{ForeignNode[a...b]}", "Myelin", {32, "FP32"}, 4)
            .layer("back", "Reformat", {32, "Int8"}, 3)
            .convolution("last", {10, "FP32"}, 2);
        QCOMPARE(
            outline(engine.analysis(), tables::precision, {"name", "time_us", "cause"}),
            u"in|9|network-io\nwide|8|wide-output\nact|7|16-bits-not-enabled\nsoft|6|sensitive\nfloat|5|not-quantised\n"
            "{ForeignNode[a...b]}|4|opaque\nback|3|conversion\nlast|2|network-output"_s);
        CHECK_CONTAINS(plain(adviceOnPrecision(*engine.analysis()).lead),
                       "The main precision is INT8. Outside it: 8 layers, 44.0 µs (59.5%).");
    }

    void theNarrowestSizeablePrecisionIsTheMainOne()
    {
        const auto mainOf = [](double microsInInt8) {
            MadeEngine engine({32, "Int8"});
            engine.convolution("a", {32, "FP16"}, microsInInt8).convolution("b", {32, "FP16"}, 70);
            return outline(engine.analysis(), tables::precision, {"main_precision", "cause"});
        };
        QCOMPARE(mainOf(30), u"INT8|not-quantised\nINT8|wide-output"_s);
        QCOMPARE(mainOf(10), u"FP16|narrower"_s);
    }

    void aRunInOnePrecisionSaysSo()
    {
        const Advice advice = adviceOnPrecision(*analysisAt(sample("onnxruntime-plain")));
        QCOMPARE(advice.lead, "Every layer whose precision is known runs in FP32.");
        QVERIFY(advice.groups.empty());
    }
};

LAYERSCOPE_SUITE("core/analysis/precision", PrecisionTest)

} // namespace layerscope::test

#include "tst_precision.moc"
