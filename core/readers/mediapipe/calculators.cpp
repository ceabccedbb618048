#include "core/readers/mediapipe/calculators.h"

#include "core/model/builders.h"
#include "core/model/shortname.h"
#include "core/readers/mediapipe/tracedcalls.h"
#include "core/support/containers.h"

namespace layerscope::mediapipe {

namespace {

using enum Unit;
using enum Aggregation;
using enum Shown;

constexpr ColumnSpec calculator{"calculator", "Calculator", Text, None, Main};

// From the histograms, which count every call.
constexpr auto processCalls = ColumnSpec("process_calls", "Calls", Count, Sum, Main).withDecimals(0);
constexpr auto processTotal = ColumnSpec("process_total_us", "Process total", Micros, Sum, Main).withDecimals(0);
constexpr auto processAverage = ColumnSpec("process_avg_us", "Process mean", Micros, None, Main).withDecimals(2);
constexpr ColumnSpec processPercent{"process_percent", "Process percent", Percent, None, Main};
constexpr auto openTime = ColumnSpec("open_us", "Open", Micros).withDecimals(0);
constexpr auto closeTime = ColumnSpec("close_us", "Close", Micros).withDecimals(0);

// From the trace. The keys and decimals are those of MediaPipe's own Reporter.
constexpr ColumnSpec started{"counter", "Started", Count, Sum};
constexpr ColumnSpec completed{"completed", "Completed", Count, Sum};
constexpr ColumnSpec dropped{"dropped", "No output seen", Count, Sum};
constexpr auto timeTotal = ColumnSpec("time_total", "Timed total", Micros, Sum).withDecimals(0);
constexpr auto timeMean = ColumnSpec("time_mean", "Timed mean", Micros, None, Main).withDecimals(2);
constexpr auto timeDeviation = ColumnSpec("time_stddev", "Timed deviation", Micros).withDecimals(2);
constexpr ColumnSpec timePercent{"time_percent", "Timed percent", Percent};
constexpr auto latencyTotal = ColumnSpec("input_latency_total", "Latency total", Micros).withDecimals(0);
constexpr auto latencyMean = ColumnSpec("input_latency_mean", "Latency mean", Micros, None, Main).withDecimals(2);
constexpr auto latencyDeviation = ColumnSpec("input_latency_stddev", "Latency deviation", Micros).withDecimals(2);
constexpr ColumnSpec frameRate{"fps", "Frames", PerSecond};
constexpr ColumnSpec processingRate{"processing_rate", "Processing rate", PerSecond};
constexpr ColumnSpec frequency{"frequency", "Frequency", PerSecond, None, Main};
constexpr auto threadCount = ColumnSpec("thread_count", "Thread count", Count).withDecimals(2);
constexpr ColumnSpec threads{"threads", "Threads", Label};
constexpr auto firstStart = ColumnSpec("first_us", "First start", Micros).withDecimals(0);
constexpr auto lastFinish = ColumnSpec("last_us", "Last finish", Micros).withDecimals(0);

Number meanOf(const Numbers &list)
{
    return quotient(sumOf(list), static_cast<double>(list.size()));
}

/// Of a sample; 0 for a single value.
Number deviationOf(const Numbers &list)
{
    const Number mean = meanOf(list);
    if (!mean)
        return std::nullopt;
    double squares = 0;
    for (const double value : list)
        squares += (value - *mean) * (value - *mean);
    return std::sqrt(quotient(squares, static_cast<double>(list.size()) - 1).value_or(0));
}

class CalculatorRows
{
public:
    CalculatorRows(const Log &log, Profile &profile, const Task &task)
        : m_log(log), m_profile(profile), m_traced(tracedCallsOf(log, task))
    {
        measureTrace();
        measureHistograms();
    }

    Calculators build()
    {
        NodeMerger tree(m_profile);
        for (const auto &[text, name] : m_names) {
            tree.child({}, NodeKind::Operator, name);
            addCalculatorRow(name);
            addOperatorRow(name);
        }
        // A node of a subgraph is called `subgraph__node`.
        const bool hasSubgraphs =
            std::ranges::any_of(m_names, [](const auto &entry) { return contains(entry.first, "__"); });
        m_profile.calls.naturalGrouping = hasSubgraphs ? Grouping::Scope : Grouping::None;

        Table table = m_calculators.finish();
        if (Column *names = table.find(calculator))
            names->brief = [read = names->value](size_t row) { return shortName(*read(row).text()); };
        return {.table = std::move(table), .operators = m_operators.finish(), .metric = metric()};
    }

private:
    void measureTrace()
    {
        Nanos first = INT64_MAX;
        Nanos last = INT64_MIN;
        for (const auto &[name, calls] : m_traced) {
            first = std::min(first, calls.first.value_or(INT64_MAX));
            last = std::max(last, calls.last.value_or(INT64_MIN));
            if (!name)
                continue; // The graph's inputs widen the recording, but are no calculator.
            m_names[m_profile.strings[name]] = name;
            accumulate(m_tracedMicros, sumOf(calls.times));
        }
        if (last > first)
            m_tracedSeconds = toMicros(last - first) / microsInSecond;
    }

