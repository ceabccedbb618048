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

/// `B` begins a slice of a thread; `b` and the older `S` begin an async one.
bool isBegin(char phase)
{
    return phase == 'B' || phase == 'b' || phase == 'S';
}

bool isEnd(char phase)
{
    return phase == 'E' || phase == 'e' || phase == 'F';
}

/// The start of a flow, a step of it, or its finish.
bool isFlowPoint(char phase)
{
    return phase == 's' || phase == 't' || phase == 'f';
}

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
            if (m_events.role[event] == Role::Operator) {
                slices.push_back(event);
                extend(extent, m_events.span(event));
            }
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
    /// The begin or the end of a slice that was written as two events.
    struct Edge {
        Nanos time;
        StringId name;
        /// Which begins an end can close: a thread, or an async id.
        StringId chain;
        /// An async id holds in all processes, unless it is marked as local.
        StringId chainOfAllProcesses;
        /// None for an end.
        EventId slice;
        bool isAsync;
        /// The event's place in the file, or 0 if it has no arguments.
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
        noteLastMoment(event);
        if (event.phase != 'X' && !isBegin(event.phase) && !isEnd(event.phase) && !isFlowPoint(event.phase))
            return addDecoration(event);
        if (!hasTime(event))
            return;
        if (event.phase == 'X')
            add(event, lane(event.pid, event.tid), Role::Operator, event.name);
        else if (isFlowPoint(event.phase))
            addFlowPoint(event, event.category, event.phase);
        else
            addEdge(event);
        if (event.flowIn || event.flowOut)
            addFlowPoint(event, "bound", event.flowIn ? 't' : 's');
    }

    void noteLastMoment(const TraceEvent &event)
    {
        if (event.phase == 'M' || !event.time)
            return;
        if (event.phase != 'X')
            m_lastMoment = std::max(m_lastMoment, *event.time);
        else if (!event.badTime)
            m_lastMoment = std::max(m_lastMoment, *event.time + event.duration);
    }

    void addFlowPoint(const TraceEvent &event, std::string_view category, char phase)
    {
        m_flowPoints.push_back({.time = *event.time,
                                .chain = m_chains.intern(fmt::format("{}\n{}", category, event.id)),
                                .track = lane(event.pid, event.tid),
                                .phase = phase,
                                .bindsToNext = phase == 'f' && !event.bindsToEnclosing});
    }

    void addEdge(const TraceEvent &event)
    {
        const bool isAsync = event.phase != 'B' && event.phase != 'E';
        std::string_view pid = event.pid;
        std::string tid;
        if (isAsync) {
            // Async slices nest by id and not by thread, so each id gets a lane of its own.
            tid = fmt::format("\n{}\n{}\n{}", event.category, event.scope, event.id);
            if (event.hasGlobalId)
                pid = "Global";
        } else {
            tid = event.tid;
        }
        EventId slice;
        if (isBegin(event.phase)) {
            slice = add(event, lane(pid, tid), Role::Operator, event.name);
            if (isAsync) {
                const std::string_view title = event.category.empty() ? event.name : event.category;
                m_asyncTitles.try_emplace(m_events.track[slice], fmt::format("{} (async)", title));
            }
        }
        StringId name;
        if (isAsync || !event.name.empty())
            name = m_profile.strings.intern(event.name);
        const bool hasArguments = event.argumentText.size() > std::string_view("{}").size();
        m_edges.push_back({.time = *event.time,
                           .name = name,
                           .chain = m_chains.intern(fmt::format("{}\t{}", pid, tid)),
                           .chainOfAllProcesses = isAsync && !event.hasLocalId ? m_chains.intern(tid) : StringId(),
                           .slice = slice,
                           .isAsync = isAsync,
                           .offset = hasArguments ? event.offset : 0});
    }

    void endSlice(EventId slice, Nanos time)
    {
        m_events.duration[slice] = std::min(time - m_events.start[slice], limits::durationNanos);
    }

    /// An end closes the latest open begin of its name; failing that, on a thread, the latest of any name.
    void pairEdges()
    {
        std::ranges::stable_sort(m_edges, {}, &Edge::time);
        // A thread's begin is on two stacks: that of its name, and that of the whole thread. Once closed it stays on
        // them, and is dropped when it comes to the top.
        std::unordered_map<uint64_t, std::vector<EventId>> open;
        IdVector<EventId, bool> closed(m_events.size());
        const auto latest = [&](StringId chain, StringId name) {
            std::vector<EventId> &stack = open[pairKey(chain, name)];
            while (!stack.empty() && closed[stack.back()])
                stack.pop_back();
            return stack.empty() ? EventId() : stack.back();
        };
        size_t strays = 0;
        for (const Edge &edge : m_edges) {
            if (edge.slice) {
                open[pairKey(edge.chain, edge.name)].push_back(edge.slice);
                if (edge.chainOfAllProcesses)
                    open[pairKey(edge.chainOfAllProcesses, edge.name)].push_back(edge.slice);
                if (edge.name && !edge.isAsync)
                    open[pairKey(edge.chain, StringId())].push_back(edge.slice);
                continue;
            }
            EventId slice = latest(edge.chain, edge.name);
            // Many producers count their ids in each process all the same, so the own process comes first.
            if (!slice && edge.chainOfAllProcesses)
                slice = latest(edge.chainOfAllProcesses, edge.name);
            if (!slice && !edge.isAsync)
                slice = latest(edge.chain, {});
            if (!slice) {
                ++strays;
                continue;
            }
            closed[slice] = true;
            endSlice(slice, edge.time);
            if (edge.offset)
                m_endOffsets[slice] = edge.offset;
        }
        if (strays > 0) {
            m_profile.diagnostics.warn(m_file.path(),
                                       fmt::format("Left out {} with nothing to close.", counted(strays, "end event")));
        }
        endUnclosedSlices(closed);
        release(m_edges);
    }

    void endUnclosedSlices(const IdVector<EventId, bool> &closed)
    {
        size_t unclosed = 0;
        for (const Edge &edge : m_edges) {
            if (edge.slice && !closed[edge.slice]) {
                endSlice(edge.slice, m_lastMoment);
                ++unclosed;
            }
        }
        if (unclosed > 0) {
            m_profile.diagnostics.warn(
                m_file.path(),
                fmt::format("{} never ended, and so last until the trace's last moment.", counted(unclosed, "slice")));
        }
    }

    void addCalls(const Nesting &nesting, const Parents &parents)
    {
        CallTreeBuilder builder(m_profile);
        builder.reserveOperatorCalls(nesting.order().size());
        IdVector<EventId, OperatorCallId> calls(m_events.size());
        for (const EventId slice : nesting.order()) {
            const EventId parent = parents[slice];
            const StringId name = m_events.name[slice];
            NodeId parentNode;
            OperatorCallId parentCall;
            if (parent) {
                parentNode = m_events.node[parent];
                parentCall = calls[parent];
            }
            const NodeId node = builder.placeOperator(slice, name, parentNode);
            calls[slice] = builder.addOperatorCall({.event = slice, .name = name, .parent = parentCall, .node = node});
        }
        builder.finish();
    }

    /// The slice that a flow point at this time belongs to: the next on its track, or the one around it.
    EventId sliceOf(const FlowPoint &point, Nanos time, Nesting &nesting) const
    {
        if (point.bindsToNext) {
            const auto placeOf = [&](EventId slice) { return std::pair(m_events.track[slice], m_events.start[slice]); };
            const auto next = std::ranges::lower_bound(nesting.order(), std::pair(point.track, time), {}, placeOf);
            if (next != nesting.order().end() && m_events.track[*next] == point.track)
                return *next;
        }
        return nesting.innermostAt(point.track, time);
    }

    void addArrows(Nesting &nesting, Nanos shift)
    {
        std::ranges::stable_sort(m_flowPoints, {}, &FlowPoint::time);
        IdVector<StringId, EventId> lastOfChain(m_chains.size());
        for (const FlowPoint &point : m_flowPoints) {
            const EventId slice = sliceOf(point, point.time - shift, nesting);
            const EventId from = lastOfChain[point.chain];
            lastOfChain[point.chain] = point.phase == 'f' ? EventId() : slice;
            if (from && slice && from != slice && point.phase != 's')
                m_profile.timeline.flows.push_back({.from = from, .to = slice});
        }
    }

    /// Every async id nests on its own, but thousands of tracks of one slice each would be unreadable.
    void shareAsyncTracks()
    {
        std::map<std::pair<std::string, std::string>, TrackId> byTitle;
        std::unordered_map<TrackId, TrackId> shownOn;
        for (const auto &[track, title] : m_asyncTitles) {
            const std::pair key(m_profile.timeline.tracks[track].group, title);
            byTitle.try_emplace(key, track);
            shownOn[track] = byTitle.at(key);
        }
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
        return {.id = "chrome",
                .title = "Chrome trace",
                .files = "any Trace Event JSON: Ascend, TensorFlow timelines, clang, Node.js",
                .recipe = "clang++ -ftime-trace -c file.cpp"};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (startsLikeTrace(probe))
            return Recognition();
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{' && probe.mentions({"\"traceEvents\""}))
            return Recognition();
        return std::nullopt;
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
