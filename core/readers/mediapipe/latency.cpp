#include "core/readers/mediapipe/latency.h"

#include "core/model/shortname.h"
#include "core/support/containers.h"

#include <set>
#include <unordered_set>

namespace layerscope::mediapipe {

namespace {

using enum Aggregation;
using enum Shown;

/// The calls with one input timestamp.
struct Candidate {
    WholeFrame frame;
    EventId first;
    EventId last;
    /// With the last call of each.
    std::map<StringId, EventId> calculators = {};
};

std::vector<Candidate> candidatesOf(const Profile &profile, const Frames &frames)
{
    const Events &events = profile.timeline.events;
    std::vector<Candidate> candidates;
    for (auto [timestamp, calls] : frames.events) {
        std::erase_if(calls, [&](EventId call) { return profile.timeline.axisOf(call).repeatsFirst; });
        const EventId first =
            std::ranges::min(calls, {}, [&](EventId call) { return std::pair(events.start[call], call); });
        const EventId last = std::ranges::max(
            calls, {}, [&](EventId call) { return std::tuple(events.end(call), events.start[call], call); });
        Candidate candidate{.frame = {.timestamp = timestamp,
                                      .span = {events.start[first], events.end(last)},
                                      .callCount = calls.size()},
                            .first = first,
                            .last = last};
        std::ranges::sort(calls, {}, [&](EventId call) { return std::pair(events.start[call], call); });
        for (const EventId call : calls)
            candidate.calculators[events.name[call]] = call;
        candidates.push_back(std::move(candidate));
    }
    std::ranges::sort(candidates, {},
                      [](const Candidate &one) { return std::pair(one.frame.span.start, one.frame.timestamp); });
    return candidates;
}

/// What most of the graph's work has. Dropped frames may be the majority, but they pass only a calculator or two.
template <class Property>
auto usualAmong(const std::vector<Candidate> &candidates, Property property)
{
    std::map<decltype(property(candidates.front())), size_t> votes;
    for (const Candidate &candidate : candidates)
        votes[property(candidate)] += candidate.calculators.size() * candidate.calculators.size();
    return std::ranges::max_element(votes, {}, [](const auto &entry) { return entry.second; })->first;
}

/// Those that reach the graph's usual end.
std::vector<Candidate> finishedAmong(std::vector<Candidate> candidates, const Events &events)
{
    const StringId exit = usualAmong(candidates, [&](const Candidate &one) { return events.name[one.last]; });
    const size_t size = usualAmong(candidates, [](const Candidate &one) { return one.calculators.size(); });
    std::erase_if(candidates, [&](const Candidate &one) {
        return !one.calculators.contains(exit) || 2 * one.calculators.size() < size || one.frame.span.length() == 0;
    });
    return candidates;
}

/// Where frames enter. Behind a long queue most had entered before the log begins, so it is where the fullest start,
/// unless only one does.
StringId entryOf(const std::vector<Candidate> &finished, const Events &events)
{
    std::map<StringId, size_t> counts;
    for (const Candidate &one : finished)
        ++counts[events.name[one.first]];
    const auto fullest = std::ranges::max_element(finished, {}, [&](const Candidate &one) {
        const size_t count = counts.at(events.name[one.first]);
        return std::tuple(count > 1, one.calculators.size(), count);
    });
    return events.name[fullest->first];
}

class ChainFinder
{
public:
    ChainFinder(const Profile &profile, const Frames &frames, const std::vector<Candidate> &finished)
        : m_events(profile.timeline.events), m_frames(frames)
    {
        for (const Flow &flow : profile.timeline.flows)
            m_producers[flow.to].push_back(flow.from);
        for (const Candidate &candidate : finished)
            m_finishedFrames.insert(candidate.frame.timestamp);
        const Graph &graph = profile.network.graph;
        for (const Graph::Edge &edge : graph.edges) {
            const std::optional<Ref> &from = graph.vertices[edge.from].subject;
            const std::optional<Ref> &to = graph.vertices[edge.to].subject;
            if (from && to)
                m_feeders[to->name()].push_back(from->name());
        }
    }

