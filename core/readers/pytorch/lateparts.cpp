#include "core/readers/pytorch/lateparts.h"

#include "core/readers/common/workcounter.h"
#include "core/readers/pytorch/ranks.h"
#include "core/readers/pytorch/workrules.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::pytorch {

namespace {

using Rules = IdVector<StringId, std::optional<WorkRule>>;

Rules rulesByName(const Profile &profile)
{
    Rules rules;
    rules.reserve(profile.strings.size());
    for (const StringId name : profile.strings.ids())
        rules.push_back(workRuleOf(profile.strings[name]));
    return rules;
}

/// The calls that have a rule and shapes, and lie in no other that has a rule.
std::vector<OperatorCallId> outermostWithRule(const Profile &profile, const Rules &rules)
{
    const auto &parents = profile.calls.nesting.operatorParents;
    const StringId noShapes = profile.strings.find("[]");
    std::vector<OperatorCallId> calls;
    IdVector<OperatorCallId, bool> hidesInner(parents.size());
    for (const OperatorCallId id : parents.ids()) {
        const OperatorCall &call = profile.calls.operators[id.index()];
        const bool isHidden = parents[id] && hidesInner[parents[id]];
        const bool hasRule = rules[call.name] && profile.timeline.events.role[call.event] == Role::Operator;
        hidesInner[id] = isHidden || hasRule;
        if (hasRule && !isHidden && call.shapes != noShapes)
            calls.push_back(id);
    }
    return calls;
}

/// PyTorch records Python's own modules by a bare name, as it does the user's. These are those that calls often pass.
bool isOfPython(std::string_view file)
{
    if (contains(file, "/lib/python3"))
        return !contains(file, "-packages/");
    return isAnyOf(file, {"abc.py", "_collections_abc.py", "contextlib.py", "copy.py", "dataclasses.py", "enum.py",
                          "functools.py", "inspect.py", "os.py", "queue.py", "runpy.py", "selectors.py", "threading.py",
                          "typing.py", "warnings.py", "weakref.py"}) ||
           startsWithAny(file, {"collections/", "importlib/", "logging/", "multiprocessing/"});
}

Work::Timing timingOf(const Profile &profile)
{
    if (!profile.calls.items.empty())
        return Work::Timing::OnDevice;
    return launchesKernels(profile) ? Work::Timing::LaunchOnly : Work::Timing::OnHost;
}

} // namespace

bool hasCountableCalls(const Profile &profile)
{
    const StringId noShapes = profile.strings.find("[]");
    IdVector<StringId, bool> isKnownToLackRule(profile.strings.size());
    for (const OperatorCall &call : profile.calls.operators) {
        if (call.shapes == noShapes || isKnownToLackRule[call.name] ||
            profile.timeline.events.role[call.event] != Role::Operator)
            continue;
        if (workRuleOf(profile.strings[call.name]))
            return true;
        isKnownToLackRule[call.name] = true;
    }
    return false;
}

RunWork countWork(const Profile &profile, const TraceArguments &arguments, const Task &task)
{
    enum class Key : uint8_t { Types, Values };
    static constexpr std::array<std::string_view, 2> keys = {"Input type", "Concrete Inputs"};
    const Rules rules = rulesByName(profile);
    const Work::Timing timing = timingOf(profile);
    WorkCounter counter(profile, outermostWithRule(profile, rules));
    arguments.forEach(counter.events(), keys, task, [&](size_t place, const TraceEvent &event) {
        const OperatorCall &call = profile.calls.operators[counter[place].index()];
        const WorkRule &rule = *rules[call.name];
        // The bus, and not the device's memory, limits such a copy.
        if (rule.form == WorkRule::Form::Copy && counter.copiesAcrossBus(place) &&
            profile.strings[call.name] == "aten::copy_")
            return;
        const CallArguments texts{.shapes = profile.strings[call.shapes],
                                  .types = event.text(Key::Types),
                                  .values = rule.needsValues() ? event.text(Key::Values) : ""};
        counter.add(place, timing, {texts.types, texts.values}, [&] { return rule.workOf(texts); });
    });
    return counter.finish();
}

std::vector<MemoryLog> readMemoryLogs(std::vector<Recording::Allocation> allocations, const TraceArguments &arguments,
                                      const Task &task)
{
    enum class Key : uint8_t { Address, Device, Total };
    static constexpr std::array<std::string_view, 3> keys = {"Addr", "Device Id", "Total Allocated"};
    const auto offsetOf = [](const Recording::Allocation &allocation) -> uint64_t { return allocation.offset; };
    std::ranges::stable_sort(allocations, {}, offsetOf);
    std::vector<uint64_t> offsets(allocations.size());
    std::ranges::transform(allocations, offsets.begin(), offsetOf);

    // By rank, and by device; the host has none.
    std::map<std::pair<std::string, std::optional<int64_t>>, std::vector<MemoryLog::Event>> byPlace;
    arguments.forEachAt(offsets, keys, task, [&](size_t place, const TraceEvent &event) {
        const Recording::Allocation &allocation = allocations[place];
        const std::optional<int64_t> address = event.integer(Key::Address);
        const Number total = parseNumber(event.text(Key::Total));
        if (!address || !total)
            return;
        std::optional<int64_t> device;
        if (allocation.onDevice)
            device = event.integer(Key::Device).value_or(0);
        byPlace[{std::string(rankLabelOf(event.pid)), device}].push_back({.track = allocation.at.track,
                                                                          .time = allocation.at.time,
                                                                          .address = *address,
                                                                          .bytes = allocation.bytes,
                                                                          .total = *total});
    });

    std::vector<MemoryLog> logs;
    for (auto &[place, events] : byPlace) {
        const auto &[rank, device] = place;
        std::ranges::stable_sort(events, {}, &MemoryLog::Event::time);
        logs.push_back({.place = joinNonEmpty({rank, device ? fmt::format("device {}", *device) : "host"}, " "),
                        .kind = device ? MemoryPlace::Device : MemoryPlace::Host,
                        .events = std::move(events)});
    }
    return logs;
}

UserFrames::UserFrames(const Profile &profile, const std::map<TrackId, TrackId> &threads) : m_frames(profile.timeline)
{
    const Events &events = profile.timeline.events;
    std::unordered_map<StringId, std::optional<size_t>> positionsOfNames;
    std::vector<EventId> frames;
    for (const EventId event : events.ids()) {
        if (events.role[event] != Role::Frame)
            continue;
        const auto [entry, isNew] = positionsOfNames.try_emplace(events.name[event]);
        std::optional<SourcePosition> position = isNew ? userFrame(profile.strings[events.name[event]]) : std::nullopt;
        if (position && !isOfPython(position->file)) {
            entry->second = m_positions.size();
            m_positions.push_back(std::move(*position));
        }
        if (entry->second)
            frames.push_back(event);
    }
    std::ranges::stable_sort(frames, {},
                             [&](EventId frame) { return std::pair(events.start[frame], -events.duration[frame]); });
    for (const EventId frame : frames)
        m_frames.add(threads.at(events.track[frame]), frame, *positionsOfNames.at(events.name[frame]));
}

std::optional<SourcePosition> UserFrames::covering(TrackId thread, Span span) const
{
    if (const std::optional<size_t> position = m_frames.covering(thread, span))
        return m_positions[*position];
    return std::nullopt;
}

} // namespace layerscope::pytorch
