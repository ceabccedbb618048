#include "core/readers/mediapipe/extension.h"

#include "core/analysis/analysis.h"
#include "core/readers/mediapipe/findings.h"
#include "core/support/containers.h"

namespace layerscope::mediapipe {

namespace {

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
        table.add(col::latencyMedian, std::vector<Value>{medianLatencyOf(frameTimes().whole)});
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
        findBottleneck(m_calculators.operators, frameTimes(), findings);
        findGrowingLatency(m_profile.id, frameTimes(), findings);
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
