#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

class PaddleTest : public QObject
{
    Q_OBJECT

private slots:
    void bothFormsGiveTheSame_data() { addFixtureRows({"paddle", "paddle-protobuf"}); }

    void bothFormsGiveTheSame()
    {
        QFETCH(std::string, path);
        const auto run = analysisAt(path);
        QCOMPARE(outline(run, tables::tree, {"path", "host_total_us", "device_total_us", "total_us"}),
                 u"conv2d|40|20|-\nconv2d, conv2d compute|30|20|-\nconv2d, conv2d compute, volta_h884gemm|-|-|20"_s);
        QCOMPARE(outline(run, TableId("modules"), {"path", "kernel_total_us"}), u"Conv2D|20"_s);
        QCOMPARE(outline(run, TableId("memory"), {"name", "pool", "allocated_bytes"}), u"conv2d|allocated|256"_s);
        CHECK_CONTAINS(outline(run, tables::stages, {"name", "host_total_us", "kernel_busy_us"}), "Forward|50|20");
        CHECK_CONTAINS(outline(run, tables::operatorsByShape, {"input_shapes"}), "x:[2,3]");
    }
};

LAYERSCOPE_SUITE("core/readers/paddle", PaddleTest)

} // namespace layerscope::test

#include "tst_paddle.moc"
