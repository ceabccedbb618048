#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

namespace {

std::string withPrefix(const std::string &text, const std::string &prefix)
{
    return prefix + replaced(text, "\n", "\n" + prefix);
}

std::string inUtf16(const std::string &text)
{
    std::string bytes = "\xFF\xFE";
    for (const char c : replaced(text, "\n", "\r\n"))
        bytes += {c, '\0'};
    return bytes;
}

/// What becomes of a log on its way from the device to a bug report.
std::map<std::string, std::string> savedForms(const std::string &log)
{
    return {{"in UTF-16 with CRLF", inUtf16(log)},
            {"through logcat", withPrefix(log, "05-01 09:00:00.100  4100  4100 I stdout  : ")},
            {"through brief logcat", withPrefix(log, "I/tflite  ( 4100): ")},
            {"from CI", withPrefix(log, "2026-05-01T09:00:00.1234567Z ")},
            {"from a container", withPrefix(log, "bench-1  | ")},
            {"fenced in Markdown", "It is **slow**:\n\n```text\n" + log + "```\nWhy?\n"},
            {"quoted in Markdown", "He wrote:\n" + withPrefix(log, "> ")},
            {"indented, with blanks for tabs", withPrefix(replaced(log, "\t", " "), "    ")},
            {"with blanks that do not break", replaced(log, "  ", "\u00A0 ")},
            {"double-spaced", replaced(log, "\n", "\n\n")},
            {"among other output", replaced(log, "\n", "\n[camera] 3 buffers of 100% on CPU, 2 more queued\n")}};
}

QString figuresOf(const AnalysisPtr &analysis)
{
    return outline(analysis, tables::layers, {"name", "type", "device", "calls", "avg_us", "cycles", "origins"}) +
           outline(analysis, tables::deviceItems, {"name", "total_us"}) +
           outline(analysis, tables::summary, {"iterations", "latency_median_us"}) + warningsOf(analysis);
}

} // namespace

class SavedLogsTest : public QObject
{
    Q_OBJECT

private slots:
    void aLogReadsAsItsCleanForm_data()
    {
        QTest::addColumn<std::string>("clean");
        QTest::addColumn<std::string>("saved");
        for (const std::string name : {"openvino-hetero/benchmark.log", "litert-loop/benchmark.log",
                                       "rknn-runtime/run.log", "rknn-build/convert.log"}) {
            const std::string log = contentsOf(fixture(name));
            for (const auto &[form, saved] : savedForms(log))
                addRow(join({name, form}, " ").c_str(), log, saved);
        }
    }

    void aLogReadsAsItsCleanForm()
    {
        QFETCH(const std::string, clean);
        QFETCH(const std::string, saved);
        QCOMPARE(figuresOf(analysisOf({{"notes.md", saved}})), figuresOf(analysisOf({{"log", clean}})));
    }

    void aCsvReadsAsItsCleanForm_data()
    {
        QTest::addColumn<std::string>("clean");
        addRow<std::string>("openvino", "layerName;execStatus;layerType;execType;realTime (ms);cpuTime "
                                        "(ms)\na;EXECUTED;Add;k;0.5;0.5\nTotal;;;;0.5;0.5\n");
        addRow<std::string>(
            "litert",
            "Operator-wise Profiling Info for Regular Benchmark Runs:\n=== Run Order ===\n"
            "node type, first, avg_ms, %, cdf%, mem KB, times called, name\nADD, 1, 0.5, 100%, 100%, 0, 1, [a]:0\n"
            "Timings (microseconds): count=1 curr=500\n");
        addRow<std::string>("rknn", "1,InputOperator,INT8,CPU,-,(1),0,0,0,9,1.5,InputOperator:x\n2,OutputOperator,INT8,"
                                    "CPU,(1),-,0,0,0,5,1.5,OutputOperator:y\n");
    }

    void aCsvReadsAsItsCleanForm()
    {
        QFETCH(const std::string, clean);
        const QString expected = figuresOf(analysisOf({{"csv", clean}}));
        const char *own = contains(clean, ";") ? ";" : ",";
        for (const std::string separator : {",", ";", "\t"}) {
            // Under a title, with every cell quoted and every row padded.
            const std::string cells =
                replaced(replaced(clean, own, '"' + separator + '"'), "\n", '"' + separator + "\r\n\"");
            QCOMPARE(figuresOf(analysisOf({{"csv", "Tuesday's run\r\n\"" + cells + '"'}})), expected);
        }
    }

    void aCutLogIsRefusedOrWarnedOfOrRight_data()
    {
        QTest::addColumn<std::string>("log");
        const auto upTo = [](const std::string &name, std::string_view end) {
            return std::string(before(contentsOf(fixture(name)), end));
        };
        addRow("openvino", upTo("openvino-hetero/benchmark.log", "[ INFO ] Performance counts for 1"));
        addRow("litert", upTo("litert-loop/benchmark.log", "Subgraph"));
        addRow("rknn", upTo("rknn-runtime/run.log", "frame 0"));
    }

    void aCutLogIsRefusedOrWarnedOfOrRight()
    {
        QFETCH(const std::string, log);
        const QString whole = figuresOf(analysisOf({{"log", log}}));
        for (size_t length = 1; length < log.size(); length += 3) {
            const Files files = {{"log", log.substr(0, length)}};
            if (!refusalOf(files).isEmpty())
                continue;
            if (const AnalysisPtr analysis = analysisOf(files); warningsOf(analysis).isEmpty())
                QCOMPARE(figuresOf(analysis), whole);
        }
    }
};

LAYERSCOPE_SUITE("core/readers/savedlogs", SavedLogsTest)

} // namespace layerscope::test

#include "tst_savedlogs.moc"
