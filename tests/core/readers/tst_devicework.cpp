#include "core/support/containers.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

struct Slice {
    std::string category;
    std::string name;
    std::string process;
    int start;
    int length;
    std::string arguments = {};
};

std::string textOf(const Slice &slice)
{
    return fmt::format("{{'ph':'X','cat':'{}','name':'{}','pid':'{}','tid':1,'ts':{},'dur':{},'args':{{{}}}}}",
                       slice.category, slice.name, slice.process, slice.start, slice.length, slice.arguments);
}

AnalysisPtr traceOf(const std::vector<Slice> &slices, Names events = {})
{
    std::ranges::transform(slices, std::back_inserter(events), textOf);
    return analysisOf({{"t.json", json("{'schemaVersion':1,'traceEvents':[" + join(events, ",") + "]}")}});
}

/// One step of a process, in which an operator launches a kernel of this length. All use the same ids.
std::vector<Slice> rankOf(const std::string &label, const std::string &op, int kernelLength)
{
    return {{"user_annotation", "ProfilerStep#4", label + "50", 0, 300},
            {"cpu_op", op, label + "50", 10, 20, "'External id':1"},
            {"cuda_runtime", "cudaLaunchKernel", label + "50", 12, 3, "'correlation':9"},
            {"kernel", "k", label + "0", 40, kernelLength, "'correlation':9"}};
}

} // namespace

/// Device work as the many producers of PyTorch traces write it: each piece is charged rightly, or there is a warning.
class DeviceWorkTest : public QObject
{
    Q_OBJECT

private slots:
    void mergedRanksKeepTheirOwnKernels()
    {
        std::vector<Slice> slices = rankOf("[TP00] ", "aten::mm", 70);
        appendAll(slices, rankOf("[TP01] ", "aten::add", 5));
        const AnalysisPtr run = traceOf(slices);
        CHECK_CONTAINS(outline(run, tables::operators, {"name", "device_total_us"}), "aten::mm|70\naten::add|5");
        QCOMPARE(outline(run, tables::summary, {"step_count"}), u"1"_s);
        QCOMPARE(warningsOf(run), QString());
    }

    void idsThatRepeatWithoutLabelsAreDoubted()
    {
        std::vector<Slice> slices = rankOf("1", "aten::mm", 70);
        appendAll(slices, rankOf("2", "aten::add", 5));
        CHECK_CONTAINS(warningsOf(traceOf(slices)), "same correlation ids");
    }

    void ascendKernelsFollowTheirFlows()
    {
        const AnalysisPtr run =
            traceOf({{"cpu_op", "aten::mm", "50", 10, 20},
                     {"python_function", "train.py(3): main", "50", 0, 35, "'Python id':1"},
                     {"", "MatMulV2", "8", 40, 33, "'Task Type':'AI_CORE'"},
                     {"", "EVENT_WAIT", "8", 80, 500, "'Task Type':'EVENT_WAIT'"}},
                    {"{'ph':'M','name':'process_name','pid':'8','args':{'name':'Ascend Hardware'}}",
                     "{'ph':'s','cat':'async_npu','name':'torch_to_npu','id':3,'pid':'50','tid':1,'ts':10}",
                     "{'ph':'f','cat':'async_npu','name':'torch_to_npu','id':3,'pid':'8','tid':1,'ts':40}"});
        QCOMPARE(outline(run, tables::deviceItems, {"name", "total_us"}), u"MatMulV2|33"_s);
        QCOMPARE(outline(run, tables::operators, {"name", "device_total_us"}), u"aten::mm|33"_s);
        QCOMPARE(warningsOf(run), QString());
    }

    void anUnknownDeviceCategoryIsNamed()
    {
        std::vector<Slice> slices = rankOf("", "aten::mm", 70);
        slices.back().category = "npu_task";
        CHECK_CONTAINS(warningsOf(traceOf(slices)), "npu_task");
    }

    void onlyALargeShareInNoTableIsAWarning()
    {
        const auto withStray = [](int length) {
            std::vector<Slice> slices = rankOf("", "aten::mm", 70);
            slices.push_back({"mystery", "job", "77", 0, length});
            return warningsOf(traceOf(slices));
        };
        CHECK_CONTAINS(withStray(900), "is in no table, but only on the timeline: such as “job”");
        QCOMPARE(withStray(9), QString());
    }

    void kernelsWithoutCorrelationsAreDoubted()
    {
        std::vector<Slice> slices = rankOf("", "aten::mm", 70);
        slices[2].arguments = slices[3].arguments = "";
        CHECK_CONTAINS(warningsOf(traceOf(slices)), "no correlation");
    }

    void copiesFiledAsKernelsAreCopies()
    {
        MadeTrace trace;
        trace.call("aten::to", {0, 50}).kernel("CopyDeviceToHost", 1, {10, 5}).kernel("FillBuffer", 8, {20, 4});
        trace.kernel("CopyKernel", 16, {30, 3});
        QCOMPARE(outline(trace.analysis(), tables::deviceItems, {"name", "kind"}),
                 u"CopyDeviceToHost|memcpy\nFillBuffer|memset\nCopyKernel|kernel"_s);
    }

    void aKernelThatCoversItsSuccessorsIsDoubted()
    {
        const auto withFirstLength = [](int length) {
            MadeTrace trace;
            trace.call("aten::mm", {0, 90}).kernel("first", 1, {100, length});
            for (int i = 1; i <= 4; ++i)
                trace.kernel("later", 10 * i, {100 + 20 * i, 10});
            return warningsOf(trace.analysis());
        };
        CHECK_CONTAINS(withFirstLength(5000), "“first”, with 5.00 ms");
        QCOMPARE(withFirstLength(22), QString());
    }

    void memoryWrittenAsSlicesCounts()
    {
        const AnalysisPtr run = traceOf(
            {{"cpu_op", "aten::empty", "50", 10, 20, "'External id':1"},
             {"cpu_instant_event", "[memory]", "50", 12, 0, "'Device Type':0,'Bytes':640,'Total Allocated':640"}});
        QCOMPARE(outline(run, tables::summary, {"peak_host_bytes"}), u"640"_s);
    }

    void aTraceOfCountersIsNoFailure()
    {
        std::vector<Slice> slices = rankOf("", "aten::mm", 70);
        slices.back().category = "cuda_profiler_range";
        const QString warnings = warningsOf(traceOf(slices));
        CHECK_CONTAINS(warnings, "hardware counters");
        QCOMPARE(warnings.count(u'\n'), 1);
    }

    void compoundOperatorNamesStayWhole()
    {
        MadeTrace trace;
        trace.call("aten::x", {0, 50}).kernel("triton_poi_fused_add_mse_loss_upsample_nearest2d_3", 1, {10, 5});
        QCOMPARE(outline(trace.analysis(), tables::deviceItems, {"fused_ops"}), u"add, mse_loss, upsample_nearest2d"_s);
    }
};

LAYERSCOPE_SUITE("core/readers/devicework", DeviceWorkTest)

} // namespace layerscope::test

#include "tst_devicework.moc"
