#include "core/analysis/deviceactivity.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables/blocktables.h"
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
    const Events &all = profile.timeline.events;
    std::optional<Span> span;
    if (analysis.scope().steps) {
        span = spanOf(profile, {.steps = analysis.scope().steps});
    } else {
        for (const EventId event : all.ids())
            extend(span, all.span(event));
    }
    if (span && analysis.scope().range)
        span = cut(*span, *analysis.scope().range);
    return {.eventCount = events.size(), .duration = lengthOf(span)};
}

/// The timeline may be longer: it also shows the profiler's own span.
std::string_view durationLabel(const Scope &scope)
{
    if (scope.range)
        return "Duration in the range";
    return scope.steps ? "Duration of the steps" : "Duration, first call to last";
}

constexpr ColumnSpec busyInSteps = col::deviceBusyPercent.labelled("Device busy, % of wall time");

/// On a second stream, a step's first items may run while the step before it is still at work.
Spans timeOfStepsAndItems(const Analysis &analysis)
{
    Spans spans = timeOfSteps(analysis);
    for (const ItemCall &item : analysis.counted().items)
        spans.push_back(analysis.filter().partOf(item));
    return merged(std::move(spans));
}

void setDeviceFigures(const Analysis &analysis, std::optional<Nanos> duration, TableBuilder &builder)
{
    const Profile &profile = analysis.profile();
    DeviceActivity activity;
    ItemClassifier classifier(profile);
    Tally earlier;
    for (const ItemCall &item : analysis.counted().items) {
        const Span part = analysis.filter().partOf(item);
        activity.add(item.event, part, classifier);
        if (item.isEarlier)
            earlier.add(part.length());
    }
    const DeviceActivity::Lengths lengths = activity.measure();
    const auto devices = static_cast<double>(classifier.deviceCount());
    const auto ifCommunicating = [&](Nanos time) { return activity.communicates() ? Value(toMicros(time)) : Value(); };

    if (devices > 1)
        builder.set(col::deviceCount, devices);
    builder.set(devices > 1 ? col::deviceBusy.labelled("Devices busy, summed") : col::deviceBusy,
                toMicros(lengths.busy));
    if (earlier.count > 0)
        builder.set(col::earlierWork, earlier.total());
    if (analysis.scope().steps) {
        const double wall = toMicros(lengthOf(timeOfStepsAndItems(analysis)));
        builder.set(col::wall.labelled("Wall time of the steps").unsummed(), wall);
        builder.set(busyInSteps, percentOf(toMicros(lengths.busy), wall * devices));
    } else {
        builder.set(col::deviceBusyPercent, percentOf(toMicros(lengths.busy), scaled(microsOf(duration), devices)));
    }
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
    builder.set(col::duration.labelled(durationLabel(analysis.scope())), microsOf(extent.duration));
    builder.set(col::layerCoverage, layerCoverage(analysis));
    builder.set(col::stepCount, steps.rowCount > 0 ? Value(steps.rowCount) : Value());
    // The steps of a run of averages were timed apart from its layers, and give `latency_median_us` instead.
    const bool hasWallTimes = !profile.costModel.lacksCalls() && !profile.costModel.callsAreLaidEndToEnd;
    builder.set(col::stepMedian, hasWallTimes ? median(steps.numbers(col::wall)) : Number());
    // A format's heading for its weights may say what they lack.
    if (const Number bytes = layers.total(col::weightBytes))
        builder.set(layers.at(col::weightBytes).spec.main().unsummed(), bytes);
    if (const Number bytes = layers.total(col::outputBytes))
        builder.set(col::outputBytes.labelled("Activations written").main().unsummed(), bytes);
    if (!profile.calls.items.empty())
        setDeviceFigures(analysis, extent.duration, builder);
    Table table = builder.finish();
    // Most readers of the summary need no blocks, so these are found only when the cell is read.
    const auto coverage = [&analysis](Number BlockCosts::*part) {
        return [&analysis, part](size_t) { return percentOf(analysis.blockCosts().*part, analysis.runCost()); };
    };
    table.add(col::moduleCoverage, coverage(&BlockCosts::inModules));
    table.add(col::blockCoverage, coverage(&BlockCosts::inBlocks));
    return table;
}

} // namespace layerscope
