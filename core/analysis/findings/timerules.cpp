#include "core/analysis/deviceactivity.h"
#include "core/analysis/findings/rules.h"
#include "core/table/query.h"

#include <fmt/format.h>

namespace layerscope {

// An absent Number compares below every threshold, so a rule whose figure the run lacks stays quiet.
namespace {

std::string percentText(Number share)
{
    return formatQuantity(share, Unit::Percent);
}

std::string timeText(Number micros)
{
    return formatQuantity(micros, Unit::Micros);
}

Refs subjectsOfGreatest(const Table &table, ColumnId column)
{
    if (table.rowCount == 0)
        return {};
    return table.subjectsOf(table.greatestRow(column));
}

/// How the devices spent the time of the steps; or in a run without any, that of the whole scope.
struct DeviceUse {
    /// What the shares are of, for a sentence.
    std::string_view period;
    double devices = 0;
    Number micros = {};
    // These are means over the devices.
    Number busy = {};
    Number onlyCommunicating = {};
    Tally launches = {};
};

DeviceUse deviceUseOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const bool hasSteps = !profile.timeline.steps.empty();
    const Spans window = hasSteps ? timeOfSteps(analysis) : analysis.filter().hostSpans();
    DeviceUse use{.period = hasSteps ? "the steps' wall time" : "the run"};
    if (profile.calls.items.empty())
        return use;

    DeviceActivity activity;
    ItemClassifier classifier(profile);
    // Whoever launched it, an item keeps the device from idling.
    for (const ItemCall &item : profile.calls.items) {
        const Span span = profile.timeline.events.span(item.event);
        auto part = std::ranges::upper_bound(window, span.start, {}, &Span::end);
        if (part != window.end() && part->start <= span.end)
            use.launches.add(span.length());
        for (; part != window.end() && part->start < span.end; ++part)
            activity.add(item.event, cut(span, *part), classifier);
    }
    const DeviceActivity::Lengths lengths = activity.measure();
    use.devices = static_cast<double>(classifier.deviceCount());
    use.micros = hasSteps ? toMicros(lengthOf(window)) : analysis.table(tables::summary).number(col::duration, 0);
    use.busy = toMicros(lengths.busy) / use.devices;
    if (activity.communicates())
        use.onlyCommunicating = toMicros(lengths.communication - lengths.overlap) / use.devices;
    return use;
}

void findIdleDevice(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double busyEnoughPercent = 40;
    constexpr size_t leastLaunches = 30;
    constexpr double shortKernelMicros = 15;
    const Number busy = percentOf(use.busy, use.micros);
    if (!busy || *busy >= busyEnoughPercent || use.launches.count < leastLaunches)
        return;

    const Number average = use.launches.average();
    Finding finding{
        .rule = "device-idle",
        .subject = "The host",
        .cost = scaled(use.micros, 1 - *busy / 100),
        .evidence = fmt::format("The device works for {} of {}; its {} launches last {} on average.", percentText(busy),
                                use.period, withThousands(static_cast<int64_t>(use.launches.count)), timeText(average)),
        .advice = "Rank by host time to see what it waits for: synchronisation, copies, start-up or Python.",
        .subjects = subjectsOfGreatest(analysis.table(tables::operators), col::hostSelf)};
    if (average < shortKernelMicros) {
        finding.rule = "launch-bound";
        finding.advice =
            "Kernels this short finish before the next is launched: use a larger batch, fusion or CUDA graphs.";
    }
    findings.push_back(std::move(finding));
}

void findHostAhead(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double leastBusyPercent = 80;
    const Table &steps = analysis.table(tables::steps);
    const Number wall = steps.total(col::wall);
    const Number onHost = steps.total(col::stepLength);
    if (!wall || !onHost || *wall < 2 * *onHost)
        return;
    const Number busy = percentOf(use.busy, use.micros);
    if (busy < leastBusyPercent)
        return;
    const Table &items = analysis.table(tables::deviceItems);
    findings.push_back(
        {.rule = "host-runs-ahead",
         .subject = "The device",
         .cost = *wall - *onHost,
         .evidence = fmt::format("The host spends {} on steps that take {}, and the device works for {} of that.",
                                 timeText(onHost), timeText(wall), percentText(busy)),
         .advice = "A faster host gains little: shorten the kernels at the top of the device items.",
         .subjects = subjectsOfGreatest(items, items.rankedBy)});
}

void findLoaderStall(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 15;
    const Table &steps = analysis.table(tables::steps);
    const Number loading = steps.total(col::dataloader);
    const Number share = percentOf(loading, steps.total(col::stepLength));
    if (share < leastPercent)
        return;
    findings.push_back({.rule = "data-loader-stall",
                        .subject = "The data loader",
                        .cost = loading,
                        .evidence = fmt::format("Steps wait {} of their host time for data.", percentText(share)),
                        .advice = "Use more loader workers, prefetch, or prepare the data ahead.",
                        .subjects = subjectsOfGreatest(steps, col::dataloader)});
}

void findExposedCommunication(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double leastPercent = 10;
    const Table &steps = analysis.table(tables::steps);
    Number exposed = use.onlyCommunicating;
    // A format may know of communication in its steps that no kernel's name shows.
    const Number inSteps = steps.total(col::communication);
    if (!exposed && inSteps)
        exposed = *inSteps - steps.total(col::overlap).value_or(0);
    const Number share = percentOf(exposed, use.micros);
    if (share < leastPercent)
        return;
    findings.push_back(
        {.rule = "exposed-communication",
         .subject = "Collectives",
         .cost = exposed,
         .evidence = fmt::format("For {} of {}, {} communicates and computes nothing.", percentText(share), use.period,
                                 use.devices > 1 ? "the average device" : "the device"),
         .advice = "Overlap it with computation, or compress it. If other ranks show less of it, this one waits for a "
                   "straggler: see the runs table.",
         .subjects = subjectsOfGreatest(steps, col::communication)});
}

} // namespace

