#include "core/analysis/statistics.h"
#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/nesting.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/common/tracestore.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope::chrome {

const Reader &reader();

namespace {

class Extension : public FormatExtension
{
public:
    /// Where a slice was written as a begin and an end, both may have arguments.
    using EndOffsets = std::unordered_map<EventId, uint64_t>;

    Extension(const Profile &profile, TraceArguments arguments, EndOffsets ends)
        : FormatExtension(profile), m_arguments(std::move(arguments)), m_ends(std::move(ends))
    {}

    std::string howToFill(TableId id) const override
    {
        if (id == tables::layers)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems)
            return "A generic trace does not say which of its tracks are devices.";
        return {};
    }

    Fields eventDetails(EventId event, const Task &task) const override
    {
        Fields fields = m_arguments.of(event, task);
        if (const auto end = lookUp(m_ends, event)) {
            for (const Field &field : traceArgumentsAt(m_arguments.file, *end, m_arguments.dialect, task))
                appendUnique(fields, field);
        }
        return fields;
    }

private:
    TraceArguments m_arguments;
    EndOffsets m_ends;
};

class Trace : public TraceStore
{
public:
    Trace(const InputFile &file, Profile &profile) : TraceStore(file, {}, profile) {}

    void takeMember(std::string_view key, std::string_view) override
    {
        for (const TraceReader *other : allTraceReaders()) {
            if (other->claimsTraceKey(key))
                throw WrongReader(other);
        }
    }

    FormatExtensionPtr finish()
    {
        if (m_events.size() == 0 && m_profile.timeline.counters.empty())
            throw FileError(m_file.path(), "the trace holds no slice, instant or counter.");
        pairEdges();
        const Nanos shift = finishTimeline();
        for (const auto &[track, title] : m_asyncTitles) {
            m_profile.timeline.tracks[track].name = title;
            m_profile.timeline.tracks[track].order = INT32_MAX;
        }
        std::vector<EventId> slices;
        std::optional<Span> extent;
        for (const EventId event : m_events.ids()) {
            if (m_events.role[event] == Role::Operator)
                extend(extent, m_events.span(slices.emplace_back(event)));
        }
        m_profile.info.eventCount = slices.size();
        m_profile.info.duration = lengthOf(extent);
        Parents parents(m_events.size());
        Nesting nesting(m_events, slices, parents);
        addCalls(nesting, parents);
        addArrows(nesting, shift);
        shareAsyncTracks();
        return std::make_unique<Extension>(m_profile, takeArguments(), std::move(m_endOffsets));
    }

private:
    /// A begin, which has its slice already, or an end.
    struct Edge {
        Nanos time;
        StringId name;
        /// Which begins an end can close: a thread, or an async id.
        StringId chain;
        EventId slice;
        bool isAsync;
        uint64_t offset;
    };
    struct FlowPoint {
        Nanos time;
        StringId chain;
        TrackId track;
        char phase;
        bool bindsToNext;
    };

    void handle(const TraceEvent &event) override
    {
        for (const TraceReader *other : allTraceReaders()) {
            if (other->claimsTraceEvent(event))
                throw WrongReader(other);
        }
        if (event.phase != 'M' && event.time && !(event.phase == 'X' && event.badTime))
            m_lastMoment = std::max(m_lastMoment, *event.time + (event.phase == 'X' ? event.duration : 0));
        if (!contains("XBEbeSFstf", {&event.phase, 1}))
            return addDecoration(event);
        if (!hasTime(event))
            return;
        if (event.phase == 'X')
            add(event, lane(event.pid, event.tid), Role::Operator, event.name);
        else if (contains("stf", {&event.phase, 1}))
            addFlowPoint(event, event.category, event.phase);
        else
            addEdge(event);
        if (event.flowIn || event.flowOut)
            addFlowPoint(event, "bound", event.flowIn ? 't' : 's');
    }

    void addFlowPoint(const TraceEvent &event, std::string_view category, char phase)
    {
        m_flowPoints.push_back({*event.time, m_chains.intern(fmt::format("{}\n{}", category, event.id)),
                                lane(event.pid, event.tid), phase, phase == 'f' && !event.bindsToEnclosing});
    }

    void addEdge(const TraceEvent &event)
    {
        const bool isAsync = event.phase != 'B' && event.phase != 'E';
        const std::string_view pid = isAsync && event.hasGlobalId ? "Global" : event.pid;
        const std::string tid =
            isAsync ? fmt::format("\n{}\n{}\n{}", event.category, event.scope, event.id) : std::string(event.tid);
        EventId slice;
        if (contains("BbS", {&event.phase, 1})) {
            slice = add(event, lane(pid, tid), Role::Operator, event.name);
            if (isAsync)
                m_asyncTitles.try_emplace(
                    m_events.track[slice],
                    fmt::format("{} (async)", event.category.empty() ? event.name : event.category));
        }
        const StringId name = event.name.empty() && !isAsync ? StringId() : m_profile.strings.intern(event.name);
        m_edges.push_back({*event.time, name, m_chains.intern(fmt::format("{}\t{}", pid, tid)), slice, isAsync,
                           event.argumentText.size() > 2 ? event.offset : 0});
    }

