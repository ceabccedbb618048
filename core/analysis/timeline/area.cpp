#include "core/analysis/timeline/area.h"

#include "core/analysis/labels.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <algorithm>
#include <unordered_map>

namespace layerscope {
namespace {

constexpr size_t mostSelected = 20'000;
/// Marking more at once would light up most of every view.
constexpr size_t mostSelectedAtFirst = 100;

struct NameSum {
    EventId first;
    size_t count = 0;
    double total = 0;
    double self = 0;
    bool isMeasured = true;
    Refs slices = {};
};

double microsWithin(Span slice, Span area)
{
    return toMicros(std::max<Nanos>(0, std::min(slice.end, area.end) - std::max(slice.start, area.start)));
}

/// What the slices of a lane take up of a stretch, of those that lie wholly inside `outer`.
double microsNestedIn(const Lane &lane, Span outer, Span area)
{
    double nested = 0;
    for (auto [i, end] = lane.within({std::max(outer.start, area.start), std::min(outer.end, area.end)}); i < end;
         ++i) {
        if (const Span inner = lane[i].span; inner.start >= outer.start && inner.end <= outer.end)
            nested += microsWithin(inner, area);
    }
    return nested;
}

std::vector<NameSum> sumTrack(const Profile &profile, const TimelineIndex &index, TrackId track, Span area)
{
    const Events &events = profile.timeline.events;
    const std::vector<Lane> &lanes = index.lanes[track];
    std::vector<NameSum> sums;
    std::unordered_map<StringId, size_t> places;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        // A stream's kernels are no calls of the ranges or the kernels above them.
        const bool holdsNext = lane + 1 < index.streamLanes[track].value_or(lanes.size());
        for (auto [i, end] = lanes[lane].within(area); i < end; ++i) {
            const EventId event = lanes[lane][i].event;
            const auto [place, isNew] = places.try_emplace(events.name[event], sums.size());
            if (isNew)
                sums.push_back({.first = event});
            NameSum &sum = sums[place->second];
            const double length = microsWithin(events.span(event), area);
            ++sum.count;
            sum.total += length;
            sum.self += length - (holdsNext ? microsNestedIn(lanes[lane + 1], events.span(event), area) : 0);
            sum.isMeasured = events.role[event] != Role::Unmeasured && events.role[event] != Role::Marker;
            if (sum.count <= mostSelected)
                sum.slices.emplace_back(profile.id, event);
        }
    }
    return sums;
}

} // namespace

AreaSums sumArea(const Run &run, const TimelineIndex &index, const Area &area, const Task &task)
{
    const Timeline &timeline = run.profile.timeline;
    AreaSums result;
    TableBuilder builder;
    for (const TrackId id : area.tracks) {
        task.check();
        const Track &track = timeline.tracks[id];
        const Unit unit = timeline.axes[track.axis].unit;
        for (NameSum &sum : sumTrack(run.profile, index, id, area.span)) {
            result.sliceCount += sum.count;
            if (result.sliceCount <= mostSelectedAtFirst)
                appendAll(result.slices, sum.slices);
            const auto ifMeasured = [&](double time) { return sum.isMeasured ? Value(time) : Value(); };
            builder.addRow(std::move(sum.slices))
                .set(col::name, labelOfSlice(run, sum.first))
                .set(col::total.labelled("Total").inUnit(unit).unsummed(), ifMeasured(sum.total))
                .set({"self_us", "Self", unit, Aggregation::None, Shown::Main}, ifMeasured(sum.self))
                .set(col::calls.labelled("Slices"), sum.count)
                .set(col::avg.labelled("Mean").inUnit(unit).unsummed(),
                     ifMeasured(sum.total / static_cast<double>(sum.count)))
                .set(col::track, track.name);
        }
    }
    if (result.sliceCount > mostSelectedAtFirst)
        result.slices.clear();
    result.table = builder.finish();
    return result;
}

std::string labelOfSlice(const Run &run, EventId event)
{
    // An NPU's nodes have only numbers for names, so they go by their layer's.
    const Profile &profile = run.profile;
    const Role role = profile.timeline.events.role[event];
    const LayerId layer = profile.layerOf(event);
    if (layer && (role == Role::NpuNode || role == Role::Unmeasured))
        return run.labels().ofLayer(layer);
    return run.labels().of({profile.id, event});
}

} // namespace layerscope
