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
        const auto step = analysis.filter().steps().stepOf(item);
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

        builder.addRow(step.event ? Refs{Ref(profile.id, step.event)} : Refs());
        builder.set(col::name, step.name);
        builder.set(col::start.onRequest(), toMicros(step.span.start));
        builder.set(col::stepLength, toMicros(hostSpanOf(profile, step).length()));
        if (!profile.calls.items.empty())
            setDeviceFigures(builder, activity[i]);
        builder.set(col::wall, toMicros(analysis.wallSpans()[i].length()));
    }
    Table table = builder.finish();
    table.rankedBy = col::wall;
    hideAbsentCommunication(table);
    return table;
}

void hideAbsentCommunication(Table &steps)
{
    if (steps.total(col::communication) != 0.0)
        return;
    for (const ColumnId id : {col::communication.id, col::overlap.id})
        steps.find(id)->brief = [](size_t) { return Value(); };
}

void setStageFigures(TableBuilder &builder, const Tally &lengths)
{
    builder.set(col::calls, lengths.count);
    builder.set(col::stageTotal, lengths.total());
    builder.set(col::hostAvg.main().labelled("Host time per call"), lengths.average());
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

void addStepIndexes(const Analysis &analysis, Table &steps)
{
    std::vector<Value> indexes;
    for (size_t step = 0; step < analysis.profile().timeline.steps.size(); ++step) {
        if (analysis.showsStep(step))
            indexes.emplace_back(step);
    }
    // A format may list steps of which the timeline knows nothing.
    if (indexes.size() == steps.rowCount)
        steps.add(col::stepIndex, std::move(indexes));
}

std::vector<Value> microsOfShownSteps(const Analysis &analysis, const std::vector<Nanos> &times)
{
    std::vector<Value> micros;
    for (size_t step = 0; step < times.size(); ++step) {
        if (analysis.showsStep(step))
            micros.emplace_back(toMicros(times[step]));
    }
    return micros;
}

} // namespace layerscope
