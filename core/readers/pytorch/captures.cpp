#include "core/readers/pytorch/captures.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"

#include <ranges>

namespace layerscope::pytorch {
namespace {

/// Copies the calls around the nodes of one capture.
class CaptureBuilder
{
public:
    CaptureBuilder(const Profile &profile, HostCalls &host, const ForwardCalls &forwardCalls, Nanos begin)
        : m_profile(profile), m_calls(profile.calls), m_events(profile.timeline.events), m_host(host),
          m_forwardCalls(forwardCalls), m_begin(begin)
    {}

    void addNode(EventId call, std::string_view kernel)
    {
        const HostCalls::Surroundings around = m_host.around(call);
        Capture::GraphNode node{
            .kernel = std::string(kernel), .owner = copyOperators(around.owner), .layer = copyLayers(around.layer)};
        findPass(around, node);
        m_capture.nodes.push_back(std::move(node));
    }

    Capture take() { return std::move(m_capture); }

private:
    const LayerKey &keyOf(LayerCallId call) { return m_host.layers().keyOf(m_calls.layers[call.index()].layer); }

    LayerCallId copyLayers(LayerCallId innermost)
    {
        std::vector<LayerCallId> missing;
        LayerCallId call = innermost;
        for (; call && !m_layerCopies.contains(call); call = m_calls.nesting.layerParents[call])
            missing.push_back(call);
        LayerCallId copy = lookUp(m_layerCopies, call).value_or(LayerCallId());
        for (const LayerCallId original : std::views::reverse(missing)) {
            const Nanos start = m_events.start[m_calls.layers[original.index()].event];
            copy = m_capture.layers.add({.key = keyOf(original), .parent = copy, .isAroundCapture = start < m_begin});
            m_layerCopies[original] = copy;
        }
        return copy;
    }

    OperatorCallId capturedOperatorAt(OperatorCallId call) const
    {
        const OperatorCallId nearest = m_host.nearestOperatorOf(call);
        if (nearest && m_events.start[m_calls.operators[nearest.index()].event] >= m_begin)
            return nearest;
        return {};
    }

    OperatorCallId copyOperators(OperatorCallId innermost)
    {
        std::vector<OperatorCallId> missing;
        OperatorCallId call = capturedOperatorAt(innermost);
        for (; call && !m_operatorCopies.contains(call);
             call = capturedOperatorAt(m_calls.nesting.operatorParents[call]))
            missing.push_back(call);
        OperatorCallId copy = lookUp(m_operatorCopies, call).value_or(OperatorCallId());
        for (const OperatorCallId id : std::views::reverse(missing)) {
            const OperatorCall &original = m_calls.operators[id.index()];
            copy = m_capture.operators.add({.name = std::string(m_profile.strings[original.name]),
                                            .shapes = std::string(m_profile.strings[original.shapes]),
                                            .parent = copy,
                                            .layer = copyLayers(m_host.layerCallOf(id))});
            m_operatorCopies[id] = copy;
        }
        return copy;
    }

    bool isModuleInside(LayerCallId id, const OperatorCall &around) const
    {
        if (!id)
            return false;
        const LayerCall &call = m_calls.layers[id.index()];
        return m_profile.network.layers[call.layer].isModule() &&
               m_events.start[call.event] >= m_events.start[around.event];
    }

    void findPass(const HostCalls::Surroundings &around, Capture::GraphNode &node)
    {
        for (OperatorCallId id = around.owner; id; id = m_calls.nesting.operatorParents[id]) {
            const OperatorCall &call = m_calls.operators[id.index()];
            if (isOptimizerStep(m_profile.strings[call.name]))
                node.pass = Pass::Optimizer;
            if (!isBackwardNode(m_profile.strings[call.name]))
                continue;
            node.pass = isModuleInside(around.layer, call) ? Pass::Recompute : Pass::Backward;
            if (const auto forward = lookUp(m_forwardCalls, id); forward && node.pass == Pass::Backward)
                node.forwardModule = keyOf(*forward);
            return;
        }
    }

    const Profile &m_profile;
    const CallTree &m_calls;
    const Events &m_events;
    HostCalls &m_host;
    const ForwardCalls &m_forwardCalls;
    Nanos m_begin;
    Capture m_capture;
    std::unordered_map<LayerCallId, LayerCallId> m_layerCopies;
    std::unordered_map<OperatorCallId, OperatorCallId> m_operatorCopies;
};

} // namespace

std::vector<Capture> capturesIn(const Recording &recording, const Profile &profile, HostCalls &host,
                                const ForwardCalls &forwardCalls)
{
    if (!hasNameWith(profile, "BeginCapture"))
        return {};
    const Events &events = profile.timeline.events;
    // The backward pass of a captured training step is launched by a thread of its own.
    std::vector<EventId> calls = host.outerRuntimeCalls();
    std::ranges::stable_sort(calls, {}, [&](EventId call) { return events.start[call]; });

    std::vector<Capture> captures;
    std::optional<CaptureBuilder> open;
    for (const EventId call : calls) {
        const std::string_view name = profile.strings[events.name[call]];
        if (contains(name, "BeginCapture")) {
            open.emplace(profile, host, forwardCalls, events.start[call]);
        } else if (open && contains(name, "EndCapture")) {
            captures.push_back(open->take());
            open.reset();
        } else if (open && containsAny(name, {"Launch", "Memcpy", "Memset"})) {
            open->addNode(call, recording.kernelOf(call));
        }
    }
    return captures;
}

} // namespace layerscope::pytorch
