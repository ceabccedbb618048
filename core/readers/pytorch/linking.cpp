#include "core/readers/pytorch/linking.h"

#include "core/readers/pytorch/names.h"
#include "core/readers/pytorch/replay.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::pytorch {

namespace {

bool isOfAnotherRank(std::optional<int64_t> rank, const Profile &profile)
{
    return rank && profile.info.rank && rank != profile.info.rank;
}

CompileLog readLogs(const std::vector<InputFile> &files, Profile &profile, const Task &task)
{
    CompileLog log;
    for (const InputFile &file : files) {
        if (isOfAnotherRank(rankInName(file.name()), profile))
            continue;
        log.read(file, profile.diagnostics, task);
        profile.info.files.push_back(file.path());
    }
    return log;
}

/// A trace that cannot be read gives a warning.
std::vector<Capture> readCaptures(const InputFile &file, SiteFinder &sites, Profile &replay, const Task &task)
{
    if (isOfAnotherRank(rankInName(file.name()), replay))
        return {};
    try {
        Profile profile;
        profile.info.files = {file.path()};
        Recording recording = readRecording(file, profile, task);
        if (isOfAnotherRank(profile.info.rank, replay))
            return {};
        HostCalls host(recording, profile, sites, task);
        appendAll(replay.diagnostics, profile.diagnostics);
        replay.info.files.push_back(file.path());
        return capturesIn(recording, profile, host, linkEvaluations(recording, profile, host));
    } catch (const FileError &failure) {
        replay.diagnostics.warn(failure.file(), failure.cause());
        return {};
    }
}

void warnOfLostLaunches(const Recording &recording, const Correlator &correlator, Profile &profile)
{
    const Timeline &timeline = profile.timeline;
    const auto processOf = [&](EventId call) -> const std::string & {
        return timeline.tracks[timeline.events.track[call]].group;
    };
    if (std::ranges::any_of(correlator.repeats(),
                            [&](const auto &calls) { return processOf(calls.first) != processOf(calls.second); }))
        profile.diagnostics.warn(profile.info.files.front(),
                                 "Several processes use the same correlation ids, as in merged traces, so device time "
                                 "may be charged to the wrong operators. Open each rank's own file.");
    const auto isLost = [&](const ItemCall &item) { return !item.launch && recording.key[item.event] == 0; };
    const auto lost = static_cast<size_t>(std::ranges::count_if(profile.calls.items, isLost));
    if (lost > 0 && hasElement(timeline.events.role, Role::Operator))
        profile.diagnostics.warn(profile.info.files.front(),
                                 fmt::format("Nothing says who launched {} of the {}: they have no correlation. Their "
                                             "time is in no operator or module.",
                                             withThousands(static_cast<int64_t>(lost)),
                                             counted(profile.calls.items.size(), "device item")));
}

/// On Ascend, by the start of the device item.
std::map<Recording::Moment, OperatorCallId> launchersByFlow(const Recording &recording, HostCalls &host)
{
    std::map<Recording::Moment, OperatorCallId> launchers;
    for (const auto &[from, to] : recording.launchLinks) {
        if (const OperatorCallId launcher = from && to ? host.operatorCallAt(*from) : OperatorCallId())
            launchers.emplace(*to, launcher);
    }
    return launchers;
}

/// Ties the device items to their launches, by correlation or else by flow. If `holdsBackGraphs`, those of graph
/// launches are not placed in the tree, but returned.
std::vector<GraphLaunch> addItems(const Recording &recording, Profile &profile, HostCalls &host, bool holdsBackGraphs)
{
    const Events &events = profile.timeline.events;
    Correlator correlator;
    for (const EventId event : events.ids()) {
        if (events.role[event] == Role::Call && recording.key[event] != 0)
            correlator.addCall(recording.key[event], event);
    }
    const auto launchers = launchersByFlow(recording, host);
    std::vector<GraphLaunch> graphLaunches;
    std::unordered_map<EventId, size_t> places;
    profile.calls.items.reserve(static_cast<size_t>(std::ranges::count_if(events.role, isDeviceItem)));
    for (const EventId item : events.ids()) {
        if (!isDeviceItem(events.role[item]))
            continue;
        EventId launch = correlator.callOf(recording.key[item]);
        HostCalls::Surroundings around;
        if (launch) {
            around = host.around(launch);
        } else if (const auto launcher =
                       lookUp(launchers, Recording::Moment{.track = events.track[item], .time = events.start[item]})) {
            launch = host.builder()[*launcher].event;
            around = host.within(*launcher);
        }
        if (holdsBackGraphs && launch && contains(profile.strings[events.name[launch]], graphLaunchMark)) {
            const auto [place, isNew] = places.try_emplace(launch, graphLaunches.size());
            if (isNew)
                graphLaunches.push_back({.launch = launch});
            graphLaunches[place->second].items.push_back(static_cast<uint32_t>(profile.calls.items.size()));
        } else {
            host.builder().placeItem(item, around.node);
        }
        host.builder().addItem({.event = item,
                                .launch = launch,
                                .owner = around.owner,
                                .layer = around.layer,
                                .isEarlier = !launch && correlator.precedesAllCalls(recording.key[item])});
    }
    warnOfLostLaunches(recording, correlator, profile);
    return graphLaunches;
}

} // namespace

Attribution link(Recording &recording, const Companions &companions, Profile &profile, const Task &task)
{
    const Task withoutProgress{.stop = task.stop};
    SiteFinder sites(readLogs(companions.compileLogs, profile, withoutProgress));
    HostCalls host(recording, profile, sites, task);
    Attribution attribution;
    attribution.forwardCalls = linkEvaluations(recording, profile, host);

    std::vector<Capture> captures;
    if (hasNameWith(profile, graphLaunchMark)) {
        captures = capturesIn(recording, profile, host, attribution.forwardCalls);
        for (const InputFile &file : companions.captures)
            appendAll(captures, readCaptures(file, sites, profile, withoutProgress));
    }
    std::vector<GraphLaunch> graphLaunches = addItems(recording, profile, host, !captures.empty());
    release(recording.key);
    attribution.replayed = replayGraphs(std::move(graphLaunches), captures, profile, host);
    host.builder().finish();
    sites.reportLeftovers(profile.info.files.front(), profile.diagnostics);

    attribution.sourceCharges = chargeSourceLines(recording, host.builder(), host.parents(), profile);
    attribution.backwardTimes = backwardTimes(attribution.forwardCalls, profile, host);
    return attribution;
}

} // namespace layerscope::pytorch
