#include "core/readers/tensorrt/inferences.h"

#include "core/analysis/statistics.h"
#include "core/io/json/json.h"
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

constexpr Phase phases[] = {
    {"Enqueue", "Enq", "Enq", {"enqueue_us", "Enqueue", Unit::Micros, Aggregation::Sum, Shown::Main}},
    {"Copy in", "H2d", "In", {"h2d_us", "Copy in", Unit::Micros, Aggregation::Sum, Shown::Main}},
    {"Compute", "Compute", "Compute", {"compute_us", "Compute", Unit::Micros, Aggregation::Sum, Shown::Main}},
    {"Copy out", "D2h", "Out", {"d2h_us", "Copy out", Unit::Micros, Aggregation::Sum, Shown::Main}},
};

/// `form` is "start", "end", or empty for the duration.
Number microsOf(const Json &record, const Phase &phase, std::string_view form)
{
    for (const std::string_view key : {phase.key, phase.oldKey}) {
        if (const Number value =
                record[fmt::format("{}{}Ms", form, form.empty() ? lowerCase(key) : std::string(key))].number())
            return *value * 1000;
    }
    return std::nullopt;
}

std::string sectionTitle(std::string_view key)
{
    return upperCase(key.substr(0, 1)) + replaced(key.substr(key.empty() ? 0 : 1), "_", " ");
}

} // namespace

Inferences readInferences(const InputFile &file, Profile &profile, const Task &task)
{
    const AxisId axis = profile.timeline.axes.add({"Recorded inferences"});
    std::vector<TrackId> tracks;
    for (const Phase &phase : phases)
        tracks.push_back(
            profile.timeline.tracks.add({.name = std::string(phase.track), .axis = axis, .order = std::ssize(tracks)}));
    TableBuilder builder;
    Numbers latencies;
    std::optional<Span> whole;
    const std::vector<Json> records = Json::read(file, profile.diagnostics, task).elements();
    for (const Json &record : records) {
        Step step{fmt::format("Inference {}", profile.timeline.steps.size()), {}};
        std::optional<Span> span;
        std::vector<Number> lengths;
        for (size_t i = 0; i < std::size(phases); ++i) {
            const Number start = microsOf(record, phases[i], "start");
            const Number end = microsOf(record, phases[i], "end");
            // Six digits make late stamps coarse, so a recorded duration beats their difference.
            const Number length = microsOf(record, phases[i], "");
            const Number micros = lengths.emplace_back(length || !start || !end ? length : Number(*end - *start));
            if (!start || !micros || *micros < 0)
                continue;
            if (i > 0)
                extend(span, {fromMicros(*start), fromMicros(std::max(*start, end.value_or(*start + *micros)))});
            if (*micros == 0)
                continue;
            const EventId event =
                profile.timeline.events.add(tracks[i], profile.strings.intern(phases[i].track), Role::Annotation,
                                            fromMicros(*start), fromMicros(*micros));
            if (phases[i].key == "Compute")
                step.event = event;
        }
        const Number latency = scaled(record["latencyMs"].number(), 1000);
        if (latency)
            latencies.push_back(*latency);
        builder.addRow(step.event ? Refs{Ref(profile.id, step.event)} : Refs())
            .set(col::name, step.name)
            .set(col::stepLength.labelled("Latency"), latency);
        for (size_t i = 0; i < std::size(phases); ++i)
            builder.set(phases[i].column, lengths[i]);
        if (span) {
            extend(whole, step.span = *span);
            profile.timeline.steps.push_back(std::move(step));
        }
    }
    profile.info.eventCount = records.size();
    if (whole)
        profile.info.duration = whole->length();

    Table steps = builder.finish();
    steps.rankedBy = col::stepLength.id;
    // Enqueueing overlaps the other phases, so it is no stage.
    return {.steps = std::move(steps),
            .stageColumns = {phases[1].column, phases[2].column, phases[3].column},
            .medianLatency = median(std::move(latencies))};
}

Number readRunFacts(const InputFile &file, Profile &profile, const Task &task)
{
    const Json root = Json::read(file, profile.diagnostics, task);
    for (const Json &device : root.elements())
        profile.info.facts.push_back({"Device properties", device.fields()});
    for (const auto &[key, section] : root.members())
        profile.info.facts.push_back({sectionTitle(key), section.fields()});
    constexpr size_t medianPlace = 3;
    const std::vector<Json> latency = root["performance_summary"]["Latency"].elements();
    return latency.size() > medianPlace ? scaled(latency[medianPlace].number(), 1000) : std::nullopt;
}

} // namespace layerscope::tensorrt
