#include "core/readers/pytorch/sourcelines.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"

#include <set>

namespace layerscope::pytorch {

namespace {

/// The frames of the user's own files, from all the Python frames of the trace.
std::vector<EventId> userFramesOf(const Profile &profile)
{
    const Events &events = profile.timeline.events;
    std::unordered_map<StringId, bool> isUsers;
    std::vector<EventId> frames;
    for (const EventId event : events.ids()) {
        if (events.role[event] != Role::Frame)
            continue;
        const auto [known, isNew] = isUsers.try_emplace(events.name[event]);
        if (isNew)
            known->second = userFrame(profile.strings[events.name[event]]).has_value();
        if (known->second)
            frames.push_back(event);
    }
    return frames;
}

/// Older versions write no frames, but give each operator its call stack, innermost first.
StringId userFrameInStack(const Recording &recording, EventId call, StringPool &strings)
{
    const StringId stack = lookUp(recording.callStacks, call).value_or(StringId());
    for (const std::string_view frame : split(strings[stack], ";")) {
        if (userFrame(trimmed(frame)))
            return strings.intern(trimmed(frame));
    }
    return {};
}

/// The calls that the user's code made itself: real operators with no other above them.
std::vector<OperatorCallId> outermostOperators(const Profile &profile, const CallTreeBuilder &calls)
{
    IdVector<StringId, bool> isOperatorName;
    for (const StringId id : profile.strings.ids())
        isOperatorName.push_back(contains(profile.strings[id], "::") || profile.strings[id].starts_with("triton_"));

    std::vector<OperatorCallId> outermost;
    IdVector<OperatorCallId, bool> isCovered(profile.calls.operators.size());
    for (const OperatorCallId id : isCovered.ids()) {
        const OperatorCallId parent = calls.parentOf(id);
        if (parent && isCovered[parent]) {
            isCovered[id] = true;
        } else if (isOperatorName[calls[id].name] && profile.timeline.events.role[calls[id].event] == Role::Operator) {
            isCovered[id] = true;
            outermost.push_back(id);
        }
    }
    return outermost;
}

} // namespace

Nanos costOf(const Profile &profile, const OperatorCall &call)
{
    return profile.calls.items.empty() ? profile.timeline.events.duration[call.event] : call.deviceTotal;
}

std::vector<SourceCharge> chargeSourceLines(const Recording &recording, const CallTreeBuilder &calls, Parents &parents,
                                            Profile &profile)
{
    const Events &events = profile.timeline.events;
    const bool hasFrames = hasElement(events.role, Role::Frame);
    if (!hasFrames && recording.callStacks.empty())
        return {};

    Nesting userFrames(events, userFramesOf(profile), parents);
    const auto frameAround = [&](EventId call) {
        if (!hasFrames)
            return userFrameInStack(recording, call, profile.strings);
        const EventId frame = userFrames.innermostAt(events.track[call], events.start[call]);
        return frame ? events.name[frame] : StringId();
    };
    std::vector<SourceCharge> charges;
    for (const OperatorCallId id : outermostOperators(profile, calls)) {
        if (const StringId frame = frameAround(calls[id].event))
            charges.push_back({.call = id, .frame = frame});
    }
    return charges;
}

Table sourceTable(const Analysis &analysis, const std::vector<SourceCharge> &charges)
{
    struct Line {
        Nanos cost = 0;
        Nanos host = 0;
        size_t calls = 0;
        std::set<StringId> names;
        std::set<NodeId> nodes;
    };
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    std::map<SourcePosition, Line> lines;
    std::unordered_map<StringId, Line *> byFrame; // Reading a frame's text is slow, so each is read once.
    const Counted<OperatorCall> &counted = analysis.counted().operators;
    for (const SourceCharge &charge : charges) {
        const OperatorCall *call = counted.find(charge.call.index());
        if (!call)
            continue;
        const Nanos onHost = analysis.filter().lengthOf(call->event);
        Line *&line = byFrame[charge.frame];
        if (!line)
            line = &lines[userFrame(profile.strings[charge.frame]).value()];
        addTime(line->cost, profile.calls.items.empty() ? onHost : call->deviceTotal);
        addTime(line->host, onHost);
        ++line->calls;
        line->names.insert(events.name[call->event]);
        line->nodes.insert(events.node[call->event]);
    }

    const ColumnSpec costColumn = profile.calls.items.empty() ? col::opTotal : col::opTotal.labelled("Device time");
    TableBuilder builder;
    for (const auto &[at, line] : lines) {
        Refs subjects;
        for (const NodeId node : line.nodes)
            subjects.emplace_back(profile.id, node);
        builder.addRow(std::move(subjects));
        builder.set(col::file, at.file).set(col::line, at.line).set(col::function, at.function);
        builder.set(costColumn, toMicros(line.cost)).set(col::execTotal, toMicros(line.host));
        builder.set(col::nodeCount, line.names.size()).set(col::execCount, line.calls);
    }
    Table table = builder.finish();
    table.rankedBy = col::opTotal;
    return table;
}

} // namespace layerscope::pytorch
