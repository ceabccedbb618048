#include "core/readers/pytorch/replay.h"

#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::pytorch {
namespace {

bool hasKernelNames(const Capture &capture)
{
    return std::ranges::any_of(capture.nodes, [](const Capture::GraphNode &node) { return !node.kernel.empty(); });
}

bool haveSameOperators(const Capture &a, const Capture &b)
{
    const auto operatorsOf = [](const Capture &capture) {
        return [&capture](const Capture::GraphNode &node) {
            return node.owner ? std::string_view(capture.operators[node.owner].name) : std::string_view();
        };
    };
    return std::ranges::equal(a.nodes, b.nodes, {}, operatorsOf(a), operatorsOf(b));
}

/// Says which capture a launch replays. Ask in order of time.
class Matcher
{
public:
    Matcher(const std::vector<Capture> &captures, const Profile &profile) : m_captures(captures), m_profile(profile)
    {
        for (size_t i = 0; i < captures.size(); ++i)
            m_bySize[captures[i].nodes.size()].push_back(i);
        // Without names, nothing tells apart graphs that are equally long.
        for (auto &[size, candidates] : m_bySize) {
            const auto differs = [&](size_t i) {
                return !haveSameOperators(captures[i], captures[candidates.front()]);
            };
            if (std::ranges::any_of(candidates, differs))
                std::erase_if(candidates, [&](size_t i) { return !hasKernelNames(captures[i]); });
        }
    }

    std::optional<size_t> match(const GraphLaunch &launch)
    {
        const std::vector<size_t> &candidates = m_bySize[launch.items.size()];
        const auto first = static_cast<size_t>(std::ranges::lower_bound(candidates, m_next) - candidates.begin());
        for (size_t tried = 0; tried < candidates.size(); ++tried) {
            const size_t capture = candidates[(first + tried) % candidates.size()];
            if (fits(m_captures[capture], launch)) {
                m_next = capture + 1;
                return capture;
            }
        }
        return std::nullopt;
    }

private:
    bool fits(const Capture &capture, const GraphLaunch &launch) const
    {
        return std::ranges::equal(capture.nodes, launch.items, [this](const Capture::GraphNode &node, uint32_t item) {
            const StringId name = m_profile.timeline.events.name[m_profile.calls.items[item].event];
            return node.kernel.empty() || node.kernel == m_profile.strings[name];
        });
    }

    const std::vector<Capture> &m_captures;
    const Profile &m_profile;
    std::map<size_t, std::vector<size_t>> m_bySize;
    size_t m_next = 0;
};

/// Adds the calls of one replay.
class Replay
{
public:
    Replay(const Capture &capture, EventId launch, Profile &profile, HostCalls &host)
        : m_capture(capture), m_launch(launch), m_profile(profile), m_events(profile.timeline.events), m_host(host),
          m_builder(host.builder()), m_around(host.around(launch))
    {
        for (const Capture::LayerEntry &entry : capture.layers)
            m_layers.push_back(addLayerCall(entry));
        for (const Capture::OperatorEntry &entry : capture.operators)
            m_operators.push_back(addOperatorCall(entry));
    }

    ReplayedItem place(size_t index, uint32_t item)
    {
        const Capture::GraphNode &node = m_capture.nodes[index];
        ItemCall &call = m_profile.calls.items[item];
        call.owner = operatorFor(node.owner);
        call.layer = layerFor(node.layer);
        m_builder.placeItem(call.event, nodeAbove(node.owner, call.layer));

        ReplayedItem replayed{.item = item, .pass = node.pass};
        if (call.layer != m_around.layer)
            replayed.layer = m_profile.calls.layers[call.layer.index()].layer;
        const bool isCompiled = replayed.layer && !m_profile.network.layers[replayed.layer].isModule();
        if (node.pass == Pass::Optimizer || (node.pass == Pass::Backward && !isCompiled))
            replayed.layer = node.forwardModule ? m_host.layers().find(*node.forwardModule) : LayerId();
        return replayed;
    }

private:
    LayerCallId layerFor(LayerCallId captured) const { return captured ? m_layers[captured] : m_around.layer; }
    OperatorCallId operatorFor(OperatorCallId captured) const
    {
        return captured ? m_operators[captured] : m_around.owner;
    }

    EventId addEvent(std::string_view name)
    {
        return m_events.add(m_events.track[m_launch], m_profile.strings.intern(name), Role::Replayed,
                            m_events.start[m_launch], 0);
    }

