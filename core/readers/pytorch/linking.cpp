#include "core/readers/pytorch/linking.h"

#include "core/readers/pytorch/names.h"
#include "core/readers/pytorch/replay.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/parts.h"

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

void warnOfMergedProcesses(const Correlator &correlator, Profile &profile)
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
}

void warnOfLostLaunches(const std::vector<uint32_t> &uncorrelated, Profile &profile)
{
    const auto isLost = [&](uint32_t item) { return !profile.calls.items[item].launch; };
    const auto lost = static_cast<size_t>(std::ranges::count_if(uncorrelated, isLost));
    if (lost > 0 && hasElement(profile.timeline.events.role, Role::Operator))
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

Correlator correlatorOf(const Recording &recording, const Events &events)
{
    const std::vector<EventId> launches = idsWhere<EventId>(
        events.size(), [&](EventId event) { return events.role[event] == Role::Call && recording.key[event] != 0; });
    std::vector<Correlator::Call> calls(launches.size());
    forEachPart(calls.size(), [&](Part part) {
        for (size_t i = part.begin; i < part.end; ++i)
            calls[i] = {.correlation = recording.key[launches[i]], .event = launches[i]};
    });
    return Correlator(std::move(calls));
}

/// Lists the device items, each with the launch that has its correlation. Gives those that have no correlation.
std::vector<uint32_t> listItems(const Recording &recording, Profile &profile)
{
    const Events &events = profile.timeline.events;
    const std::vector<EventId> items =
        idsWhere<EventId>(events.size(), [&](EventId event) { return isDeviceItem(events.role[event]); });
    const Correlator correlator = correlatorOf(recording, events);
    warnOfMergedProcesses(correlator, profile);
    reserveTouched(profile.calls.items, items.size());
    profile.calls.items.resize(items.size());
    forEachPart(items.size(), [&](Part part) {
        size_t hint = 0;
        for (size_t i = part.begin; i < part.end; ++i) {
            const int64_t correlation = recording.key[items[i]];
            const EventId launch = correlator.callOf(correlation, hint);
            profile.calls.items[i] = {
                .event = items[i], .launch = launch, .isEarlier = !launch && correlator.precedesAllCalls(correlation)};
        }
    });
    return idsWhere<uint32_t>(items.size(), [&](uint32_t item) { return recording.key[items[item]] == 0; });
}

/// Charges each item to the calls around its launch. One that has none yet may get it from a flow. Until an item is
/// placed in the tree, its event has the node that it belongs under.
void findOwners(const Recording &recording, Profile &profile, HostCalls &host)
{
    Events &events = profile.timeline.events;
    const auto launchers = launchersByFlow(recording, host);
    forEachPart(profile.calls.items.size(), [&, &host = std::as_const(host)](Part part) {
        Nesting::Cursors cursors;
        for (ItemCall &item : std::span(profile.calls.items).subspan(part.begin, part.end - part.begin)) {
            HostCalls::Surroundings around;
            if (item.launch) {
                around = host.around(item.launch, cursors);
            } else if (const auto launcher = lookUp(launchers, Recording::Moment{.track = events.track[item.event],
                                                                                 .time = events.start[item.event]})) {
                item.launch = profile.calls.operators[launcher->index()].event;
                item.isEarlier = false;
                around = host.within(*launcher);
            }
            events.node[item.event] = around.node;
            item.owner = around.owner;
            item.layer = around.layer;
        }
    });
}

/// If `holdsBackGraphs`, the items of graph launches are not placed in the tree, but returned.
std::vector<GraphLaunch> placeItems(Profile &profile, CallTreeBuilder &builder, bool holdsBackGraphs)
{
    Events &events = profile.timeline.events;
    std::vector<GraphLaunch> graphLaunches;
    std::unordered_map<EventId, size_t> places;
    for (uint32_t i = 0; i < profile.calls.items.size(); ++i) {
        const EventId item = profile.calls.items[i].event;
        const EventId launch = profile.calls.items[i].launch;
        const NodeId above = std::exchange(events.node[item], NodeId());
        if (holdsBackGraphs && launch && contains(profile.strings[events.name[launch]], graphLaunchMark)) {
            const auto [place, isNew] = places.try_emplace(launch, graphLaunches.size());
            if (isNew)
                graphLaunches.push_back({.launch = launch});
            graphLaunches[place->second].items.push_back(i);
        } else {
            builder.placeItem(item, above);
        }
    }
    return graphLaunches;
}

} // namespace

Attribution link(Recording &recording, const Companions &companions, Profile &profile, const Task &task)
{
    const Task withoutProgress{.stop = task.stop};
    SiteFinder sites(readLogs(companions.compileLogs, profile, withoutProgress));
    const std::vector<uint32_t> uncorrelated = listItems(recording, profile);
    HostCalls host(recording, profile, sites, task);
    Attribution attribution;
    attribution.forwardCalls = linkEvaluations(recording, profile, host);

    std::vector<Capture> captures;
    if (hasNameWith(profile, graphLaunchMark)) {
        captures = capturesIn(recording, profile, host, attribution.forwardCalls);
        for (const InputFile &file : companions.captures)
            appendAll(captures, readCaptures(file, sites, profile, withoutProgress));
    }
    findOwners(recording, profile, host);
    warnOfLostLaunches(uncorrelated, profile);
    std::vector<GraphLaunch> graphLaunches = placeItems(profile, host.builder(), !captures.empty());
    attribution.replayed = replayGraphs(std::move(graphLaunches), captures, profile, host);
    host.builder().finish();
    sites.reportLeftovers(profile.info.files.front(), profile.diagnostics);

    attribution.backwardTimes = backwardTimes(attribution.forwardCalls, profile, host);
    return attribution;
}

} // namespace layerscope::pytorch
