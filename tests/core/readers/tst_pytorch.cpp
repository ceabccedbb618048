#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QRegularExpression>

namespace layerscope::test {

class PyTorchTest : public QObject
{
    Q_OBJECT

private slots:
    void pytorchFoldsAndCorrelates()
    {
        const auto run = analysisAt(fixture("pytorch"));
        CHECK_CONTAINS(
            outline(run, tables::operators,
                    {"name", "calls", "host_self_us", "device_total_us", "device_self_us", "device_net_bytes"}),
            "aten::linear|1|10|40|0|512\naten::addmm|1|15|40|40|512");
        QCOMPARE(outline(run, tables::layers, {"name", "type", "total_us", "device_total_us", "backward_us"}),
                 u"Net_0|Net|10|50|0\nLinear_2|Linear|40|40|60"_s);
        CHECK_CONTAINS(outline(run, tables::tree, {"path", "total_us"}),
                       "Net_0, Linear_2, aten::linear, aten::addmm, gemm|40");
        CHECK_CONTAINS(outline(run, tables::deviceItems, {"fused_ops"}), "_unsafe_view, mul, silu");
        QCOMPARE(outline(run, tables::sourceLines, {"file", "line", "op_total_us", "exec_total_us"}),
                 u"model.py|3|50|40"_s);
        QCOMPARE(outline(run, tables::summary, {"device_busy_us", "comm_us", "comm_overlap_us", "peak_device_bytes"}),
                 u"140|50|20|2048"_s);
        CHECK_CONTAINS(outline(run, tables::operatorsByShape, {"name", "input_shapes"}), "aten::linear|[[8,16],[]]");
    }

    void idsWrittenAsDecimalsStillLink()
    {
        const QString clean = QString::fromStdString(contentsOf(fixture("pytorch/gpu.pt.trace.json")));
        QString decimal = clean;
        const QRegularExpression id(u"((correlation|External id|Python module id)\": \\d+)"_s);
        decimal.replace(id, u"\\1.0"_s);
        QVERIFY(decimal != clean);
        const auto treeOf = [](const QString &text) {
            return outline(analysisOf({{"run.json", text.toStdString()}}), tables::tree, {"path", "total_us"});
        };
        QCOMPARE(treeOf(decimal), treeOf(clean));
    }

    void deviceWorkCountsInTheStepThatLaunchedIt()
    {
        QCOMPARE(
            analysisAt(fixture("pytorch"), {.steps = StepRange{0, 0}})->table(tables::deviceItems).total(col::total),
            50.0);
    }
};

LAYERSCOPE_SUITE("core/readers/pytorch", PyTorchTest)

} // namespace layerscope::test

#include "tst_pytorch.moc"
