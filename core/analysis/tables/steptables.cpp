#include "core/analysis/tables/steptables.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/tables/builders.h"

namespace layerscope {

namespace {

/// The same index as the profile's steps. An item belongs to the step that launched it.
std::vector<DeviceActivity> activityByStep(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<DeviceActivity> activity(profile.timeline.steps.size());
    ItemClassifier classifier(profile);
    for (const ItemCall &item : profile.calls.items) {
        const auto step = stepAt(profile, profile.launchTime(item));
        if (step && analysis.showsStep(*step))
            activity[*step].add(item.event, profile.timeline.events.span(item.event), classifier);
    }
    return activity;
}

void setDeviceFigures(TableBuilder &builder, DeviceActivity &activity)
{
    const DeviceActivity::Lengths lengths = activity.measure();
    builder.set(col::deviceSpan, microsOf(lengthOf(activity.extent())));
    builder.set(col::kernelBusy, toMicros(lengths.kernels));
    builder.set(col::communication, toMicros(lengths.communication));
    builder.set(col::computation, toMicros(lengths.computation));
    builder.set(col::overlap, toMicros(lengths.overlap));
}

} // namespace

Table stepTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<DeviceActivity> activity = activityByStep(analysis);
    TableBuilder builder;
    for (size_t i = 0; i < profile.timeline.steps.size(); ++i) {
        if (!analysis.showsStep(i))
            continue;
        const Step &step = profile.timeline.steps[i];
        // A reader may widen the span, so that it takes in a last call of no length.
        const Nanos length = step.event ? profile.timeline.events.duration[step.event] : step.span.length();
        builder.addRow(step.event ? Refs{Ref(profile.id, step.event)} : Refs());
        builder.set(col::name, step.name);
        builder.set(col::start.onRequest(), toMicros(step.span.start));
        builder.set(col::stepLength, toMicros(length));
        if (!profile.calls.items.empty())
            setDeviceFigures(builder, activity[i]);
    }
    Table table = builder.finish();
    table.rankedBy = col::stepLength;
    return table;
}

void setStageFigures(TableBuilder &builder, const Tally &lengths)
{
    builder.set(col::calls, lengths.count);
    builder.set(col::stageTotal, lengths.total());
    builder.set(col::hostAvg.main(), lengths.average());
    builder.set(col::hostMin.main(), lengths.min());
    builder.set(col::hostMax.main(), lengths.max());
}

Table stageTable(const Analysis &analysis)
{
    const Table &steps = analysis.table(tables::steps);
    TableBuilder builder;
    for (const ColumnId stage : analysis.format().stageColumns()) {
        Tally lengths;
        for (const double micros : steps.numbers(stage))
            lengths.add(fromMicros(micros));
        if (lengths.sum == 0)
            continue;
        builder.addRow().set(col::name, steps.at(stage).spec.label);
        setStageFigures(builder, lengths);
    }
    Table table = builder.finish();
    table.rankedBy = col::stageTotal;
    return table;
}

} // namespace layerscope
