#include "core/analysis/deviceactivity.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/host/gaps.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

constexpr std::string_view syncAdvice = "Keep values on the device: read results less often, avoid data-dependent "
                                        "shapes, and copy without blocking, from pinned memory.";
constexpr std::string_view streamWaitAdvice =
    "Look for waits on events or on other devices, and for other processes on this one.";
constexpr std::string_view launchAdvice =
    "Do less on the host between launches, or launch less: a larger batch, fusion or CUDA graphs.";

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
    /// Of all devices together. Empty unless the format explains gaps.
    std::vector<IdleShare> idle = {};

    /// The mean over the devices.
    Number microsOf(const IdleShare &share) const { return quotient(share.lengths.total(), devices); }

    Number idleThrough(GapCause cause) const
    {
        Number sum;
        for (const IdleShare &share : idle) {
            if (share.cause == cause)
                accumulate(sum, microsOf(share));
        }
        return sum;
    }
};

/// Each gap with the part of it that lies in the window.
std::vector<CountedGap> gapsWithin(const Analysis &analysis, const Spans &window)
{
    std::vector<CountedGap> gaps = gapsInScope(analysis);
    for (CountedGap &gap : gaps)
        gap.span.start = gap.span.end - overlapOf(gap.span, window);
    std::erase_if(gaps, [](const CountedGap &gap) { return gap.span.length() == 0; });
    return gaps;
}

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
    use.idle = idleSharesOf(*analysis.run(), gapsWithin(analysis, window));
    return use;
}

/// "aten::item (longest gap: step, train.py:40)".
std::string placeOf(const Analysis &analysis, const IdleShare &share)
{
    std::string place = activityOf(analysis.profile(), share);
    if (const std::optional<SourcePosition> code = userCodeOf(*analysis.run(), share))
        place += fmt::format(" (longest gap: {}, {}:{})", code->function, afterLast(code->file, "/"), code->line);
    return place;
}

Refs itemAfter(const Analysis &analysis, const IdleShare &share)
{
    return {Ref(analysis.profile().id, analysis.profile().calls.items[share.longest->item].event)};
}

/// A sentence on what the greatest part of the idle time goes back to.
std::string greatestCauseText(const Analysis &analysis, const DeviceUse &use, const IdleShare &share)
{
    const Number idle = use.micros.value_or(0) - use.busy.value_or(0);
    const std::string lead =
        fmt::format("Of {} idle, the largest part, {}", timeText(idle), timeText(use.microsOf(share)));
    if (share.cause == GapCause::LateLaunch)
        return fmt::format("{}, passes while the host is in {}.", lead, placeOf(analysis, share));
    if (share.cause == GapCause::Sync)
        return fmt::format("{}, follows waits for the device in {}.", lead, placeOf(analysis, share));
    return fmt::format("{}, is {}.", lead, lowerCase(titleOf(share.cause)));
}

std::string_view adviceOnIdleTime(const DeviceUse &use, const IdleShare &greatest)
{
    constexpr double onePausePercent = 20;
    if (percentOf(greatest.lengths.max(), use.micros) >= onePausePercent)
        return "Much of that is a single pause. If it is start-up, choose a later range or step, or record after "
               "warm-up.";
    if (greatest.cause == GapCause::Sync)
        return syncAdvice;
    if (greatest.cause == GapCause::StreamWait)
        return streamWaitAdvice;
    return launchAdvice;
}

void findSyncStalls(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double leastPercent = 5;
    constexpr double leastPercentOfOne = 1;
    if (percentOf(use.idleThrough(GapCause::Sync), use.micros) < leastPercent)
        return;
    for (const IdleShare &share : use.idle) {
        const Number percent = percentOf(use.microsOf(share), use.micros);
        if (share.cause != GapCause::Sync || percent < leastPercentOfOne)
            continue;
        findings.push_back({.rule = "sync-stall",
                            .title = "Synchronisations stall the device",
                            .subject = placeOf(analysis, share),
                            .cost = use.microsOf(share),
                            .saving = use.microsOf(share),
                            .evidence = fmt::format(
                                "After the host has waited for it here, the device has nothing queued: {}, {} of {}.",
                                counted(share.lengths.count, "gap"), percentText(percent), use.period),
                            .advice = std::string(syncAdvice),
                            .subjects = {Ref(analysis.profile().id, share.longest->wait)}});
    }
}

