#include "core/readers/reader.h"
#include "core/analysis/statistics.h"
#include "core/io/protobuf/protobuf.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/readers/mediapipe/calculators.h"
#include "core/readers/mediapipe/extension.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::mediapipe {

namespace {

constexpr std::string_view recipe = "profiler_config { trace_enabled: true  enable_profiler: true  trace_log_path: "
                                    "\"log/\" }\n# at the top level of the graph's .pbtxt, not inside a node";

std::optional<Recognition> recogniseBinary(std::string_view head)
{
    const auto first = WireMessage(head).next();
    if (!first || !first->hasBytes)
        return std::nullopt;
    const WireMessage inner(first->bytes);
    if (first->number == 1 && inner[2].bytes.ends_with("Calculator"))
        return Recognition::refuse("It is a compiled MediaPipe graph, not a profile. Record one with:\n" +
                                   std::string(recipe));
    bool fits = false;
    for (WireMessage message(head); const auto field = message.next();) {
        if (field->number > 3 || !field->hasBytes)
            return std::nullopt;
        const WireMessage part(field->bytes);
        const bool isTrace = field->number == 1 && !part[1].hasBytes && (part[1].number || part[5].hasBytes);
        const bool isHistogram = field->number == 2 && !part[1].bytes.empty() && (part[2].number || part[4].hasBytes);
        if (field->number == 1 && (!isTrace || part[2].hasBytes) && !fits)
            return std::nullopt;
        fits = fits || ((isTrace || isHistogram) && !part[2].hasBytes);
    }
    return fits ? std::optional(Recognition()) : std::nullopt;
}

class MediaPipeReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {"mediapipe", "MediaPipe", "the graph profiler's *.binarypb, or its text form", recipe};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string_view head = probe.head();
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
                runs.push_back({stemOf(entry.file.name()), {}});
            runs[run->second].files.push_back(entry);
        }
        return runs;
    }

    std::vector<TableKind> ownTables() const override { return {calculatorsKind}; }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const Log log = readLog(run.files.all({}), profile, task);
        Calculators calculators = addCalculators(log, profile);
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
