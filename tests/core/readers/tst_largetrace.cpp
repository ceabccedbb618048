#include "core/support/parts.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

namespace {

/// Enough for every list to be linked in several parts. Three operators go to a launch, so no part ends between two
/// launches' operators; and the one annotation lies around them all.
constexpr int launches = Part::mostEntries + 1000;

std::string largeTrace()
{
    MadeTrace trace;
    trace.annotation("whole", {0, 20 * launches});
    for (int i = 0; i < launches; ++i) {
        const int at = 20 * i;
        trace.module(i % 2 == 0 ? "Even_0" : "Odd_1", {at + 1, 18});
        trace.call("outer", {at + 2, 15}).call("middle", {at + 3, 10}).call("inner", {at + 4, 4});
        trace.kernel("gemm", at + 5, {at + 6, 1 + i % 2});
    }
    return trace.text();
}

} // namespace

class LargeTraceTest : public QObject
{
    Q_OBJECT

private slots:
    void callsAreLinkedAcrossParts()
    {
        const AnalysisPtr analysis = analysisOf({{"large.json", m_trace}});
        const QStringList rows =
            outline(analysis, tables::operators, {"name", "calls", "host_self_us", "device_total_us"}).split(u'\n');
        const auto rowOf = [](const char *name, int calls, int self) {
            return plain(fmt::format("{}|{}|{}|{}", name, calls, self * launches, launches * 3 / 2));
        };
        for (const QString &row : {rowOf("whole", 1, 5), rowOf("outer", launches, 5), rowOf("middle", launches, 6),
                                   rowOf("inner", launches, 3)})
            QVERIFY2(rows.contains(row), qPrintable(rows.join(u'\n')));
        QCOMPARE(outline(analysis, tables::layers, {"name", "total_us"}),
                 QString::fromStdString(fmt::format("Even_0|{}\nOdd_1|{}", launches / 2, launches)));
        QCOMPARE(warningsOf(analysis), QString());
    }

    void oneCoreGivesTheSameRowsAndWarnings()
    {
        std::string damaged = m_trace;
        for (size_t at = 1'000'000; at + 1000 < damaged.size(); at += 1'000'000) {
            damaged.insert(damaged.find("\"dur\":", at) + 6, at % 3 == 0 ? "-" : "\n0");
            damaged.insert(damaged.find("\"name\":\"", at + 500) + 8, "\\q");
        }
        const Scratch folder;
        folder.write("large.json", damaged);
        const std::string command = "$0 report large.json --table operators --format json";
        const Outcome all = shell(folder, command);
        const Outcome one = shell(folder, "taskset -c $(taskset -cp $$ | grep -oP ': \\K\\d+') " + command);
        CHECK_CONTAINS(all.err, "Left out 24 events");
        QCOMPARE(one.err, all.err);
        QCOMPARE(one.out, all.out);
    }

private:
    std::string m_trace = largeTrace();
};

LAYERSCOPE_SUITE("core/readers/largetrace", LargeTraceTest)

} // namespace layerscope::test

#include "tst_largetrace.moc"
