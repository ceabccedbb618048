#include "core/readers/tensorrt/inferences.h"

#include "core/analysis/statistics.h"
#include "core/io/json/json.h"
#include "core/readers/tensorrt/engine.h"
#include "core/support/text.h"
#include "core/table/columns.h"

#include <fmt/format.h>

namespace layerscope::tensorrt {
namespace {

struct Phase {
    std::string_view track;
    std::string_view key;
    /// What 7.x calls it.
    std::string_view oldKey;
    ColumnSpec column;
};

constexpr ColumnSpec phaseColumn(const char *id, std::string_view label)
{
    return {id, label, Unit::Micros, Aggregation::Sum, Shown::Main};
}

constexpr Phase enqueue{
    .track = "Enqueue", .key = "Enq", .oldKey = "Enq", .column = phaseColumn("enqueue_us", "Enqueue")};
constexpr Phase copyIn{.track = "Copy in", .key = "H2d", .oldKey = "In", .column = phaseColumn("h2d_us", "Copy in")};
constexpr Phase compute{
    .track = "Compute", .key = "Compute", .oldKey = "Compute", .column = phaseColumn("compute_us", "Compute")};
constexpr Phase copyOut{
    .track = "Copy out", .key = "D2h", .oldKey = "Out", .column = phaseColumn("d2h_us", "Copy out")};
constexpr std::array phases = {enqueue, copyIn, compute, copyOut};

/// `form` is "start" as in `startH2dMs`, "end", or empty for the duration, as in `h2dMs`.
Number microsOf(const Json &record, const Phase &phase, std::string_view form)
{
    for (const std::string_view key : {phase.key, phase.oldKey}) {
        const std::string spelling = form.empty() ? lowerCase(key) : std::string(key);
        if (const Number millis = record[fmt::format("{}{}Ms", form, spelling)].number())
            return *millis * microsPerMilli;
    }
    return std::nullopt;
}

std::string sectionTitle(std::string_view key)
{
    if (key.empty())
        return {};
    return upperCase(key.substr(0, 1)) + replaced(key.substr(1), "_", " ");
}

struct Inference {
    /// Of all phases but enqueueing.
    std::optional<Span> span;
    EventId computeEvent;
    std::array<Number, phases.size()> phaseMicros;
};

/// Puts one inference's phases on the timeline. `tracks` has one for each phase.
Inference addPhases(const Json &record, const std::vector<TrackId> &tracks, Profile &profile)
{
    Inference inference;
    for (size_t i = 0; i < phases.size(); ++i) {
        const Phase &phase = phases[i];
        const Number start = microsOf(record, phase, "start");
        const Number end = microsOf(record, phase, "end");
        // Numbers have six digits, which makes late timestamps coarse; so a recorded duration is preferred.
        Number length = microsOf(record, phase, "");
        if (!length && start && end)
            length = *end - *start;
        inference.phaseMicros[i] = length;
        if (!start || !length || *length < 0)
            continue;
        if (phase.key != enqueue.key) {
            const double finish = std::max(*start, end.value_or(*start + *length));
            extend(inference.span, {.start = fromMicros(*start), .end = fromMicros(finish)});
        }
        if (*length == 0)
            continue;
        const EventId event = profile.timeline.events.add(tracks[i], profile.strings.intern(phase.track),
                                                          Role::Annotation, fromMicros(*start), fromMicros(*length));
        if (phase.key == compute.key)
            inference.computeEvent = event;
    }
    return inference;
}

} // namespace

Inferences readInferences(const InputFile &file, Profile &profile, const Task &task)
{
    const AxisId axis = profile.timeline.axes.add({.title = "Recorded inferences"});
    std::vector<TrackId> tracks;
    tracks.reserve(phases.size());
    for (const Phase &phase : phases)
        tracks.push_back(
            profile.timeline.tracks.add({.name = std::string(phase.track), .axis = axis, .order = std::ssize(tracks)}));
    TableBuilder builder;
    Numbers latencies;
    std::optional<Span> whole;
    const std::vector<Json> records = Json::read(file, profile.diagnostics, task).elements();
    for (const Json &record : records) {
        std::string name = fmt::format("Inference {}", profile.timeline.steps.size());
        const Inference inference = addPhases(record, tracks, profile);
        const Number latency = scaled(record["latencyMs"].number(), microsPerMilli);
        if (latency)
            latencies.push_back(*latency);
        Refs subjects;
        if (inference.computeEvent)
            subjects.emplace_back(profile.id, inference.computeEvent);
        builder.addRow(std::move(subjects)).set(col::name, name).set(col::stepLength.labelled("Latency"), latency);
        for (size_t i = 0; i < phases.size(); ++i)
            builder.set(phases[i].column, inference.phaseMicros[i]);
        if (inference.span) {
            extend(whole, *inference.span);
            profile.timeline.steps.push_back(
                {.name = std::move(name), .span = *inference.span, .event = inference.computeEvent});
        }
    }
    profile.info.eventCount = records.size();
    if (whole)
        profile.info.duration = whole->length();

    Table steps = builder.finish();
    steps.rankedBy = col::stepLength.id;
    // Enqueueing overlaps the other phases, so it is no stage.
    return {.steps = std::move(steps),
            .stageColumns = {copyIn.column, compute.column, copyOut.column},
            .medianLatency = median(std::move(latencies))};
}

Number readRunFacts(const InputFile &file, Profile &profile, const Task &task)
{
    const Json root = Json::read(file, profile.diagnostics, task);
    for (const Json &device : root.elements())
        profile.info.facts.push_back({"Device properties", device.fields()});
    for (const auto &[key, section] : root.members())
        profile.info.facts.push_back({sectionTitle(key), section.fields()});
    // The list is [min, max, mean, median, percentiles...].
    constexpr size_t medianPlace = 3;
    const std::vector<Json> latency = root["performance_summary"]["Latency"].elements();
    if (latency.size() <= medianPlace)
        return std::nullopt;
    return scaled(latency[medianPlace].number(), microsPerMilli);
}

} // namespace layerscope::tensorrt
