#include "tests/support/madetrace.h"
#include "tests/support/support.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

constexpr int stepCount = 8;

/// `fill(trace, step, start)` adds each step's work. A step's host span is `length`.
std::string traceOf(int length, const std::function<void(MadeTrace &, int step, int start)> &fill)
{
    MadeTrace trace;
    for (int step = 0; step < stepCount; ++step)
        fill(trace.step({length * step, length}), step, length * step);
    return trace.text();
}

struct Load {
    int stepLength = 1000;
    int onHost = 50;
    int onDevice = 100;
    int64_t bytes = 1000;
};

std::string steady(const Load &load)
{
    return traceOf(load.stepLength, [&](MadeTrace &trace, int, int start) {
        trace.call("op", {start + 1, load.onHost}).allocation(start + 3, load.bytes);
        if (load.onDevice > 0)
            trace.kernel("gemm", start + 2, {start + 10, load.onDevice});
    });
}

Outcome diffOf(const std::string &base, const std::string &next, Names options)
{
    const Scratch folder;
    options.insert(options.begin(), {"diff", folder.write("a/base.json", base), folder.write("b/new.json", next)});
    return run(options);
}

} // namespace

class DiffTest : public QObject
{
    Q_OBJECT

private slots:
    void whatRunsOnlyNowAndThenIsNotLost()
    {
        const auto withRareCall = [](int length) {
            MadeTrace trace;
            for (int step = 0; step < stepCount; ++step) {
                const int rare = step % 4 == 0 ? length : 0;
                trace.step({5000 * step, 200 + rare}).call("usual", {5000 * step + 1, 199});
                if (rare > 0)
                    trace.call("rare", {5000 * step + 200, rare});
            }
            return trace.text();
        };
        const Outcome outcome = diffOf(withRareCall(0), withRareCall(2000), {"--fail-above", "5"});
        QCOMPARE(outcome.status, 1);
        CHECK_CONTAINS(outcome.err, "700 µs against 200 µs");
    }

    void kernelsThatTakeTurnsAreNotLost()
    {
        const auto takingTurns = [](int length) {
            return traceOf(1000, [=](MadeTrace &trace, int step, int start) {
                trace.call("op", {start, 9}).kernel(fmt::format("k{}", step % 4), start + 1, {start + 10, length});
            });
        };
        const Outcome outcome = diffOf(takingTurns(100), takingTurns(900), {"--fail-above", "5"});
        QCOMPARE(outcome.status, 1);
        CHECK_CONTAINS(outcome.err, "900 µs against 100 µs");
    }

    void theGateJudgesWhatItIsTold_data()
    {
        QTest::addColumn<std::string>("next");
        addRow("cost", steady({.onDevice = 200}));
        addRow("latency", steady({.stepLength = 2000}));
        addRow("memory", steady({.bytes = 2000}));
    }

    void theGateJudgesWhatItIsTold()
    {
        QFETCH(std::string, next);
        for (const std::string gate : {"cost", "latency", "memory"})
            QCOMPARE(diffOf(steady({}), next, {"--fail-above", "5", "--gate", gate}).status,
                     gate == QTest::currentDataTag() ? 1 : 0);
    }

    void aLatencyThatSlipsPastTheGateEarnsAWarning()
    {
        const Outcome outcome = diffOf(steady({}), steady({.stepLength = 2000}), {"--fail-above", "5"});
        QCOMPARE(outcome.status, 0);
        CHECK_CONTAINS(outcome.err, "The latency grew by more than 5%, from 1.00 ms to 2.00 ms");
        QCOMPARE(diffOf(steady({}), steady({}), {"--fail-above", "5"}).err, QString());
    }

    void theGateRefusesHostTimeAgainstDeviceTime()
    {
        const Outcome outcome = diffOf(steady({}), steady({.onDevice = 0}), {"--fail-above", "5"});
        QCOMPARE(outcome.status, 3);
        CHECK_CONTAINS(outcome.err, "new.json: it has no device time");
    }

    void byChoosesTheMeasureAndTheOutputNamesIt()
    {
        const std::string slowHost = steady({.onHost = 500});
        const Outcome onDevice = diffOf(steady({}), slowHost, {"--fail-above", "5"});
        QCOMPARE(onDevice.status, 0);
        CHECK_CONTAINS(onDevice.out, "by device time");
        const Outcome onHost = diffOf(steady({}), slowHost, {"--by", "host-time", "--format", "json"});
        CHECK_CONTAINS(onHost.out, "\"measure\": \"host-time\"");
        CHECK_CONTAINS(onHost.out, "\"delta\": 450");
    }

    void aLongerRecordingOfOneGraphIsNoSlower()
    {
        const auto frames = [](int count) {
            return fmt::format("calculator_profiles {{ name: \"a\" process_runtime {{ total: {} count: {} }} }}",
                               30 * count, count);
        };
        const Outcome outcome = diffOf(frames(10), frames(18), {"--fail-above", "5"});
        QCOMPARE(outcome.status, 0);
        CHECK_CONTAINS(outcome.out, "in one frame");
    }

    void aRangeIsComparedWholeAndNotCalledAStep()
    {
        // It holds the kernels of two steps, and half of the third's.
        const Outcome outcome = diffOf(steady({}), steady({}), {"--range", "0-2060"});
        CHECK_CONTAINS(outcome.out, "in the range, by device time: 250 µs → 250 µs");
        QVERIFY(!outcome.out.contains(QLatin1String("latency")));
        CHECK_CONTAINS(outcome.err, "each run's own start");
    }

    void aGateWithoutALimitEarnsANote()
    {
        CHECK_CONTAINS(diffOf(steady({}), steady({}), {"--gate", "latency"}).err, "--gate is ignored");
    }
};

LAYERSCOPE_SUITE("app/diff", DiffTest)

} // namespace layerscope::test

#include "tst_diff.moc"
