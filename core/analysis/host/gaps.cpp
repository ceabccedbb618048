#include "core/analysis/host/gaps.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/host/hostindex.h"
#include "core/model/shortname.h"

namespace layerscope {

namespace {

/// The calls in which each thread waited for its device.
class Waits
{
public:
    explicit Waits(const Profile &profile)
        : m_events(profile.timeline.events), m_threads(profile.timeline.tracks.size())
    {
        constexpr Nanos shortestBlockingCopy = 50'000;
        enum class Kind : uint8_t { Other, Synchronisation, Copy };
        IdVector<StringId, Kind> kinds(profile.strings.size());
        for (const StringId name : kinds.ids()) {
            if (contains(profile.strings[name], "Synchronize"))
                kinds[name] = Kind::Synchronisation;
            else if (contains(profile.strings[name], "Memcpy"))
                kinds[name] = Kind::Copy;
        }
        for (const EventId event : m_events.ids()) {
            if (m_events.role[event] != Role::Call)
                continue;
            const Kind kind = kinds[m_events.name[event]];
            if (kind == Kind::Synchronisation ||
                (kind == Kind::Copy && m_events.duration[event] >= shortestBlockingCopy))
                m_threads[m_events.track[event]].push_back({.event = event, .end = m_events.end(event)});
        }
        for (std::vector<Wait> &waits : m_threads) {
            std::ranges::stable_sort(waits, {}, &Wait::end);
            Nanos sum = 0;
            for (Wait &wait : waits) {
                wait.sumBefore = sum;
                addTime(sum, m_events.duration[wait.event]);
            }
        }
    }

    struct Found {
        Nanos length = 0;
        EventId last = {};
    };

    /// Those that end after `from` and no later than `to`.
    Found endingBetween(TrackId thread, Nanos from, Nanos to) const
    {
        const std::vector<Wait> &waits = m_threads[thread];
        const auto first = std::ranges::upper_bound(waits, from, {}, &Wait::end);
        const auto end = std::ranges::upper_bound(waits, to, {}, &Wait::end);
        if (first >= end)
            return {};
        const Wait &last = *std::prev(end);
        Nanos length = last.sumBefore - first->sumBefore;
        addTime(length, m_events.duration[last.event]);
        return {.length = length, .last = last.event};
    }

private:
    struct Wait {
        EventId event;
        Nanos end;
        Nanos sumBefore = 0;
    };

    const Events &m_events;
    IdVector<TrackId, std::vector<Wait>> m_threads;
};

/// `previous` is the item that ended last before it.
void findCause(Gap &gap, EventId previous, const Profile &profile, const Waits &waits)
{
    constexpr Nanos longestOverhead = 30'000;
    const Events &events = profile.timeline.events;
    const EventId launch = profile.calls.items[gap.item].launch;
    if (launch && events.start[launch] > gap.span.start) {
        const Waits::Found found =
            waits.endingBetween(events.track[launch], events.start[previous], events.start[launch]);
        const bool hadWaited = found.length >= gap.span.length() - gap.span.length() / 2;
        gap.cause = hadWaited ? GapCause::Sync : GapCause::LateLaunch;
        gap.wait = hadWaited ? found.last : EventId();
    } else if (gap.span.length() < longestOverhead) {
        gap.cause = GapCause::Overhead;
    } else if (!launch) {
        gap.cause = GapCause::Unknown;
    } else {
        gap.cause = events.end(launch) > gap.span.start ? GapCause::LateLaunch : GapCause::StreamWait;
    }
}

struct Item {
    Nanos start;
    uint32_t index;

