#include "core/analysis/names.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <unordered_map>

// Tables about the run as a whole: its events, steps and summary.
namespace layerscope {
namespace {

/// The events of one recorded axis that are in scope, device items by their launch.
std::vector<EventId> eventsInScope(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    IdVector<EventId, bool> launchedInScope(profile.events.size());
    for (const ItemCall &item : profile.itemCalls)
        launchedInScope[item.event] = analysis.counts(item);
    std::vector<EventId> events;
    for (const EventId event : profile.events.ids()) {
        const Role role = profile.events.role[event];
        const Axis &axis = profile.axes[profile.tracks[profile.events.track[event]].axis];
        if (role < Role::Other && axis.recorded && !axis.repeatsFirst &&
            (isDeviceItem(role) ? launchedInScope[event] : analysis.counts(event)))
            events.push_back(event);
    }
    return events;
}

/// When a set of device items kept their devices busy. Each device counts on its own.
class DeviceActivity
{
public:
    struct Lengths {
        Nanos busy = 0;
        Nanos kernels = 0;
        Nanos communication = 0;
        Nanos computation = 0;
        Nanos overlap = 0;
    };
    /// What each track and name means, worked out once.
    struct Lookup {
        explicit Lookup(const Profile &profile) : collective(profile.strings.size(), -1)
        {
            std::unordered_map<std::string_view, size_t> devices;
            for (const Track &track : profile.tracks)
                device.push_back(devices.try_emplace(track.group, devices.size()).first->second);
        }
        IdVector<TrackId, size_t> device;
        IdVector<StringId, int8_t> collective;
    };

    void add(const Profile &profile, EventId item, Lookup &lookup)
    {
        int8_t &collective = lookup.collective[profile.events.name[item]];
        if (collective < 0)
            collective = isCollective(profile.strings[profile.events.name[item]]) ? 1 : 0;
        Device &device = m_devices[lookup.device[profile.events.track[item]]];
        (profile.events.role[item] != Role::Kernel ? device.copies
         : collective                              ? device.communication
                                                   : device.computation)
            .push_back(profile.events.span(item));
        extend(m_extent, profile.events.span(item));
    }

    Lengths measure()
    {
        Lengths lengths;
        for (auto &[id, device] : m_devices) {
            const Spans communication = merged(std::move(device.communication));
            Spans all = merged(std::move(device.computation));
            addTime(lengths.communication, lengthOf(communication));
            addTime(lengths.computation, lengthOf(all));
            addTime(lengths.overlap, overlapOf(communication, all));
            appendAll(all, communication);
            all = merged(std::move(all));
            addTime(lengths.kernels, lengthOf(all));
            appendAll(all, device.copies);
            addTime(lengths.busy, lengthOf(merged(std::move(all))));
        }
        return lengths;
    }

    size_t deviceCount() const { return m_devices.size(); }
    std::optional<Span> extent() const { return m_extent; }

private:
    struct Device {
        Spans computation;
        Spans communication;
        Spans copies;
    };
    std::map<size_t, Device> m_devices;
    std::optional<Span> m_extent;
};

void addDeviceSummary(const Analysis &analysis, std::optional<Nanos> duration, Sheet &sheet)
{
    const Profile &profile = analysis.profile();
    DeviceActivity activity;
    DeviceActivity::Lookup lookup(profile);
    for (const ItemCall &item : profile.itemCalls) {
        if (analysis.counts(item))
            activity.add(profile, item.event, lookup);
    }
    const DeviceActivity::Lengths lengths = activity.measure();
    const bool communicates = holds(lookup.collective, 1);
    const auto ifCommunicating = [&](Nanos time) { return communicates ? Number(toMicros(time)) : std::nullopt; };
    sheet.set(col::deviceBusy, toMicros(lengths.busy));
    sheet.set(col::deviceBusyPercent,
              percentOf(toMicros(lengths.busy),
                        toMicros(duration.value_or(0)) * static_cast<double>(activity.deviceCount())));
    sheet.set(col::compute, toMicros(lengths.computation)).set(col::comm, ifCommunicating(lengths.communication));
    sheet.set(col::commOverlap, ifCommunicating(lengths.overlap))
        .set(col::commExposed, ifCommunicating(lengths.communication - lengths.overlap));
}

Numbers numbersOf(const Table &table, std::string_view column)
{
    Numbers numbers;
    const Column *source = table.find(column);
    for (size_t row = 0; source && row < table.rowCount; ++row) {
        if (const Number value = source->number(row))
            numbers.push_back(*value);
    }
    return numbers;
}

} // namespace

bool isCollective(std::string_view kernel)
{
    return startsWithAny(lowerCase(kernel.substr(0, 4)), {"nccl", "rccl"});
}

Table eventTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Events &all = profile.events;
    std::vector<EventId> list = eventsInScope(analysis);
    std::ranges::stable_sort(list, {}, [&](EventId event) { return all.start[event]; });
    const auto events = shared(std::move(list));
    Table table{.rowCount = events->size(),
                .subjects = [run = profile.id, events](size_t row) { return Refs{Ref(run, (*events)[row])}; }};
    table
        .add(col::name, [&profile, events](size_t row) { return profile.strings[profile.events.name[(*events)[row]]]; })
        .brief = [&profile, events](size_t row) { return labelOf(profile, Ref(profile.id, (*events)[row])); };
    table.add(col::type, [&profile, events](size_t row) -> Value {
        const NodeId node = profile.events.node[(*events)[row]];
        const Role role = profile.events.role[(*events)[row]];
        return role == Role::Layer && node ? Value::unlessEmpty(profile.layers[profile.nodes[node].layer].type)
                                           : Value(nameOf(role));
    });
    table.add(col::track, [&profile, events](size_t row) {
        const Track &track = profile.tracks[profile.events.track[(*events)[row]]];
        return track.group.empty() ? track.name : track.group + " / " + track.name;
    });
    table.add(col::start, [&all, events](size_t row) { return toMicros(all.start[(*events)[row]]); });
    table.add(col::duration, [&all, events](size_t row) { return toMicros(all.duration[(*events)[row]]); });
    return table;
}

