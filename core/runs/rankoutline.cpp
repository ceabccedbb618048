#include "core/runs/rankoutline.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/labels.h"
#include "core/model/shortname.h"
#include "core/table/columns.h"

#include <set>

namespace layerscope {

namespace {

/// Merged, and with the shortest pauses closed until they are few enough.
Spans thinned(Spans spans, RankOutline &outline)
{
    spans = merged(std::move(spans));
    if (spans.size() <= RankOutline::mostSlices)
        return {spans.begin(), spans.end()}; // A copy, without the room that the unmerged ones took.
    std::vector<Nanos> pauses;
    for (size_t i = 1; i < spans.size(); ++i)
        pauses.push_back(spans[i].start - spans[i - 1].end);
    const auto longestClosed = pauses.begin() + RankOutline::mostSlices - 1;
    std::ranges::nth_element(pauses, longestClosed, std::greater());
    Spans kept;
    for (const Span span : spans) {
        if (!kept.empty() && span.start - kept.back().end <= *longestClosed)
            kept.back().end = span.end;
        else
            kept.push_back(span);
    }
    outline.isThinned = true;
    return kept;
}

void addSteps(const Analysis &analysis, RankOutline &outline)
{
    const Profile &profile = analysis.profile();
    const std::vector<int64_t> numbers = stepNumbersOf(profile);
    const Table &table = analysis.table(tables::steps);
    for (size_t step = 0; step < profile.timeline.steps.size(); ++step) {
        if (!analysis.showsStep(step))
            continue;
        const size_t row = outline.steps.size();
        Number exposed = table.number(col::communication, row);
        if (exposed)
            *exposed -= table.number(col::overlap, row).value_or(0);
        outline.steps.push_back({.index = step,
                                 .number = numbers[step],
                                 .span = profile.timeline.steps[step].span,
                                 .wall = table.number(col::wall, row),
                                 .exposed = exposed});
    }
}

void addCalls(const Analysis &analysis, RankOutline &outline)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    std::set<EventId> steps;
    for (const Step &step : profile.timeline.steps)
        steps.insert(step.event);
    const auto eventOf = [&](OperatorCallId id) { return profile.calls.operators[id.index()].event; };
    const auto &parents = profile.calls.nesting.operatorParents;
    std::vector<EventId> outermost;
    for (const OperatorCallId id : parents.ids()) {
        const EventId event = eventOf(id);
        if (parents[id] && !steps.contains(eventOf(parents[id])))
            continue;
        // Gloo's own calls are drawn as collectives.
        if (!steps.contains(event) && analysis.filter().touches(event) &&
            !profile.strings[events.name[event]].starts_with("gloo:"))
            outermost.push_back(event);
    }
    if (outermost.size() > RankOutline::mostSlices) {
        Spans spans(outermost.size());
        std::ranges::transform(outermost, spans.begin(), [&](EventId event) { return events.span(event); });
        outline.hostActivity = thinned(std::move(spans), outline);
        std::ranges::nth_element(outermost, outermost.begin() + RankOutline::mostSlices, std::greater(),
                                 [&](EventId event) { return events.duration[event]; });
        outermost.resize(RankOutline::mostSlices);
        outline.isThinned = true;
    }
    std::ranges::sort(outermost, {}, [&](EventId event) { return events.span(event); });
    std::map<StringId, uint32_t> places;
    for (const EventId event : outermost) {
        const auto [place, isNew] = places.try_emplace(events.name[event], static_cast<uint32_t>(places.size()));
        if (isNew)
            outline.names.push_back(shortName(profile.strings[events.name[event]]));
        outline.calls.push_back({.span = events.span(event), .name = place->second});
    }
}

void addComputation(const Analysis &analysis, RankOutline &outline)
{
    const Profile &profile = analysis.profile();
    ItemClassifier classifier(profile);
    Spans spans;
    for (const ItemCall &item : analysis.counted().items) {
        if (classifier.workOf(item.event) == ItemClassifier::Work::Computation)
            spans.push_back(profile.timeline.events.span(item.event));
    }
    outline.computation = thinned(std::move(spans), outline);
}

} // namespace

RankOutline outlineOf(const Analysis &analysis, OutlineDetail detail)
{
    RankOutline outline;
    addSteps(analysis, outline);
    if (detail == OutlineDetail::All) {
        addCalls(analysis, outline);
        addComputation(analysis, outline);
    }
    return outline;
}

} // namespace layerscope
