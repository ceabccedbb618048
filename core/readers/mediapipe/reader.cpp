#include "core/readers/reader.h"
#include "core/analysis/statistics.h"
#include "core/io/protobuf/protobuf.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/readers/mediapipe/calculators.h"
#include "core/readers/mediapipe/extension.h"
#include "core/readers/mediapipe/latency.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::mediapipe {

namespace {

constexpr std::string_view recipe =
    "profiler_config { trace_enabled: true  enable_profiler: true  trace_log_path: \"log/\"\n"
    "                  trace_log_interval_count: 1200 }\n"
    "# at the top level of the graph's .pbtxt, not inside a node; on a phone, build with --define "
    "MEDIAPIPE_PROFILING=1";

// The fields of a GraphProfile.
constexpr uint32_t traceField = 1;
constexpr uint32_t histogramField = 2;
constexpr uint32_t configField = 3;

/// A GraphTrace has two numbers, 1 its base time and 2 its base timestamp, and its records in 5.
bool isTrace(const WireMessage &message)
{
    return !message[1].hasBytes && !message[2].hasBytes && (message[1].number != 0 || message[5].hasBytes);
}

/// A CalculatorProfile has its name in 1, the time that Open took in 2, and a histogram in 4.
bool isCalculatorProfile(const WireMessage &message)
{
    return !message[1].bytes.empty() && !message[2].hasBytes && (message[2].number != 0 || message[4].hasBytes);
}

bool isGraphProfile(std::string_view head)
{
    bool hasTimings = false;
    WireMessage message(head);
    while (const auto field = message.next()) {
        if (field->number > configField || !field->hasBytes)
            return false;
        if (hasTimings)
            continue;
        if (field->number == traceField) {
            if (!isTrace(WireMessage(field->bytes)))
                return false;
            hasTimings = true;
        } else if (field->number == histogramField) {
            hasTimings = isCalculatorProfile(WireMessage(field->bytes));
        }
    }
    return hasTimings;
}

std::optional<Recognition> recogniseBinary(std::string_view head)
{
    const auto first = WireMessage(head).next();
    if (!first || !first->hasBytes)
        return std::nullopt;
    const WireMessage inner(first->bytes);
    if (first->number == 1 && inner[2].bytes.ends_with("Calculator"))
        return Recognition::refuse("It is a compiled MediaPipe graph, not a profile. Record one with:\n" +
                                   std::string(recipe));
    if (isGraphProfile(head))
        return Recognition();
    return std::nullopt;
}

class MediaPipeReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "mediapipe",
                .title = "MediaPipe",
                .files = "the graph profiler's *.binarypb, or its text form",
                .recipe = recipe};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string_view head = probe.head();
        // The tag of the base time, then Unicode's replacement character where the number should start.
        if (head.starts_with('\n') && contains(head.substr(0, 32), "\x08\xEF\xBF\xBD"))
            return Recognition::refuse(
                "It is a MediaPipe profile that was converted as text, beyond repair. Copy it again, as binary.");
        const std::string_view word = firstTextField(head);
        if (isAnyOf(word, {"graph_trace", "calculator_profiles"}) ||
            (word == "config" && probe.mentions({"graph_trace", "calculator_profiles"})))
            return Recognition();
        return recogniseBinary(head);
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &) const override
    {
        RunFiles sorted = files;
        std::ranges::sort(sorted, {}, [](const RunFile &entry) { return entry.file.name(); });
        std::vector<RunSource> runs;
        std::map<std::optional<int64_t>, size_t> byBaseTime;
        for (const RunFile &entry : sorted) {
            const auto [run, isNew] = byBaseTime.try_emplace(baseTimeOf(entry.file), runs.size());
            if (isNew)
                runs.push_back({.name = stemOf(entry.file.name()), .files = {}});
            runs[run->second].files.push_back(entry);
        }
        return runs;
    }

    std::vector<TableKind> ownTables() const override { return {calculatorsKind, framesKind, criticalPathKind}; }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const Log log = readLog(run.files.all({}), profile, task);
        Calculators calculators = addCalculators(log, profile, task);
        task.check();
        Frames frames = addTimeline(log, profile);
        profile.info.eventCount = log.recordCount;
        profile.info.duration = lengthOf(log.extent);
        profile.costModel.figures = CostModel::Figures::RunTotals;
        profile.network.originAdvice = "MediaPipe fuses nothing: each calculator runs as you wrote it.";
        return makeExtension(profile, std::move(calculators), std::move(frames));
    }
};

} // namespace

const Reader &reader()
{
    static const MediaPipeReader instance;
    return instance;
}

} // namespace layerscope::mediapipe