Table stepTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<DeviceActivity> activity(profile.steps.size());
    DeviceActivity::Lookup lookup(profile);
    for (const ItemCall &item : profile.itemCalls) {
        if (const auto step = stepAt(profile, profile.launchTime(item)); step && isStepShown(analysis, *step))
            activity[*step].add(profile, item.event, lookup);
    }
    Sheet sheet;
    for (size_t i = 0; i < profile.steps.size(); ++i) {
        if (!isStepShown(analysis, i))
            continue;
        const Step &step = profile.steps[i];
        sheet.addRow(step.event ? Refs{Ref(profile.id, step.event)} : Refs()).set(col::name, step.name);
        sheet.set(col::start.onRequest(), toMicros(step.span.start))
            .set(col::stepTotal, toMicros(step.event ? profile.events.duration[step.event] : step.span.length()));
        if (profile.itemCalls.empty())
            continue;
        const DeviceActivity::Lengths lengths = activity[i].measure();
        const auto extent = activity[i].extent();
        sheet.set(col::deviceSpan, extent ? Number(toMicros(extent->length())) : std::nullopt)
            .set(col::kernelBusy, toMicros(lengths.kernels));
        sheet.set(col::communication, toMicros(lengths.communication))
            .set(col::computation, toMicros(lengths.computation));
        sheet.set(col::overlap, toMicros(lengths.overlap));
    }
    Table table = sheet.finish();
    table.rankedBy = col::stepTotal.id;
    return table;
}

bool isStepShown(const Analysis &analysis, size_t step)
{
    const Span span = analysis.profile().steps[step].span;
    const auto range = analysis.scope().range;
    return analysis.scope().hasStep(step) && (!range || (span.start < range->end && span.end > range->start));
}

Table stageTable(const Analysis &analysis)
{
    const Table &steps = analysis.table(TableId::Steps);
    Sheet sheet;
    for (const std::string_view id : analysis.profile().stageColumns) {
        Tally tally;
        for (const double micros : numbersOf(steps, id))
            tally.add(fromMicros(micros));
        if (tally.sum == 0)
            continue;
        sheet.addRow()
            .set(col::name, steps.find(id)->spec.label)
            .set(col::calls, tally.count)
            .set(col::stepTotal.labelled("Total"), tally.total());
        sheet.set(col::hostAvg.main(), tally.average())
            .set(col::hostMin.main(), tally.min())
            .set(col::hostMax.main(), tally.max());
    }
    Table table = sheet.finish();
    table.rankedBy = col::stepTotal.id;
    return table;
}

Table summaryTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::optional<size_t> eventCount = profile.eventCount;
    std::optional<Nanos> duration = profile.duration;
    if (!analysis.scope().isWhole() && analysis.offers(TableId::Events)) {
        const std::vector<EventId> events = eventsInScope(analysis);
        std::optional<Span> extent;
        for (const EventId event : events)
            extend(extent, profile.events.span(event));
        eventCount = events.size();
        duration = extent ? std::optional(extent->length()) : std::nullopt;
    }
    const Table &layers = analysis.table(TableId::Layers);
    const Table &steps = analysis.table(TableId::Steps);
    Sheet sheet;
    sheet.addRow().set(col::layerCount, layers.rowCount).set(col::originCount, profile.origins.size());
    sheet.set(col::eventCount, eventCount).set(col::duration, duration ? Number(toMicros(*duration)) : std::nullopt);
    sheet.set(col::layerCoverage, layerCoverage(analysis));
    sheet.set(col::stepCount, steps.rowCount ? Value(steps.rowCount) : Value());
    sheet.set(col::stepMedian, profile.averagesOnly ? std::nullopt : median(numbersOf(steps, col::stepTotal.id)));
    for (const ColumnSpec &spec : {col::weightBytes, col::outputBytes.labelled("Activations written")}) {
        if (const Number bytes = layers.sum(spec.id))
            sheet.set(spec.main().unsummed(), bytes);
    }
    if (!profile.itemCalls.empty())
        addDeviceSummary(analysis, duration, sheet);
    return sheet.finish();
}

} // namespace layerscope