    void pairEdges()
    {
        std::ranges::stable_sort(m_edges, {}, &Edge::time);
        // Begins stay in both stacks once closed, and are skipped when they come to the top.
        std::unordered_map<uint64_t, std::vector<EventId>> open;
        IdVector<EventId, bool> closed(m_events.size());
        const auto latest = [&](StringId chain, StringId name) {
            std::vector<EventId> &stack = open[pairKey(chain, name)];
            while (!stack.empty() && closed[stack.back()])
                stack.pop_back();
            return stack.empty() ? EventId() : stack.back();
        };
        const auto close = [&](EventId slice, Nanos time) {
            m_events.duration[slice] = std::min(time - m_events.start[slice], limits::durationNanos);
        };
        size_t strays = 0;
        for (const Edge &edge : m_edges) {
            if (edge.slice) {
                open[pairKey(edge.chain, edge.name)].push_back(edge.slice);
                if (edge.name && !edge.isAsync)
                    open[pairKey(edge.chain, StringId())].push_back(edge.slice);
                continue;
            }
            EventId slice = latest(edge.chain, edge.name);
            if (!slice && !edge.isAsync)
                slice = latest(edge.chain, {});
            strays += !slice;
            if (slice) {
                closed[slice] = true;
                close(slice, edge.time);
                if (edge.offset)
                    m_endOffsets[slice] = edge.offset;
            }
        }
        size_t unclosed = 0;
        for (const Edge &edge : m_edges) {
            if (edge.slice && !closed[edge.slice]) {
                close(edge.slice, m_lastMoment);
                ++unclosed;
            }
        }
        if (strays)
            m_profile.diagnostics.warn(m_file.path(),
                                       fmt::format("Left out {} with nothing to close.", counted(strays, "end event")));
        if (unclosed)
            m_profile.diagnostics.warn(
                m_file.path(),
                fmt::format("{} never ended, and so last until the trace's last moment.", counted(unclosed, "slice")));
        release(m_edges);
    }

    void addCalls(const Nesting &nesting, const Parents &parents)
    {
        CallTreeBuilder builder(m_profile);
        builder.reserveOperatorCalls(nesting.order().size());
        IdVector<EventId, OperatorCallId> calls(m_events.size());
        for (const EventId slice : nesting.order()) {
            const EventId parent = parents[slice];
            const StringId name = m_events.name[slice];
            const NodeId node = builder.placeOperator(slice, name, parent ? m_events.node[parent] : NodeId());
            calls[slice] = builder.addOperatorCall(
                {.event = slice, .name = name, .parent = parent ? calls[parent] : OperatorCallId(), .node = node});
        }
        builder.finish();
    }

    void addArrows(Nesting &nesting, Nanos shift)
    {
        std::ranges::stable_sort(m_flowPoints, {}, &FlowPoint::time);
        IdVector<StringId, EventId> lastOfChain(m_chains.size());
        for (const FlowPoint &point : m_flowPoints) {
            const Nanos time = point.time - shift;
            const auto next =
                std::ranges::lower_bound(nesting.order(), std::pair(point.track, time), {}, [&](EventId slice) {
                    return std::pair(m_events.track[slice], m_events.start[slice]);
                });
            const bool hasNext =
                point.bindsToNext && next != nesting.order().end() && m_events.track[*next] == point.track;
            const EventId slice = hasNext ? *next : nesting.innermostAt(point.track, time);
            const EventId from = std::exchange(lastOfChain[point.chain], point.phase == 'f' ? EventId() : slice);
            if (from && slice && from != slice && point.phase != 's')
                m_profile.timeline.flows.push_back({from, slice});
        }
    }

    /// Every async id nests on its own, but thousands of tracks of one slice each would be unreadable.
    void shareAsyncTracks()
    {
        std::map<std::pair<std::string, std::string>, TrackId> byTitle;
        std::unordered_map<TrackId, TrackId> shownOn;
        for (const auto &[track, title] : m_asyncTitles)
            shownOn[track] = byTitle.try_emplace({m_profile.timeline.tracks[track].group, title}, track).first->second;
        for (TrackId &track : m_events.track)
            track = lookUp(shownOn, track).value_or(track);
    }

    StringPool m_chains;
    std::vector<Edge> m_edges;
    std::vector<FlowPoint> m_flowPoints;
    std::map<TrackId, std::string> m_asyncTitles;
    Extension::EndOffsets m_endOffsets;
    Nanos m_lastMoment = INT64_MIN;
};

class ChromeReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {"chrome", "Chrome trace", "any Trace Event JSON: JAX, Ascend, TensorFlow timelines, clang, Node.js",
                "with jax.profiler.trace(\"log\"): ..."};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        return startsLikeTrace(probe) ? std::optional(Recognition()) : std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        return probe.jsonRoot() == '{' && probe.mentions({"\"traceEvents\""}) ? std::optional(Recognition())
                                                                              : std::nullopt;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        Trace trace(run.files.front().file, profile);
        trace.read(task);

        profile.calls.naturalGrouping = Grouping::None;
        profile.network.originAdvice = "A generic trace has slices only: it does not say which layers they stand for.";
        return trace.finish();
    }
};

} // namespace

const Reader &reader()
{
    static const ChromeReader instance;
    return instance;
}

} // namespace layerscope::chrome
