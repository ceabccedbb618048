#include "core/analysis/deviceactivity.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables/builders.h"

namespace layerscope {

namespace {

struct Extent {
    std::optional<size_t> eventCount;
    std::optional<Nanos> duration;
};

/// For the whole run, each format has its own definition of both.
Extent extentOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    if (analysis.scope().isWhole() || !analysis.offers(tables::events))
        return {.eventCount = profile.info.eventCount, .duration = profile.info.duration};
    const std::vector<EventId> events = eventsInScope(analysis);
    std::optional<Span> span;
    for (const EventId event : events)
        extend(span, profile.timeline.events.span(event));
    return {.eventCount = events.size(), .duration = lengthOf(span)};
}

void setDeviceFigures(const Analysis &analysis, std::optional<Nanos> duration, TableBuilder &builder)
{
    const Profile &profile = analysis.profile();
    DeviceActivity activity;
    ItemClassifier classifier(profile);
    for (const ItemCall &item : profile.calls.items) {
        if (analysis.counts(item))
            activity.add(item.event, profile.timeline.events.span(item.event), classifier);
    }
    const DeviceActivity::Lengths lengths = activity.measure();
    const Number allDevicesTime = scaled(microsOf(duration), static_cast<double>(activity.deviceCount()));
    const auto ifCommunicating = [&](Nanos time) { return activity.communicates() ? Value(toMicros(time)) : Value(); };

    builder.set(col::deviceBusy, toMicros(lengths.busy));
    builder.set(col::deviceBusyPercent, percentOf(toMicros(lengths.busy), allDevicesTime));
    builder.set(col::compute, toMicros(lengths.computation));
    builder.set(col::comm, ifCommunicating(lengths.communication));
    builder.set(col::commOverlap, ifCommunicating(lengths.overlap));
    builder.set(col::commExposed, ifCommunicating(lengths.communication - lengths.overlap));
}

} // namespace

Table summaryTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Extent extent = extentOf(analysis);
    const Table &layers = analysis.table(tables::layers);
    const Table &steps = analysis.table(tables::steps);

    TableBuilder builder;
    builder.addRow();
    builder.set(col::layerCount, layers.rowCount);
    builder.set(col::originCount, profile.network.origins.size());
    builder.set(col::eventCount, extent.eventCount);
    builder.set(col::duration, microsOf(extent.duration));
    builder.set(col::layerCoverage, layerCoverage(analysis));
    builder.set(col::stepCount, steps.rowCount > 0 ? Value(steps.rowCount) : Value());
    // The steps of a run of averages were timed apart from its layers, and give `latency_median_us` instead.
    builder.set(col::stepMedian, profile.costModel.lacksCalls() ? Number() : median(steps.numbers(col::stepLength)));
    for (const ColumnSpec &spec : {col::weightBytes, col::outputBytes.labelled("Activations written")}) {
        if (const Number bytes = layers.total(spec))
            builder.set(spec.main().unsummed(), bytes);
    }
    if (!profile.calls.items.empty())
        setDeviceFigures(analysis, extent.duration, builder);
    return builder.finish();
}

} // namespace layerscope