/// For a device that is busy enough on the whole, or has too few launches to tell.
void findIdleGaps(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double leastPercent = 10;
    constexpr size_t leastLaunches = 8;
    if (use.launches.count < leastLaunches)
        return;
    for (const GapCause cause : {GapCause::LateLaunch, GapCause::StreamWait}) {
        const Number micros = use.idleThrough(cause);
        const Number percent = percentOf(micros, use.micros);
        if (percent < leastPercent)
            continue;
        const IdleShare &greatest = *std::ranges::find(use.idle, cause, &IdleShare::cause);
        Finding finding{.rule = "idle-gaps",
                        .title = "The device waits although work is queued",
                        .subject = "The device's streams",
                        .cost = micros,
                        .saving = micros,
                        .evidence = fmt::format("For {} of {}, the next item is queued but does not start.",
                                                percentText(percent), use.period),
                        .advice = std::string(streamWaitAdvice),
                        .subjects = itemAfter(analysis, greatest)};
        if (cause == GapCause::LateLaunch) {
            finding.title = "The device waits for the host's launches";
            finding.subject = placeOf(analysis, greatest);
            finding.evidence =
                fmt::format("For {} of {}, the host has not yet launched the next item; {} of that it spends here.",
                            percentText(percent), use.period, timeText(use.microsOf(greatest)));
            finding.advice = adviceOnIdleTime(use, greatest);
        }
        findings.push_back(std::move(finding));
    }
}

void findIdleDevice(const Analysis &analysis, const DeviceUse &use, Findings &findings)
{
    constexpr double busyEnoughPercent = 40;
    constexpr size_t leastLaunches = 30;
    constexpr double shortKernelMicros = 15;
    const Number busy = percentOf(use.busy, use.micros);
    if (!busy)
        return;
    if (*busy >= busyEnoughPercent || use.launches.count < leastLaunches) {
        findIdleGaps(analysis, use, findings);
        return;
    }

    const Number average = use.launches.average();
    Finding finding{
        .rule = deviceIdleRule,
        .title = "The device is mostly idle",
        .subject = "The host",
        .cost = scaled(use.micros, 1 - *busy / 100),
        .saving = scaled(use.micros, 1 - *busy / 100),
        .evidence = fmt::format("The device works for {} of {}; its {} launches last {} on average.", percentText(busy),
                                use.period, withThousands(static_cast<int64_t>(use.launches.count)), timeText(average)),
        .advice = "Rank by host time to see what it waits for: synchronisation, copies, start-up or Python.",
        .subjects = subjectsOfGreatest(analysis.table(tables::operators), col::hostSelf)};
    if (!use.idle.empty()) {
        finding.evidence += " " + greatestCauseText(analysis, use, use.idle.front());
        finding.advice = adviceOnIdleTime(use, use.idle.front());
        finding.subjects = itemAfter(analysis, use.idle.front());
        if (use.idle.front().cause == GapCause::StreamWait)
            finding.subject = "The device's streams";
    }
    if (average < shortKernelMicros) {
        finding.rule = launchBoundRule;
        finding.title = "The device waits for launches of short kernels";
        finding.advice =
            "Kernels this short finish before the next is launched: use a larger batch, fusion or CUDA graphs.";
    }
    if (isColdRun(analysis)) {
        finding.advice = "In a cold step that is mostly start-up: judge it by later steps.";
        finding.saving.reset();
        finding.isActionable = false;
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
         .title = "The device sets the pace",
         .subject = "The device",
         .cost = *wall - *onHost,
         .evidence = fmt::format("The host spends {} on steps that take {}, and the device works for {} of that.",
                                 timeText(onHost), timeText(wall), percentText(busy)),
         .advice = "A faster host gains little: shorten the kernels at the top of the device items.",
         .subjects = subjectsOfGreatest(items, items.rankedBy),
         .isActionable = false});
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
                        .title = "Steps wait for data",
                        .subject = "The data loader",
                        .cost = loading,
                        .saving = loading,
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
         .title = "Communication is not hidden behind computation",
         .subject = "Collectives",
         .cost = exposed,
         .saving = exposed,
         .evidence = fmt::format("For {} of {}, {} communicates and computes nothing.", percentText(share), use.period,
                                 use.devices > 1 ? "the average device" : "the device"),
         .advice = "Overlap it with computation, or compress it. If other ranks show less of it, this one waits for a "
                   "straggler: see the runs and collectives tables.",
         .subjects = subjectsOfGreatest(steps, col::communication)});
}

} // namespace

void findWaiting(const Analysis &analysis, Findings &findings)
{
    // It sorts every device item, so the rules share one.
    const DeviceUse use = deviceUseOf(analysis);
    findIdleDevice(analysis, use, findings);
    findSyncStalls(analysis, use, findings);
    findHostAhead(analysis, use, findings);
    findLoaderStall(analysis, findings);
    findExposedCommunication(analysis, use, findings);
}

} // namespace layerscope
