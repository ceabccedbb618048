#include "core/readers/plausibility.h"

#include "core/analysis/statistics.h"
#include "core/support/parts.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

std::string quotedName(const Profile &profile, EventId event)
{
    constexpr size_t longestQuoted = 60;
    return fmt::format("“{}”", elideMiddle(profile.strings[profile.timeline.events.name[event]], longestQuoted));
}

std::string titleOf(const Track &track)
{
    return joinNonEmpty({track.group, track.name}, " / ");
}

void warn(Profile &profile, std::string message)
{
    profile.diagnostics.warn(profile.info.files.front(), std::move(message));
}

/// The time that the chosen events cover, added up over the tracks.
template <class IsChosen>
Nanos timeCovered(const Timeline &timeline, IsChosen isChosen)
{
    IdVector<TrackId, Spans> spans(timeline.tracks.size());
    for (const EventId event : idsWhere<EventId>(timeline.events.size(), isChosen)) {
        spans[timeline.events.track[event]].push_back(timeline.events.span(event));
    }
    Nanos sum = 0;
    for (Spans &ofTrack : spans)
        addTime(sum, lengthOf(merged(std::move(ofTrack))));
    return sum;
}

/// Where a track has calls that count, its other slices are detail around them. A track without any is work that the
/// reader did not understand, unless that says otherwise.
void warnOfUncountedTracks(const IdVector<TrackId, bool> &hasExecutions, Profile &profile)
{
    const Timeline &timeline = profile.timeline;
    const Events &events = timeline.events;
    IdVector<TrackId, bool> isUncounted;
    for (const TrackId id : timeline.tracks.ids()) {
        const Track &track = timeline.tracks[id];
        const Axis &axis = timeline.axes[track.axis];
        isUncounted.push_back(!hasExecutions[id] && !track.isAccountedFor && axis.recorded && !axis.repeatsFirst);
    }
    const auto isLost = [&](EventId event) {
        return events.role[event] == Role::Other && isUncounted[events.track[event]];
    };
    const Nanos lost = timeCovered(timeline, isLost);
    if (lost == 0)
        return;
    const Nanos counted = timeCovered(timeline, [&](EventId event) { return isExecution(events.role[event]); });
    constexpr double largePercent = 25;
    const Number percent = percentOf(toMicros(lost), toMicros(lost) + toMicros(counted));
    if (percent < largePercent)
        return;
    EventId longest;
    for (const EventId event : events.ids()) {
        if (isLost(event) && (!longest || events.duration[event] > events.duration[longest]))
            longest = event;
    }
    warn(profile,
         fmt::format("{} of the recorded time ({}) is in no table, but only on the timeline: such as {} on {}.",
                     formatQuantity(percent, Unit::Percent), formatQuantity(toMicros(lost), Unit::Micros),
                     quotedName(profile, longest), titleOf(timeline.tracks[events.track[longest]])));
}

/// A stream runs one item after the other. Neighbours may overlap a little, and the branches of one graph launch a lot.
void warnOfOverruns(Profile &profile)
{
    constexpr size_t leastCovered = 3;
    const Events &events = profile.timeline.events;
    struct Stream {
        /// Of the items so far, the one that ends last, and how many later ones lie wholly within it.
        const ItemCall *longest = nullptr;
        size_t covered = 0;
    };
    IdVector<TrackId, Stream> streams(profile.timeline.tracks.size());
    std::vector<EventId> overruns;
    for (const ItemCall &item : profile.calls.items) {
        Stream &stream = streams[events.track[item.event]];
        if (!stream.longest || events.end(item.event) > events.end(stream.longest->event)) {
            stream = {.longest = &item};
        } else if (events.start[item.event] > events.start[stream.longest->event] &&
                   item.launch != stream.longest->launch && events.role[item.event] == Role::Kernel &&
                   ++stream.covered == leastCovered) {
            overruns.push_back(stream.longest->event);
        }
    }
    if (overruns.empty())
        return;
    const EventId worst = std::ranges::max(overruns, {}, [&](EventId event) { return events.duration[event]; });
    warn(profile,
         fmt::format("The recorded length of {} cannot be right, as later kernels of the same stream ran within "
                     "it. The longest is {}, with {}. Lengths are shown as recorded.",
                     counted(overruns.size(), "device item"), quotedName(profile, worst),
                     formatQuantity(toMicros(events.duration[worst]), Unit::Micros)));
}

} // namespace

void warnOfDoubtfulTimes(Profile &profile)
{
    if (!profile.calls.hasCalls())
        return;
    const Events &events = profile.timeline.events;
    struct Executions {
        IdVector<TrackId, uint8_t> areOnTrack;
        Nanos sum = 0;
    };
    const auto lookThrough = [&](Part part) {
        Executions found{.areOnTrack = IdVector<TrackId, uint8_t>(profile.timeline.tracks.size())};
        for (size_t i = part.begin; i < part.end; ++i) {
            const EventId event(i);
            if (!isExecution(events.role[event]))
                continue;
            addTime(found.sum, events.duration[event]);
            found.areOnTrack[events.track[event]] = 1;
        }
        return found;
    };
    IdVector<TrackId, bool> hasExecutions(profile.timeline.tracks.size());
    Nanos sum = 0;
    for (const Executions &part : mapParts(events.size(), lookThrough)) {
        addTime(sum, part.sum);
        for (const TrackId track : hasExecutions.ids())
            hasExecutions[track] = hasExecutions[track] || part.areOnTrack[track];
    }

    if (sum == INT64_MAX)
        warn(profile,
             "The lengths add up to more than 292 years, which cannot be right. A sum that large is left absent.");
    warnOfUncountedTracks(hasExecutions, profile);
    warnOfOverruns(profile);
}

} // namespace layerscope
