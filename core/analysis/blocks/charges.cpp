#include "core/analysis/blocks/charges.h"

#include "core/analysis/ranking.h"

namespace layerscope {
namespace {

using Visit = std::function<void(const Charge &)>;

void chargeLayers(const Analysis &analysis, const BlockMap &map, const Visit &visit)
{
    const Table &layers = analysis.layerCosts();
    const Column *cost = rankColumn(analysis, layers);
    const Column *calls = analysis.scope().isWhole() ? nullptr : layers.find(col::calls);
    if (!cost)
        return;
    for (const LayerId layer : map.ofLayers.ids()) {
        const Number own = cost->number(layer.index());
        const bool ran = !calls || calls->number(layer.index()) != 0.0;
        if (own && ran)
            visit({.place = map.ofLayers[layer],
                   .pass = analysis.profile().network.layers[layer].pass.value_or(Pass::Forward),
                   .cost = *own,
                   .layer = layer});
    }
}

void chargeItems(const Analysis &analysis, const BlockMap &map, const Visit &visit)
{
    const Counted<ItemCall> &items = analysis.counted().items;
    for (size_t i = 0; i < items.calls().size(); ++i) {
        const ItemCall &item = items.calls()[i];
        if (item.isEarlier)
            continue;
        const Position position = map.ofItems[items.indexInProfile(i)];
        visit({.place = map.orUnplaced(position.place),
               .pass = position.pass,
               .cost = toMicros(analysis.filter().partOf(item).length()),
               .item = &item,
               .node = analysis.profile().timeline.events.node[item.event]});
    }
}

struct HostCall {
    EventId event;
    NodeId node;
};

/// The operator and layer calls in scope, by thread and start, the outer ones first. A call of the device's runtime is
/// a part of the operator around it.
std::vector<HostCall> hostCallsInOrder(const Analysis &analysis)
{
    const Events &events = analysis.profile().timeline.events;
    const auto precedes = [&](HostCall a, HostCall b) {
        return std::tuple(events.track[a.event], events.start[a.event], events.duration[b.event]) <
               std::tuple(events.track[b.event], events.start[b.event], events.duration[a.event]);
    };
    std::vector<HostCall> layers;
    for (const LayerCall &call : analysis.counted().layers) {
        if (events.role[call.event] != Role::Replayed)
            layers.push_back({.event = call.event, .node = call.node});
    }
    std::vector<HostCall> operators;
    operators.reserve(analysis.counted().operators.calls().size());
    for (const OperatorCall &call : analysis.counted().operators) {
        const Role role = events.role[call.event];
        if (call.name && role != Role::Call && role != Role::Replayed)
            operators.push_back({.event = call.event, .node = call.node});
    }
    for (std::vector<HostCall> *calls : {&layers, &operators}) {
        if (!std::ranges::is_sorted(*calls, precedes))
            std::ranges::stable_sort(*calls, precedes);
    }
    if (layers.empty())
        return operators;
    std::vector<HostCall> all(layers.size() + operators.size());
    std::ranges::merge(layers, operators, all.begin(), precedes);
    return all;
}

/// Cuts each thread's time into the stretches in which one call is the innermost.
class HostCharger
{
public:
    HostCharger(const Analysis &analysis, const BlockMap &map, const Visit &visit)
        : m_analysis(analysis), m_events(analysis.profile().timeline.events), m_map(map), m_cursor(map.host),
          m_visit(visit)
    {}

    void run()
    {
        for (HostCall call : hostCallsInOrder(m_analysis)) {
            if (!m_open.empty() && m_events.track[m_open.back().call.event] != m_events.track[call.event])
                advanceTo(INT64_MAX);
            advanceTo(m_events.start[call.event]);
            Nanos end = m_events.end(call.event);
            if (!m_open.empty()) {
                end = std::min(end, m_open.back().end);
                if (!call.node)
                    call.node = m_open.back().call.node;
            }
            m_open.push_back({.call = call, .end = end});
        }
        advanceTo(INT64_MAX);
    }

private:
    struct OpenCall {
        HostCall call;
        Nanos end;
    };

    void advanceTo(Nanos time)
    {
        while (!m_open.empty() && m_open.back().end <= time) {
            chargeUntil(m_open.back().end);
            m_open.pop_back();
        }
        if (!m_open.empty())
            chargeUntil(time);
        m_now = time;
    }

    void chargeUntil(Nanos end)
    {
        const Span span{.start = std::exchange(m_now, end), .end = end};
        const Nanos length =
            m_analysis.scope().isWhole() ? span.length() : overlapOf(span, m_analysis.filter().hostSpans());
        if (length <= 0)
            return;
        const HostCall &call = m_open.back().call;
        const Position position = m_cursor.at(m_events.track[call.event], span.start);
        m_visit({.place = m_map.orUnplaced(position.place),
                 .pass = position.pass,
                 .cost = toMicros(length),
                 .call = call.event,
                 .node = call.node});
    }

    const Analysis &m_analysis;
    const Events &m_events;
    const BlockMap &m_map;
    HostPlaces::Cursor m_cursor;
    const Visit &m_visit;
    std::vector<OpenCall> m_open;
    Nanos m_now = 0;
};

} // namespace

void forEachCharge(const Analysis &analysis, const Visit &visit)
{
    const BlockMap &map = analysis.blockMap();
    if (!map.isOfTrace)
        chargeLayers(analysis, map, visit);
    else if (analysis.metric().ofItems)
        chargeItems(analysis, map, visit);
    else
        HostCharger(analysis, map, visit).run();
}

} // namespace layerscope