    LayerCallId addLayerCall(const Capture::LayerEntry &entry)
    {
        if (entry.isAroundCapture && m_around.layer)
            return m_around.layer;
        const LayerId layer = m_host.layers().of(entry.key);
        return m_builder.addLayerCall(addEvent(m_profile.network.layers[layer].name), layer, layerFor(entry.parent),
                                      CallTreeBuilder::LayerCost::DeviceTime);
    }

    OperatorCallId addOperatorCall(const Capture::OperatorEntry &entry)
    {
        const EventId event = addEvent(entry.name);
        const StringId name = m_events.name[event];
        const NodeId node = m_builder.placeOperator(event, name, nodeAbove(entry.parent, layerFor(entry.layer)));
        return m_builder.addOperatorCall({.event = event,
                                          .name = name,
                                          .shapes = m_profile.strings.intern(entry.shapes),
                                          .parent = operatorFor(entry.parent),
                                          .node = node});
    }

    /// That of the inner of the two. A layer that turns out to lie within the operator is noted as such.
    NodeId nodeAbove(OperatorCallId captured, LayerCallId layer)
    {
        const LayerCallId layerOfOperator = captured ? layerFor(m_capture.operators[captured].layer) : m_around.layer;
        const OperatorCallId around = captured ? m_operators[captured] : m_around.operatorInLayer;
        if (layer == layerOfOperator || !layer)
            return captured ? m_events.node[m_builder[around].event] : m_around.node;

        LayerCallId outermost = layer;
        while (outermost && m_profile.calls.nesting.layerParents[outermost] != layerOfOperator)
            outermost = m_profile.calls.nesting.layerParents[outermost];
        if (around && outermost && !m_notedLayers.contains(outermost)) {
            m_notedLayers.insert(outermost);
            m_builder.noteLayerWithin(around, outermost);
        }
        return m_events.node[m_profile.calls.layers[layer.index()].event];
    }

    const Capture &m_capture;
    EventId m_launch;
    Profile &m_profile;
    Events &m_events;
    HostCalls &m_host;
    CallTreeBuilder &m_builder;
    HostCalls::Surroundings m_around;
    // By their ids in the capture.
    IdVector<LayerCallId, LayerCallId> m_layers;
    IdVector<OperatorCallId, OperatorCallId> m_operators;
    std::set<LayerCallId> m_notedLayers;
};

void report(size_t launches, size_t unmatched, size_t estimated, Profile &profile)
{
    const std::string &file = profile.info.files.front();
    if (unmatched > 0)
        profile.diagnostics.warn(file, fmt::format("For {} of the {} graph launches no capture fits, or several that "
                                                   "differ do, so their device items have no operators or modules.",
                                                   withThousands(static_cast<int64_t>(unmatched)),
                                                   withThousands(static_cast<int64_t>(launches))));
    if (estimated > 0)
        profile.diagnostics.warn(file,
                                 fmt::format("The operators, shapes and modules of {} are estimated: CUDA records "
                                             "no kernel names in a capture, so only the number of nodes was matched.",
                                             counted(estimated, "replayed graph")));
}

} // namespace

std::vector<ReplayedItem> replayGraphs(std::vector<GraphLaunch> launches, const std::vector<Capture> &captures,
                                       Profile &profile, HostCalls &host)
{
    const Events &events = profile.timeline.events;
    std::ranges::stable_sort(launches, {}, [&](const GraphLaunch &launch) { return events.start[launch.launch]; });
    Matcher matcher(captures, profile);
    std::vector<ReplayedItem> replayed;
    size_t unmatched = 0;
    size_t estimated = 0;
    for (GraphLaunch &launch : launches) {
        std::ranges::stable_sort(launch.items, {},
                                 [&](uint32_t item) { return events.start[profile.calls.items[item].event]; });
        const std::optional<size_t> capture = matcher.match(launch);
        if (!capture) {
            ++unmatched;
            const NodeId above = host.around(launch.launch).node;
            for (const uint32_t item : launch.items)
                host.builder().placeItem(profile.calls.items[item].event, above);
            continue;
        }
        const bool isEstimated = !hasKernelNames(captures[*capture]);
        if (isEstimated)
            ++estimated;
        Replay replay(captures[*capture], launch.launch, profile, host);
        for (size_t node = 0; node < launch.items.size(); ++node) {
            replayed.push_back(replay.place(node, launch.items[node]));
            replayed.back().isEstimated = isEstimated;
        }
    }
    report(launches.size(), unmatched, estimated, profile);
    return replayed;
}

} // namespace layerscope::pytorch