    void measureHistograms()
    {
        for (const auto &[name, histogram] : m_log.histograms) {
            accumulate(m_processMicros, histogram.totalMicros);
            if (histogram.calls > 0) {
                m_names[m_profile.strings[name]] = name;
                m_hasHistograms = true;
            }
        }
    }

    void addCalculatorRow(StringId name)
    {
        m_calculators.addRow({Ref::toOperator(m_profile.id, name)}).set(calculator, m_profile.strings[name]);
        if (const Histogram *histogram = pointerTo(m_log.histograms, name))
            setHistogramFigures(*histogram);
        if (const TracedCalls *calls = pointerTo(m_traced, name))
            setTraceFigures(*calls);
        m_calculators.set(col::type.onRequest(), lookUp(m_log.classes, name));
    }

    void setHistogramFigures(const Histogram &histogram)
    {
        m_calculators.set(processCalls, histogram.calls);
        m_calculators.set(processTotal, histogram.totalMicros);
        m_calculators.set(processAverage, quotient(histogram.totalMicros, histogram.calls));
        m_calculators.set(processPercent, percentOf(histogram.totalMicros, m_processMicros));
        m_calculators.set(openTime, histogram.openMicros);
        m_calculators.set(closeTime, histogram.closeMicros);
    }

    void setTraceFigures(const TracedCalls &calls)
    {
        // Histograms count every call, so where there are any, the trace's counts are shown only on request.
        const auto unlessCovered = [this](const ColumnSpec &spec) { return m_hasHistograms ? spec : spec.main(); };
        const auto timed = static_cast<double>(calls.times.size());
        Number microsPerFrame = meanOf(calls.times);
        accumulate(microsPerFrame, meanOf(calls.latencies));

        m_calculators.set(unlessCovered(started), calls.started);
        m_calculators.set(unlessCovered(completed), timed);
        m_calculators.set(unlessCovered(dropped), static_cast<double>(calls.started) - timed);
        m_calculators.set(timeTotal, sumOf(calls.times));
        m_calculators.set(timeMean, meanOf(calls.times));
        m_calculators.set(timeDeviation, deviationOf(calls.times));
        m_calculators.set(unlessCovered(timePercent), percentOf(sumOf(calls.times), m_tracedMicros));
        m_calculators.set(latencyTotal, sumOf(calls.latencies));
        m_calculators.set(latencyMean, meanOf(calls.latencies));
        m_calculators.set(latencyDeviation, deviationOf(calls.latencies));
        m_calculators.set(frameRate, quotient(microsInSecond, microsPerFrame));
        m_calculators.set(processingRate, quotient(microsInSecond, meanOf(calls.times)));
        m_calculators.set(frequency, quotient(timed, m_tracedSeconds));
        m_calculators.set(threadCount, calls.threads.size());
        m_calculators.set(threads, Numbers(calls.threads.begin(), calls.threads.end()));
        m_calculators.set(firstStart, sinceStart(calls.first));
        m_calculators.set(lastFinish, sinceStart(calls.last));
    }

    Number sinceStart(std::optional<Nanos> time) const
    {
        if (!time || !m_log.extent)
            return std::nullopt;
        return toMicros(*time - m_log.extent->start);
    }

    /// All rows come from one source, or they could not be set against each other.
    void addOperatorRow(StringId name)
    {
        double calls = 0;
        Number micros;
        if (!m_hasHistograms) {
            const Numbers &times = m_traced.at(name).times;
            calls = static_cast<double>(times.size());
            micros = sumOf(times);
        } else if (const Histogram *histogram = pointerTo(m_log.histograms, name)) {
            calls = histogram->calls;
            micros = histogram->totalMicros;
        }
        if (calls <= 0)
            return;
        m_operators.addRow({Ref::toOperator(m_profile.id, name)}).set(col::name, m_profile.strings[name]);
        m_operators.set(col::calls, calls)
            .set(col::hostTotal, micros)
            .set(col::hostAvg.main(), quotient(micros, calls));
    }

    Metric metric() const
    {
        if (m_hasHistograms)
            return {.key = "process-time",
                    .label = "Process time",
                    .unit = Micros,
                    .own = {processTotal, col::hostTotal},
                    .inclusive = col::hostTotal};
        return {.key = "time-of-timed-calls",
                .label = "Time of timed calls",
                .unit = Micros,
                .own = {timeTotal, col::hostTotal},
                .inclusive = col::hostTotal};
    }

    const Log &m_log;
    Profile &m_profile;
    const std::map<StringId, TracedCalls> m_traced;
    /// The calculators that ran, in alphabetical order.
    std::map<std::string_view, StringId> m_names;
    Number m_tracedMicros;
    Number m_tracedSeconds;
    Number m_processMicros;
    bool m_hasHistograms = false;
    TableBuilder m_calculators;
    TableBuilder m_operators;
};

} // namespace

Calculators addCalculators(const Log &log, Profile &profile, const Task &task)
{
    return CalculatorRows(log, profile, task).build();
}

} // namespace layerscope::mediapipe
