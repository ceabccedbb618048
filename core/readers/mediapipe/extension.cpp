#include "core/readers/mediapipe/extension.h"

#include "core/analysis/analysis.h"
#include "core/readers/mediapipe/latency.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::mediapipe {

namespace {

void findBottleneck(const Table &operators, Findings &findings)
{
    constexpr size_t fewestCalculators = 3;
    constexpr double leastPercentOfAll = 30;
    constexpr double leastPercentOfEvenShare = 150;
    if (operators.rowCount < fewestCalculators)
        return;
    // It must be well above an even share too, or one of three equal calculators would qualify.
    const double leastPercent =
        std::max(leastPercentOfAll, leastPercentOfEvenShare / static_cast<double>(operators.rowCount));
    const uint32_t row = operators.greatestRow(col::hostTotal);
    const Number micros = operators.number(col::hostTotal, row);
    const Number share = percentOf(micros, operators.total(col::hostTotal, Overlap::None));
    if (share <= leastPercent)
        return;
    findings.push_back({.rule = "bottleneck-calculator",
                        .title = "One calculator caps the frame rate",
                        .subject = operators.text(col::name, row),
                        .cost = micros,
                        .evidence = fmt::format("It takes {} of all calculators' time, {} a call.",
                                                formatQuantity(share, Unit::Percent),
                                                formatQuantity(operators.number(col::hostAvg, row), Unit::Micros)),
                        .advice = "A calculator handles one packet at a time, so this one caps the frame rate: shrink "
                                  "its work, move it to a GPU or other accelerator, or run it on fewer frames.",
                        .subjects = operators.subjectsOf(row)});
}

void findThrottling(RunId run, const std::vector<EventId> &throttles, Findings &findings)
{
    if (throttles.empty())
        return;
    findings.push_back(
        {.rule = "throttling",
         .title = "Frames come faster than they are taken",
         .subject = "The graph's sources",
         .cost = {},
         .evidence = fmt::format("A full queue stopped the sources {}.", counted(throttles.size(), "time")),
         .advice = "Frames come faster than the slowest calculator takes them: speed it up, or drop frames early with "
                   "a FlowLimiterCalculator.",
         .subjects = {Ref(run, throttles.front())}});
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Calculators calculators, Frames frames)
        : FormatExtension(profile), m_calculators(std::move(calculators)), m_frames(std::move(frames))
    {}

    std::vector<Metric> metrics() const override { return {m_calculators.metric}; }
    TableId mainTable() const override { return calculatorsKind.id; }

    std::optional<Table> buildTable(TableId id, const Analysis &) const override
    {
        if (id == calculatorsKind.id)
            return m_calculators.table;
        if (id == tables::operators || id == tables::operatorsByShape)
            return m_calculators.operators;
        if (id == tables::frames)
            return frameTable(m_profile, frameTimes());
        if (id == tables::criticalPath)
            return criticalPathTable(m_profile, frameTimes());
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &, Table &table) const override
    {
        if (id != tables::summary)
            return;
        const size_t finished = frameTimes().departures.size();
        table.add(col::frameCount, std::vector<Value>{finished > 0 ? Value(finished) : Value()});
        table.add(col::frameRate, std::vector<Value>{frameTimes().framesPerSecond()});
        table.add(col::latencyMedian, std::vector<Value>{frameTimes().medianLatency()});
    }

    /// No file counts frames. Most calculators run once for each, so the median of their calls is taken.
    Number frameCount() const override
    {
        Numbers calls = m_calculators.operators.numbers(col::calls);
        std::erase(calls, 0.0);
        return median(std::move(calls));
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::layers)
            return "See the calculators table.";
        if (id == calculatorsKind.id)
            return "Set trace_enabled and enable_profiler in profiler_config.";
        if (id == tables::events || id == tables::frames || id == tables::criticalPath)
            return "Set trace_enabled in profiler_config.";
        return {};
    }

    void addFindings(const Analysis &, Findings &findings) const override
    {
        findBottleneck(m_calculators.operators, findings);
        findThrottling(m_profile.id, m_frames.throttles, findings);
    }

    Fields eventDetails(EventId event, const Task &) const override
    {
        const auto frame = lookUp(m_frames.ofEvent, event);
        if (!frame)
            return {};
        const std::vector<EventId> &events = m_frames.events.at(*frame);
        std::optional<Span> extent;
        for (const EventId call : events)
            extend(extent, m_profile.timeline.events.span(call));
        return {{.name = "End-to-end latency", .value = formatQuantity(microsOf(lengthOf(extent)), Unit::Micros)},
                {.name = "Calls on this frame", .value = std::to_string(events.size() / 2)},
                {.name = "Input timestamp", .value = std::to_string(*frame)}};
    }

    std::vector<EventId> relatedEvents(EventId event) const override
    {
        const auto frame = lookUp(m_frames.ofEvent, event);
        if (!frame)
            return {};
        return m_frames.events.at(*frame);
    }

private:
    const FrameTimes &frameTimes() const
    {
        return m_frameTimes.get([this] { return timeFrames(m_profile, m_frames); });
    }

    Calculators m_calculators;
    Frames m_frames;
    mutable Lazy<FrameTimes> m_frameTimes;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Calculators calculators, Frames frames)
{
    return std::make_unique<Extension>(profile, std::move(calculators), std::move(frames));
}

} // namespace layerscope::mediapipe
