#include "core/readers/mediapipe/calculators.h"

#include "core/analysis/analysis.h"
#include "core/analysis/names.h"
#include "core/model/builders.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <numeric>
#include <set>
#include <unordered_set>

namespace layerscope::mediapipe {

namespace {

using enum Unit;
constexpr ColumnSpec figure(std::string_view id, std::string_view label, Unit unit, int decimals,
                            Shown shown = Shown::OnRequest, Sums sums = Sums::No)
{
    return {id, label, unit, sums, shown, decimals};
}
constexpr ColumnSpec calculator{"calculator", "Calculator", Text, Sums::No, Shown::Main};
constexpr ColumnSpec processTotal = figure("process_total_us", "Process total", Micros, 0, Shown::Main, Sums::Amount);
constexpr ColumnSpec timeTotal = figure("time_total", "Timed total", Micros, 0, Shown::OnRequest, Sums::Amount);

struct Calls {
    double started = 0;
    std::set<int32_t> threads;
    Numbers times;
    Numbers latencies;
    std::optional<Nanos> first;
    std::optional<Nanos> last;
};

Number sum(const Numbers &list)
{
    return list.empty() ? Number() : std::accumulate(list.begin(), list.end(), 0.0);
}
Number mean(const Numbers &list)
{
    return quotient(sum(list), static_cast<double>(list.size()));
}

Number deviation(const Numbers &list)
{
    const Number middle = mean(list);
    double squares = 0;
    for (const double value : list)
        squares += (value - *middle) * (value - *middle);
    return middle ? Number(std::sqrt(quotient(squares, static_cast<double>(list.size()) - 1).value_or(0)))
                  : std::nullopt;
}

/// The earliest time upstream of a call. As in MediaPipe's Reporter, each node is passed only once.
Nanos originOf(const Record &call, const std::map<PacketId, const Record *> &producers)
{
    Nanos origin = INT64_MAX;
    std::unordered_set<int32_t> passed;
    for (std::vector open = {&call}; !open.empty();) {
        const Record &record = *open.back();
        open.pop_back();
        origin = std::min(origin, record.start.value_or(record.finish.value_or(INT64_MAX)));
        if (!passed.insert(record.node).second)
            continue;
        for (auto input = record.inputs.rbegin(); input != record.inputs.rend(); ++input) {
            if (const auto producer = lookUp(producers, *input))
                open.push_back(*producer);
        }
    }
    return origin;
}

void count(const std::vector<Record> &file, std::map<StringId, Calls> &all)
{
    std::map<std::tuple<int32_t, int64_t, int32_t>, Nanos> open;
    std::map<PacketId, const Record *> producers;
    for (const Record &record : file) {
        if (record.kind != Record::Kind::Process)
            continue;
        if (record.start && !record.finish)
            open[{record.node, record.frame, record.thread}] = *record.start;
        for (const PacketId &packet : record.outputs)
            producers[packet] = &record;
    }
    for (const Record &record : file) {
        if (record.kind != Record::Kind::Process)
            continue;
        Calls &calls = all[record.calculator];
        calls.threads.insert(record.thread);
        calls.started += record.start.has_value();
        if (record.start)
            calls.first = std::min(calls.first.value_or(INT64_MAX), *record.start);
        calls.last = std::max(calls.last, record.finish);
        const auto start =
            record.start ? record.start : lookUp(open, std::tuple(record.node, record.frame, record.thread));
        if (!start || !record.finish)
            continue;
        calls.times.push_back(toMicros(*record.finish - *start));
        calls.latencies.push_back(record.start ? toMicros(*start - originOf(record, producers)) : 0);
    }
}

void setReporterColumns(Sheet &sheet, const Calls &calls, Number allTime, Number seconds, Shown shown)
{
    const auto completed = static_cast<double>(calls.times.size());
    Number perFrame = mean(calls.times);
    accumulate(perFrame, mean(calls.latencies));
    sheet.set(figure("counter", "Started", Count, 0, shown, Sums::Amount), calls.started)
        .set(figure("completed", "Completed", Count, 0, shown, Sums::Amount), completed);
    sheet.set(figure("dropped", "No output seen", Count, 0, shown, Sums::Amount), calls.started - completed)
        .set(timeTotal, sum(calls.times));
    sheet.set(figure("time_mean", "Timed mean", Micros, 2, Shown::Main), mean(calls.times))
        .set(figure("time_stddev", "Timed deviation", Micros, 2), deviation(calls.times));
    sheet.set(figure("time_percent", "Timed percent", Percent, 2, shown), percentOf(sum(calls.times), allTime));
    sheet.set(figure("input_latency_total", "Latency total", Micros, 0), sum(calls.latencies))
        .set(figure("input_latency_mean", "Latency mean", Micros, 2, Shown::Main), mean(calls.latencies));
    sheet.set(figure("input_latency_stddev", "Latency deviation", Micros, 2), deviation(calls.latencies));
    sheet.set(figure("fps", "Frames", PerSecond, 2), quotient(1e6, perFrame))
        .set(figure("processing_rate", "Processing rate", PerSecond, 2), quotient(1e6, mean(calls.times)));
    sheet.set(figure("frequency", "Frequency", PerSecond, 2, Shown::Main), quotient(completed, seconds))
        .set(figure("thread_count", "Thread count", Count, 2), calls.threads.size());
    sheet.set({"threads", "Threads", Label}, Numbers(calls.threads.begin(), calls.threads.end()));
}

void findBottleneck(const Analysis &analysis, Findings &findings)
{
    const Table &table = analysis.table(TableId::Operators);
    if (table.rowCount < 3)
        return;
    const uint32_t row =
        std::ranges::max(table.allRows(), {}, [&](uint32_t at) { return table.number(col::hostTotal, at); });
    const Number share = percentOf(table.number(col::hostTotal, row), table.sum(col::hostTotal.id));
    if (share > std::max(30.0, 150.0 / static_cast<double>(table.rowCount)))
        findings.push_back(
            {"bottleneck-calculator", table.text(col::name, row), table.number(col::hostTotal, row),
             fmt::format("It takes {} of all calculators' time, {} a call.", formatQuantity(*share, Percent),
                         formatValue(table.value(col::hostAvg, row), Micros)),
             "A calculator handles one packet at a time, so this one caps the frame rate: shrink its work, move it to "
             "a delegate, or run it on fewer frames.",
             table.subjectsOf(row)});
}

} // namespace

void addCalculators(const Log &log, Profile &profile)
{
    std::map<StringId, Calls> all;
    for (const std::vector<Record> &file : log.files)
        count(file, all);
    Span extent{INT64_MAX, INT64_MIN};
    Number allTime;
    Number allProcessTime;
    std::map<std::string_view, StringId> rows;
    for (const auto &[name, calls] : all) {
        extent = {std::min(extent.start, calls.first.value_or(INT64_MAX)),
                  std::max(extent.end, calls.last.value_or(INT64_MIN))};
        if (name)
            accumulate(allTime, sum(all[rows[profile.strings[name]] = name].times));
    }
    bool hasHistograms = false;
    for (const auto &[name, histogram] : log.histograms) {
        accumulate(allProcessTime, histogram.totalMicros);
        if (histogram.calls > 0)
            rows[profile.strings[name]] = name;
        hasHistograms |= histogram.calls > 0;
    }
    const Number seconds = extent.end > extent.start ? Number(toMicros(extent.length()) / 1e6) : std::nullopt;
    const auto sinceStart = [&](std::optional<Nanos> time) {
        return time ? Number(toMicros(*time - log.extent->start)) : std::nullopt;
    };
    NodeMerger tree(profile);
    Sheet calculators;
    Sheet operators;
    for (const auto &[text, name] : rows) {
        const Refs subject = {Ref::toOperator(profile.id, name)};
        const Histogram *histogram = pointerTo(log.histograms, name);
        const Calls *calls = pointerTo(all, name);
        tree.child({}, NodeKind::Operator, name);
        calculators.addRow(subject).set(calculator, text);
        if (histogram) {
            calculators.set(figure("process_calls", "Calls", Count, 0, Shown::Main, Sums::Amount), histogram->calls)
                .set(processTotal, histogram->totalMicros);
            calculators.set(figure("process_avg_us", "Process average", Micros, 2, Shown::Main),
                            quotient(histogram->totalMicros, histogram->calls));
            calculators.set(figure("process_percent", "Process percent", Percent, 2, Shown::Main),
                            percentOf(histogram->totalMicros, allProcessTime));
            calculators.set(figure("open_us", "Open", Micros, 0), histogram->openMicros)
                .set(figure("close_us", "Close", Micros, 0), histogram->closeMicros);
        }
        if (calls) {
            setReporterColumns(calculators, *calls, allTime, seconds, hasHistograms ? Shown::OnRequest : Shown::Main);
            calculators.set(figure("first_us", "First start", Micros, 0), sinceStart(calls->first))
                .set(figure("last_us", "Last finish", Micros, 0), sinceStart(calls->last));
        }
        calculators.set(col::type.onRequest(), lookUp(log.classes, name));
        const double callCount =
            hasHistograms ? (histogram ? histogram->calls : 0) : static_cast<double>(calls->times.size());
        if (callCount > 0) {
            const Number total = hasHistograms ? histogram->totalMicros : sum(calls->times);
            operators.addRow(subject)
                .set(col::name, text)
                .set(col::calls, callCount)
                .set(col::hostTotal, total)
                .set(col::hostAvg.main(), quotient(total, callCount));
        }
    }
    Table main = calculators.finish();
    if (Column *names = main.find(calculator.id))
        names->brief = [read = names->value](size_t row) { return shortName(*read(row).text()); };
    const bool hasSubgraphs = std::ranges::any_of(rows, [](const auto &row) { return contains(row.first, "__"); });
    profile.naturalGrouping = hasSubgraphs ? Grouping::Scope : Grouping::None;
    profile.hooks.tables[TableId::Calculators] = [table = std::move(main)](const Analysis &) { return table; };
    profile.hooks.tables[TableId::Operators] = [table = operators.finish()](const Analysis &) { return table; };
    profile.hooks.findingRules.emplace_back(findBottleneck);
    profile.metrics = {{hasHistograms ? "Process time" : "Time of timed calls",
                        Micros,
                        {hasHistograms ? processTotal.id : timeTotal.id, col::hostTotal.id},
                        col::hostTotal.id}};
}

} // namespace layerscope::mediapipe