    std::vector<EventId> chainOf(const Candidate &candidate) const
    {
        std::vector<EventId> chain;
        // Packets that reach a call in the very microsecond of its start could otherwise form a ring.
        std::unordered_set<EventId> passed;
        for (EventId call = candidate.last; call && passed.insert(call).second; call = awaitedBy(call, candidate))
            chain.push_back(call);
        std::ranges::reverse(chain);
        return chain;
    }

private:
    /// A loop gives its items timestamps of their own, so those count as part of the frame. Other frames do not.
    bool isPartOf(EventId call, const WholeFrame &frame) const
    {
        const std::optional<int64_t> timestamp = lookUp(m_frames.ofEvent, call);
        if (!timestamp || m_events.start[call] < frame.span.start)
            return false;
        return *timestamp == frame.timestamp || !m_finishedFrames.contains(*timestamp);
    }

    /// A calculator also waits for inputs that turn out empty, and no packet shows that. These are the frame's earlier
    /// calls upstream. A back edge leads to a later call, and is not followed.
    std::vector<EventId> callsUpstreamOf(EventId call, const Candidate &candidate) const
    {
        std::vector<EventId> calls;
        std::vector<StringId> toVisit = {m_events.name[call]};
        std::unordered_set<StringId> seen = {m_events.name[call]};
        while (!toVisit.empty()) {
            const std::vector<StringId> feeders = lookUp(m_feeders, toVisit.back()).value_or(std::vector<StringId>());
            toVisit.pop_back();
            for (const StringId feeder : feeders) {
                if (!seen.insert(feeder).second)
                    continue;
                const std::optional<EventId> ran = lookUp(candidate.calculators, feeder);
                if (ran && m_events.end(*ran) > m_events.start[call])
                    continue;
                toVisit.push_back(feeder);
                if (ran)
                    calls.push_back(*ran);
            }
        }
        return calls;
    }

    EventId latestBefore(EventId call, const std::vector<EventId> &inputs, const WholeFrame &frame) const
    {
        EventId latest;
        for (const EventId input : inputs) {
            const bool cameBefore = m_events.start[input] <= m_events.start[call];
            if (cameBefore && isPartOf(input, frame) && (!latest || m_events.end(input) > m_events.end(latest)))
                latest = input;
        }
        return latest;
    }

    EventId awaitedBy(EventId call, const Candidate &candidate) const
    {
        constexpr Nanos partsOfLatency = 50;
        std::vector<EventId> inputs = lookUp(m_producers, call).value_or(std::vector<EventId>());
        const EventId producer = latestBefore(call, inputs, candidate.frame);
        // Only a long wait is worth a walk through the graph.
        const Nanos wait = m_events.start[call] - (producer ? m_events.end(producer) : candidate.frame.span.start);
        if (wait <= candidate.frame.span.length() / partsOfLatency)
            return producer;
        appendAll(inputs, callsUpstreamOf(call, candidate));
        return latestBefore(call, inputs, candidate.frame);
    }