    auto operator<=>(const Item &) const = default;
};

std::vector<Gap> gapsAmong(std::vector<Item> items, const Profile &profile, const Waits &waits)
{
    const Events &events = profile.timeline.events;
    if (!std::ranges::is_sorted(items))
        std::ranges::sort(items);
    std::vector<Gap> gaps;
    EventId latest;
    for (const Item &item : items) {
        const EventId event = profile.calls.items[item.index].event;
        if (latest && item.start > events.end(latest)) {
            const Nanos idle = gaps.empty() ? 0 : gaps.back().idleBefore + gaps.back().span.length();
            gaps.push_back({.span = {events.end(latest), item.start},
                            .item = item.index,
                            .wait = {},
                            .cause = {},
                            .idleBefore = idle});
            findCause(gaps.back(), latest, profile, waits);
        }
        if (!latest || events.end(event) > events.end(latest))
            latest = event;
    }
    return gaps;
}

bool isStep(const Profile &profile, StringId call)
{
    return profile.strings[call] == "ProfilerStep*";
}

/// The operator that made the host wait, or without one the call that did.
OperatorCallId waitingCallOf(const Run &run, const Gap &gap)
{
    const Events &events = run.profile.timeline.events;
    const OperatorCallId call = run.hostIndex().callCovering(events.track[gap.wait], events.span(gap.wait));
    return run.hostIndex().outermostOperator(call);
}

std::optional<SourcePosition> userCodeCovering(const Run &run, TrackId thread, Span span)
{
    return run.format->userCodeCovering(thread, span, run.hostIndex().callCovering(thread, span));
}

} // namespace

std::string_view nameOf(GapCause cause)
{
    constexpr std::array names = {"late-launch", "sync", "stream-wait", "overhead", "unknown"};
    return names[static_cast<size_t>(cause)];
}

std::string_view titleOf(GapCause cause)
{
    constexpr std::array titles = {"Late launch", "Synchronisation", "Stream wait", "Launch overhead", "Unknown"};
    return titles[static_cast<size_t>(cause)];
}

std::string_view explain(GapCause cause)
{
    constexpr std::array texts = {
        "The host had not yet launched the next item.",
        "The host had waited for the device, and so had nothing queued.",
        "The next item was queued, but waited for an event, another device or process, or items that the trace lost.",
        "The usual pause, of under 30 µs, between two queued items.",
        "The trace does not hold the launch of the next item."};
    return texts[static_cast<size_t>(cause)];
}

const Gap *DeviceGaps::firstEndingAfter(Nanos time) const
{
    const auto gap = std::ranges::upper_bound(gaps, time, {}, [](const Gap &one) { return one.span.end; });
    return gap == gaps.end() ? nullptr : &*gap;
}

Nanos DeviceGaps::idleWithin(Span span) const
{
    const auto idleUntil = [this](Nanos time) -> Nanos {
        if (const Gap *gap = firstEndingAfter(time))
            return gap->idleBefore + std::max<Nanos>(0, time - gap->span.start);
        return gaps.empty() ? 0 : gaps.back().idleBefore + gaps.back().span.length();
    };
    return idleUntil(span.end) - idleUntil(span.start);
}

std::vector<DeviceGaps> findGaps(const Profile &profile)
{
    const Events &events = profile.timeline.events;
    const ItemClassifier classifier(profile);
    std::map<size_t, std::vector<Item>> byDevice;
    for (uint32_t i = 0; i < profile.calls.items.size(); ++i) {
        const EventId event = profile.calls.items[i].event;
        byDevice[classifier.deviceOf(event)].push_back({.start = events.start[event], .index = i});
    }
    const Waits waits(profile);
    std::vector<DeviceGaps> devices;
    for (auto &[device, items] : byDevice) {
        const TrackId track = events.track[profile.calls.items[items.front().index].event];
        devices.push_back(
            {.heading = profile.timeline.tracks[track].group, .gaps = gapsAmong(std::move(items), profile, waits)});
    }
    std::ranges::sort(devices, naturalLess, &DeviceGaps::heading);
    return devices;
}

const Gap *gapBefore(const Run &run, EventId item)
{
    const Events &events = run.profile.timeline.events;
    if (!isDeviceItem(events.role[item]))
        return nullptr;
    for (const DeviceGaps &device : run.gaps()) {
        const Gap *gap = device.firstEndingAfter(events.start[item] - 1);
        if (gap && run.profile.calls.items[gap->item].event == item)
            return gap;
    }
    return nullptr;
}

OperatorCallId hostCallDuring(const Run &run, const Gap &gap)
{
    const EventId launch = run.profile.calls.items[gap.item].launch;
    return launch ? run.hostIndex().callCovering(run.profile.timeline.events.track[launch], gap.span)
                  : OperatorCallId();
}

std::optional<SourcePosition> userCodeDuring(const Run &run, const Gap &gap)
{
    const EventId launch = run.profile.calls.items[gap.item].launch;
    if (!launch)
        return std::nullopt;
    return userCodeCovering(run, run.profile.timeline.events.track[launch], gap.span);
}

std::vector<CountedGap> gapsInScope(const Analysis &analysis)
{
    const Scope &scope = analysis.scope();
    const auto isInChosenStep = [&](const Gap &gap) {
        const std::optional<size_t> step = analysis.filter().steps().stepOf(analysis.profile().calls.items[gap.item]);
        return step && scope.hasStep(*step);
    };
    std::vector<CountedGap> counted;
    for (const DeviceGaps &device : analysis.run()->gaps()) {
        for (const Gap &gap : device.gaps) {
            const Span part = cut(gap.span, scope.range.value_or(gap.span));
            if (part.length() > 0 && (!scope.steps || isInChosenStep(gap)))
                counted.push_back({.device = &device, .gap = &gap, .span = part});
        }
    }
    return counted;
}

std::vector<IdleShare> idleSharesOf(const Run &run, const std::vector<CountedGap> &gaps)
{
    std::map<std::pair<GapCause, StringId>, IdleShare> byKey;
    for (const auto &[device, gap, span] : gaps) {
        OperatorCallId call;
        if (gap->cause == GapCause::Sync)
            call = waitingCallOf(run, *gap);
        else if (gap->cause == GapCause::LateLaunch)
            call = hostCallDuring(run, *gap);
        StringId name = call ? run.profile.calls.operators[call.index()].name : StringId();
        if (name && isStep(run.profile, name))
            name = {};
        IdleShare &share =
            byKey.try_emplace({gap->cause, name}, IdleShare{.cause = gap->cause, .call = name}).first->second;
        if (span.length() > share.lengths.greatest)
            share.longest = gap;
        share.lengths.add(span.length());
    }
    std::vector<IdleShare> shares;
    shares.reserve(byKey.size());
    for (const auto &entry : byKey)
        shares.push_back(entry.second);
    std::ranges::stable_sort(shares, std::greater(), [](const IdleShare &share) { return share.lengths.sum; });
    return shares;
}

std::string activityCalled(const Profile &profile, StringId call)
{
    if (!call || isStep(profile, call))
        return std::string(profile.info.betweenCalls);
    return shortName(profile.strings[call]);
}

std::string activityOf(const Profile &profile, const IdleShare &share)
{
    if (share.cause != GapCause::LateLaunch && share.cause != GapCause::Sync)
        return {};
    return activityCalled(profile, share.call);
}

std::optional<SourcePosition> userCodeOf(const Run &run, const IdleShare &share)
{
    const Events &events = run.profile.timeline.events;
    if (share.cause == GapCause::Sync)
        return userCodeCovering(run, events.track[share.longest->wait], events.span(share.longest->wait));
    if (share.cause == GapCause::LateLaunch)
        return userCodeDuring(run, *share.longest);
    return std::nullopt;
}

} // namespace layerscope
