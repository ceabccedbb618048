#include "core/readers/pytorch/sourcelines.h"

#include "core/readers/common/nesting.h"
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
std::optional<SourcePosition> userFrameInStack(std::string_view stack)
{
    for (const std::string_view frame : split(stack, ";")) {
        if (auto position = userFrame(trimmed(frame)))
            return position;
    }
    return std::nullopt;
}

class Charger
{
public:
    Charger(const Profile &profile, const std::unordered_map<EventId, StringId> &callStacks,
            const std::map<TrackId, TrackId> &threadsOfFrames)
        : m_callStacks(callStacks), m_profile(profile), m_events(profile.timeline.events), m_parents(m_events.size()),
          m_userFrames(m_events, userFramesOf(profile), m_parents), m_framesOfThreads(profile.timeline.tracks.size())
    {
        for (const auto &[frames, thread] : threadsOfFrames)
            m_framesOfThreads[thread] = frames;
    }

    SourceCharges run()
    {
        IdVector<StringId, bool> isOperatorName;
        for (const StringId id : m_profile.strings.ids())
            isOperatorName.push_back(contains(m_profile.strings[id], "::") ||
                                     m_profile.strings[id].starts_with("triton_"));

        // For each call, the outermost real operator that it is or lies in: the call that the user's code made itself.
        IdVector<OperatorCallId, OperatorCallId> outermost(m_profile.calls.operators.size());
        for (const OperatorCallId id : outermost.ids()) {
            const OperatorCall &call = m_profile.calls.operators[id.index()];
            if (const OperatorCallId parent = m_profile.calls.nesting.operatorParents[id])
                outermost[id] = outermost[parent];
            if (const Layer *site = callSiteOf(call); site && site->position) {
                charge(id, lineAt(*site->position));
                if (outermost[id])
                    charge(id, lineAround(m_profile.calls.operators[outermost[id].index()].event), true);
                outermost[id] = id;
            } else if (!outermost[id] && isOperatorName[call.name] && m_events.role[call.event] == Role::Operator) {
                charge(id, lineAround(call.event));
                outermost[id] = id;
            }
        }
        return std::move(m_result);
    }

private:
    const Layer *callSiteOf(const OperatorCall &call) const
    {
        const auto &nodes = m_profile.calls.nodes;
        if (m_profile.network.origins.empty() || !call.node || !nodes[call.node].layer)
            return nullptr;
        const Layer &layer = m_profile.network.layers[nodes[call.node].layer];
        if (layer.isModule() || nodes[nodes[call.node].parent].kind != NodeKind::Layer)
            return nullptr;
        return &layer;
    }

    uint32_t lineAt(const SourcePosition &position)
    {
        const auto [entry, isNew] = m_lines.try_emplace(position, m_result.lines.size());
        if (isNew)
            m_result.lines.push_back(position);
        return entry->second;
    }

    std::optional<uint32_t> lineAround(EventId call)
    {
        const EventId frame = m_userFrames.innermostAt(m_framesOfThreads[m_events.track[call]], m_events.start[call]);
        const StringId text = frame ? m_events.name[frame] : lookUp(m_callStacks, call).value_or(StringId());
        if (!text)
            return std::nullopt;
        // Reading a frame's text is slow, so each is read once.
        const auto [entry, isNew] = m_linesOfTexts.try_emplace(text);
        if (isNew) {
            const std::string_view words = m_profile.strings[text];
            if (const auto position = frame ? userFrame(words) : userFrameInStack(words))
                entry->second = lineAt(*position);
        }
        return entry->second;
    }

    void charge(OperatorCallId call, std::optional<uint32_t> line, bool isTakenOut = false)
    {
        if (line)
            m_result.charges.push_back({.call = call, .line = *line, .isTakenOut = isTakenOut});
    }

    const std::unordered_map<EventId, StringId> &m_callStacks;
    const Profile &m_profile;
    const Events &m_events;
    Parents m_parents;
    Nesting m_userFrames;
    IdVector<TrackId, TrackId> m_framesOfThreads;
    SourceCharges m_result;
    std::map<SourcePosition, uint32_t> m_lines;
    std::unordered_map<StringId, std::optional<uint32_t>> m_linesOfTexts;
};

} // namespace

SourceCharges chargeSourceLines(const Profile &profile, const std::unordered_map<EventId, StringId> &callStacks,
                                const std::map<TrackId, TrackId> &threadsOfFrames)
{
    if (threadsOfFrames.empty() && callStacks.empty() && profile.network.origins.empty())
        return {};
    return Charger(profile, callStacks, threadsOfFrames).run();
}

std::optional<SourcePosition> lineOfCall(const SourceCharges &charges, OperatorCallId call, const Profile &profile)
{
    for (; call; call = profile.calls.nesting.operatorParents[call]) {
        const auto charge = std::ranges::lower_bound(charges.charges, call, {}, &SourceCharges::Charge::call);
        if (charge != charges.charges.end() && charge->call == call)
            return charges.lines[charge->line];
    }
    return std::nullopt;
}

Table sourceTable(const Analysis &analysis, const SourceCharges &charges)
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
    std::vector<Line *> byIndex(charges.lines.size());
    const Counted<OperatorCall> &counted = analysis.counted().operators;
    for (const SourceCharges::Charge &charge : charges.charges) {
        const OperatorCall *call = counted.find(charge.call.index());
        if (!call)
            continue;
        const Nanos onHost = analysis.filter().lengthOf(call->event);
        const Nanos cost = profile.calls.items.empty() ? onHost : call->deviceTotal;
        Line *&line = byIndex[charge.line];
        if (!line)
            line = &lines[charges.lines[charge.line]];
        if (charge.isTakenOut) {
            line->cost -= cost;
            line->host -= onHost;
            continue;
        }
        addTime(line->cost, cost);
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