void findDeviceCopies(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 25;
    constexpr double leastMicros = 1000;
    const Table &items = analysis.table(tables::deviceItems);
    const Table copies =
        items.select(filterRows(items, [&](size_t row) { return items.text(col::kind, row) == nameOf(Role::Memcpy); }));
    const Number micros = copies.total(items.rankedBy);
    const Number share = percentOf(micros, items.total(items.rankedBy));
    if (share < leastPercent || micros < leastMicros)
        return;
    const uint32_t worst = copies.greatestRow(col::total);
    findings.push_back({.rule = "device-copies",
                        .subject = copies.text(col::name, worst),
                        .cost = micros,
                        .evidence = fmt::format("Copies take {} of the device's time.", percentText(share)),
                        .advice = "Keep tensors on the device, pin host memory, and overlap copies with kernels.",
                        .subjects = copies.subjectsOf(worst)});
}

void findWaiting(const Analysis &analysis, Findings &findings)
{
    // It sorts every device item, so the rules share one.
    const DeviceUse use = deviceUseOf(analysis);
    findIdleDevice(analysis, use, findings);
    findHostAhead(analysis, use, findings);
    findLoaderStall(analysis, findings);
    findExposedCommunication(analysis, use, findings);
}

void findColdRun(const Analysis &analysis, Findings &findings)
{
    const Table &steps = analysis.table(tables::steps);
    if (!analysis.profile().timeline.startsCold || steps.rowCount != 1 || !analysis.showsStep(0))
        return;
    findings.push_back({.rule = coldRunRule,
                        .subject = steps.text(col::name, 0),
                        .cost = {},
                        .evidence = "This run is cold: its only step is the first after loading, which also allocates "
                                    "memory and chooses or compiles kernels.",
                        .advice = "Later steps may be many times faster, and rank the layers differently. Record more "
                                  "steps, and leave the first out with --skip-steps 1.",
                        .subjects = steps.subjectsOf(0),
                        .leads = true});
}

void findWarmUp(const Analysis &analysis, Findings &findings)
{
    constexpr size_t leastSteps = 3;
    constexpr double leastPercent = 10;
    const Table &steps = analysis.table(tables::steps);
    const Numbers lengths = steps.numbers(col::wall);
    if (lengths.size() < leastSteps || analysis.profile().costModel.lacksCalls())
        return;
    const double first = lengths.front();
    const double usual = median({lengths.begin() + 1, lengths.end()}).value_or(0);
    if (usual <= 0 || first <= 2 * usual || percentOf(first - usual, steps.total(col::wall)) < leastPercent)
        return;
    findings.push_back({.rule = "warm-up-step",
                        .subject = steps.text(col::name, 0),
                        .cost = first - usual,
                        .evidence = fmt::format(
                            "The first step takes {}, against a median of {} for the others, and skews every average.",
                            timeText(first), timeText(usual)),
                        .advice = "Leave it out: choose the steps in the toolbar, or pass --skip-steps 1.",
                        .subjects = steps.subjectsOf(0)});
}

} // namespace layerscope
