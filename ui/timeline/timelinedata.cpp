#include "ui/timeline/timelinedata.h"

#include "core/support/parallel.h"

#include <array>

namespace layerscope {

TimelineData::TimelineData(const Analysis &analysis, std::shared_ptr<const Colours> runColours, const Task &task)
    : run(analysis.run()), profile(profileOf(run)), colours(std::move(runColours))
{
    std::vector<Flow> furtherFlows;
    const auto prepareOthers = [&] {
        indexGaps();
        furtherFlows = run->format->furtherFlows();
        if (analysis.offers(tables::blocks))
            blocks = analysis.sharedBlockMap();
    };
    const std::array<std::function<void()>, 2> parts = {[&] { index = buildTimelineIndex(*profile, task); },
                                                        prepareOthers};
    parallelFor(parts.size(), [&](size_t i) { parts[i](); });
    index.furtherFlows = std::move(furtherFlows);
    bands = blockBandsOf(analysis, index);
    surveyTracks();
}

void TimelineData::indexGaps()
{
    for (const DeviceGaps &device : run->gaps()) {
        Lane &lane = gapLanes.emplace_back();
        for (const Gap &gap : device.gaps) {
            lane.add(gap.span, profile->calls.items[gap.item].event);
            // The first question about the host builds its indexes, which a tooltip must not wait for.
            if (gapCauses.insert(gap.cause).second)
                userCodeDuring(*run, gap);
        }
        lane.finish();
    }
}

void TimelineData::surveyTracks()
{
    for (const TrackId track : index.lanes.ids()) {
        const std::vector<Lane> &lanes = index.lanes[track];
        const size_t firstWork = index.streamLanes[track].value_or(0);
        TrackUse use;
        for (size_t lane = 0; lane < lanes.size(); ++lane) {
            Nanos busy = 0;
            for (size_t i = 0; i < lanes[lane].size() && lane >= firstWork; ++i)
                addTime(busy, lanes[lane][i].span.length());
            use.slices += lanes[lane].size();
            use.hasCalls = use.hasCalls || isExecution(profile->timeline.events.role[lanes[lane][0].event]);
            use.busy = std::max(use.busy, busy);
        }
        uses.push_back(use);
    }
}

} // namespace layerscope