    const Events &m_events;
    const Frames &m_frames;
    std::unordered_map<EventId, std::vector<EventId>> m_producers;
    std::unordered_map<StringId, std::vector<StringId>> m_feeders;
    std::unordered_set<int64_t> m_finishedFrames;
};

/// One call's part in its frame's latency. The parts of a chain add up to that.
struct Link {
    EventId call;
    /// Since the call before it gave its packet.
    Nanos wait;
    /// Until the next call starts, at the latest.
    Nanos run;
};

std::vector<Link> linksOf(const WholeFrame &frame, const Events &events)
{
    std::vector<Link> links;
    Nanos reached = frame.span.start;
    for (size_t i = 0; i < frame.chain.size(); ++i) {
        const EventId call = frame.chain[i];
        const Nanos end = i + 1 < frame.chain.size() ? std::min(events.end(call), events.start[frame.chain[i + 1]])
                                                     : events.end(call);
        links.push_back({.call = call, .wait = events.start[call] - reached, .run = end - events.start[call]});
        reached = end;
    }
    return links;
}

/// One calculator's links in all frames.
struct ChainShare {
    StringId name;
    std::set<int64_t> frames = {};
    Number run = {};
    double wait = 0;
    /// How far into its frame each call started.
    Numbers offsets = {};
    Number usualOffset = {};
};

std::vector<ChainShare> chainSharesOf(const FrameTimes &times, const Events &events)
{
    std::map<StringId, ChainShare> byName;
    for (const WholeFrame &frame : times.whole) {
        for (const Link &link : linksOf(frame, events)) {
            const StringId name = events.name[link.call];
            ChainShare &share = byName.try_emplace(name, ChainShare{.name = name}).first->second;
            share.frames.insert(frame.timestamp);
            share.wait += toMicros(link.wait);
            if (events.role[link.call] != Role::Marker)
                accumulate(share.run, toMicros(link.run));
            share.offsets.push_back(toMicros(events.start[link.call] - frame.span.start));
        }
    }
    std::vector<ChainShare> shares;
    for (auto &[name, share] : byName) {
        share.usualOffset = median(share.offsets);
        shares.push_back(std::move(share));
    }
    std::ranges::stable_sort(shares, {}, &ChainShare::usualOffset);
    return shares;
}

} // namespace

Number FrameTimes::framesPerSecond() const
{
    if (departures.empty())
        return std::nullopt;
    return quotient(static_cast<double>(departures.size() - 1) * microsInSecond,
                    toMicros(departures.back() - departures.front()));
}

Number medianLatencyOf(std::span<const WholeFrame> frames)
{
    Numbers latencies;
    for (const WholeFrame &frame : frames)
        latencies.push_back(toMicros(frame.span.length()));
    return median(std::move(latencies));
}

FrameTimes timeFrames(const Profile &profile, const Frames &frames)
{
    if (frames.events.empty())
        return {};
    const Events &events = profile.timeline.events;
    const std::vector<Candidate> finished = finishedAmong(candidatesOf(profile, frames), events);
    if (finished.empty())
        return {};
    const StringId entry = entryOf(finished, events);
    const ChainFinder chains(profile, frames, finished);
    FrameTimes times;
    for (const Candidate &candidate : finished) {
        times.departures.push_back(candidate.frame.span.end);
        if (!candidate.calculators.contains(entry))
            continue;
        times.whole.push_back(candidate.frame);
        times.whole.back().chain = chains.chainOf(candidate);
    }
    std::ranges::sort(times.departures);
    return times;
}

Table frameTable(const Profile &profile, const FrameTimes &times)
{
    const Events &events = profile.timeline.events;
    TableBuilder builder;
    for (size_t i = 0; i < times.whole.size(); ++i) {
        const WholeFrame &frame = times.whole[i];
        const Link longest =
            std::ranges::max(linksOf(frame, events), {}, [](const Link &link) { return link.wait + link.run; });
        builder.addRow({Ref(profile.id, longest.call)}).set(col::name, "Frame " + std::to_string(i));
        builder.set({"input_timestamp", "Input timestamp"}, std::to_string(frame.timestamp));
        builder.set(col::start, toMicros(frame.span.start)).set(col::latency, toMicros(frame.span.length()));
        builder.set(col::calls, frame.callCount);
        builder.set(col::slowest, profile.strings[events.name[longest.call]]);
    }
    return builder.finish();
}

Table criticalPathTable(const Profile &profile, const FrameTimes &times)
{
    const auto frameCount = static_cast<double>(times.whole.size());
    double allLatency = 0;
    for (const WholeFrame &frame : times.whole)
        allLatency += toMicros(frame.span.length());
    TableBuilder builder;
    for (const ChainShare &share : chainSharesOf(times, profile.timeline.events)) {
        const double micros = share.run.value_or(0) + share.wait;
        builder.addRow({Ref::toOperator(profile.id, share.name)}).set(col::name, profile.strings[share.name]);
        builder.set(col::latency.labelled("Latency a frame").aggregatedAs(Sum), quotient(micros, frameCount));
        builder.set(col::percent.labelled("% of the latency"), percentOf(micros, allLatency));
        builder.set(col::running, quotient(share.run, frameCount)).set(col::queued, quotient(share.wait, frameCount));
        builder.set({"frames", "Frames that wait for it", Unit::Count, None, Main}, share.frames.size());
    }
    Table table = builder.finish();
    if (Column *names = table.find(col::name))
        names->brief = [read = names->value](size_t row) { return shortName(*read(row).text()); };
    return table;
}

} // namespace layerscope::mediapipe
