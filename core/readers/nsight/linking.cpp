#include "core/readers/nsight/linking.h"

#include "core/readers/common/calltreebuilder.h"
#include "core/support/containers.h"
#include <ranges>

namespace layerscope::nsight {

namespace {

class Linker
{
public:
    Linker(const Recording &recording, Threads &threads, Profile &profile)
        : m_recording(recording), m_threads(threads), m_profile(profile), m_events(profile.timeline.events),
          m_items(profile.calls.items), m_builder(profile), m_contexts(recording.ranges.size()),
          m_cost(m_items.empty() ? CallTreeBuilder::LayerCost::HostTime : CallTreeBuilder::LayerCost::DeviceTime)
    {}

    Links run(const Task &task)
    {
        findLayerRangesOfItems();
        findLayerCalls();
        addLayers();
        addLayerCalls();
        task.check();
        addOperatorCalls();
        task.check();
        chargeItems();
        m_builder.finish();
        m_links.landmarks.mainThreads = m_recording.mainThreads;
        return std::move(m_links);
    }

private:
    /// What holds inside a range.
    struct Context {
        /// For a layer range: whether work ran in it or in layers below it, other than in a replay.
        bool hasOwnItems = false;
        /// For a layer range: its call, or failing that the nearest above.
        LayerCallId layerCall = {};
        OperatorCallId call = {};
        /// The nearest operator in the same layer.
        OperatorCallId nearestOperator = {};
        /// Where its operators and items stand in the tree.
        NodeId node = {};
    };

    /// A layer range that a launch of its graph runs again.
    struct Replay {
        EventId launch;
        EventId range;
        auto operator<=>(const Replay &) const = default;
    };

    void findLayerRangesOfItems()
    {
        m_rangesOfItems.resize(m_items.size());
        m_isReplayed.resize(m_items.size());
        if (m_threads.layerRanges().empty())
            return;
        for (const auto &[item, creation] : m_recording.creations) {
            m_rangesOfItems[item] = m_items[item].launch ? m_threads.layerAt(creation) : EventId();
            m_isReplayed[item] = bool(m_rangesOfItems[item]);
        }
        for (size_t i = 0; i < m_items.size(); ++i) {
            if (m_items[i].launch && !m_isReplayed[i])
                m_rangesOfItems[i] = m_threads.layerHolding(m_items[i].launch);
        }
    }

    void findLayerCalls()
    {
        for (size_t i = 0; i < m_items.size(); ++i) {
            for (EventId range = m_rangesOfItems[i]; range; range = m_threads.layerAbove(range)) {
                const bool isNew = m_isReplayed[i]
                                       ? m_replays.try_emplace({.launch = m_items[i].launch, .range = range}).second
                                       : !std::exchange(m_contexts[range].hasOwnItems, true);
                if (!isNew)
                    break;
            }
        }
    }

    bool isCall(EventId range) const { return m_contexts[range].hasOwnItems || !m_threads.isCaptured(range); }

    Layer layerOf(const Range &range) const
    {
        Layer layer{.name = std::string(m_profile.strings[range.name]), .device = m_items.empty() ? "" : "GPU"};
        if (range.kind == RangeKind::Module)
            layer.moduleNaming = ModuleNaming::ByAttribute;
        else if (range.kind == RangeKind::Own)
            layer.moduleNaming = ModuleNaming::ByRange;
        else if (range.kind == RangeKind::OnnxNode)
            layer.type = m_profile.strings[range.detail];
        if (!m_items.empty() || range.kind == RangeKind::EngineLayer)
            layer.processor = Processor::Gpu;
        return layer;
    }

    /// One for each name that has a call, by the first start.
    void addLayers()
    {
        // The start of the call, then the place of its range: outer ones first.
        using First = std::tuple<Nanos, Nanos, Nanos, EventId>;
        std::unordered_map<StringId, First> firsts;
        const auto note = [&](EventId range, Nanos start) {
            const First first(start, m_events.start[range], -m_events.duration[range], range);
            First &known = firsts.try_emplace(m_recording.ranges[range].name, first).first->second;
            known = std::min(known, first);
        };
        for (const EventId range : m_threads.layerRanges()) {
            if (isCall(range))
                note(range, m_events.start[range]);
        }
        for (const auto &[replay, call] : m_replays)
            note(replay.range, m_events.start[replay.launch]);
        std::vector<First> inOrder;
        std::ranges::copy(std::views::values(firsts), std::back_inserter(inOrder));
        std::ranges::sort(inOrder);
        m_layers.resize(m_profile.strings.size());
        for (const First &first : inOrder) {
            const Range &range = m_recording.ranges[std::get<EventId>(first)];
            m_layers[range.name] = m_profile.network.layers.add(layerOf(range));
            if (range.kind == RangeKind::EngineLayer)
                m_links.engineLayers.insert(m_layers[range.name]);
        }
    }

    LayerId layerIdOf(EventId range) const { return m_layers[m_recording.ranges[range].name]; }
    Context contextOf(EventId range) const { return range ? m_contexts[range] : Context(); }

    void addLayerCalls()
    {
        m_builder.reserveLayerCalls(m_threads.layerRanges().size() + m_replays.size());
        IdVector<EventId, NodeId> ownNodes(m_contexts.size());
        for (const EventId range : m_threads.layerRanges()) {
            const EventId above = m_threads.layerAbove(range);
            Context &context = m_contexts[range];
            context.node = contextOf(above).node;
            context.layerCall = contextOf(above).layerCall;
            const LayerId layer = layerIdOf(range);
            if (!layer)
                continue; // It was captured, and never ran.
            ownNodes[range] = m_builder.placeLayer(range, layer, context.node);
            context.node = m_events.node[range];
            if (isCall(range))
                context.layerCall =
                    m_builder.addPlacedLayerCall(range, layer, ownNodes[range], context.layerCall, m_cost);
            if (above && layerIdOf(above) && m_links.engineLayers.contains(layer) &&
                m_links.engineLayers.contains(layerIdOf(above)))
                m_links.holders.insert(layerIdOf(above));
        }
        addReplayedCalls(ownNodes);
    }

    void addReplayedCalls(const IdVector<EventId, NodeId> &ownNodes)
    {
        std::vector<Replay> inOrder;
        std::ranges::copy(std::views::keys(m_replays), std::back_inserter(inOrder));
        std::ranges::sort(inOrder, {}, [this](Replay replay) {
            return std::tuple(replay.launch, m_events.start[replay.range], -m_events.duration[replay.range],
                              replay.range);
        });
        for (const auto [launch, range] : inOrder) {
            const EventId event = m_events.add(m_events.track[launch], m_events.name[range], Role::Replayed,
                                               m_events.start[launch], 0, m_events.node[range]);
            const LayerCallId parent = lookUp(m_replays, Replay{.launch = launch, .range = m_threads.layerAbove(range)})
                                           .value_or(LayerCallId());
            m_replays[{.launch = launch, .range = range}] =
                m_builder.addPlacedLayerCall(event, layerIdOf(range), ownNodes[range], parent, m_cost);
        }
    }

    /// The node that a range stands under, or would if it had one of its own.
    NodeId nodeAround(EventId event)
    {
        const EventId above = m_threads.rangeAbove(event);
        return above ? m_contexts[above].node : contextOf(m_threads.layerHolding(event)).node;
    }

    /// A layer range is among them too, without a name: its time is no self time of the range around it.
    void addOperatorCalls()
    {
        m_builder.reserveOperatorCalls(m_threads.order().size());
        // Calls seldom hold anything, so theirs are found through the stack and not kept in a list.
        std::vector<std::pair<EventId, OperatorCallId>> open;
        for (const EventId event : m_threads.order()) {
            while (!open.empty() && open.back().first != m_threads.parentOf(event))
                open.pop_back();
            const OperatorCallId parent = open.empty() ? OperatorCallId() : open.back().second;
            if (!parent && m_recording.mainThreads.contains(m_events.track[event]))
                addEvaluation(event);
            if (m_recording.isRange(event))
                open.emplace_back(event, addRangeCall(event, parent));
            else
                open.emplace_back(
                    event, m_builder.addOperatorCall({.event = event, .name = m_events.name[event], .parent = parent}));
        }
    }

    void addEvaluation(EventId outermost)
    {
        const EventId range = m_threads.layerHolding(outermost);
        m_links.landmarks.calls.push_back(
            {.event = outermost, .kind = Landmark::Kind::Evaluation, .layer = range ? layerIdOf(range) : LayerId()});
    }

    OperatorCallId addRangeCall(EventId event, OperatorCallId parent)
    {
        const Range &range = m_recording.ranges[event];
        Context &context = m_contexts[event];
        const OperatorCallId around = contextOf(m_threads.rangeAbove(event)).nearestOperator;
        if (m_events.role[event] == Role::Layer) {
            if (around && layerIdOf(event) && isCall(event))
                m_builder.noteLayerWithin(around, context.layerCall);
            context.call = m_builder.addOperatorCall({.event = event, .name = {}, .parent = parent});
        } else if (range.kind == RangeKind::Operator) {
            const NodeId node = m_builder.placeOperator(event, range.name, nodeAround(event));
            context.node = m_events.node[event];
            context.call = m_builder.addOperatorCall(
                {.event = event, .name = range.name, .shapes = range.detail, .parent = parent, .node = node});
            context.nearestOperator = context.call;
        } else {
            // An annotation has a row in the tables, but no node: it would split the tree by step and by label.
            context.node = nodeAround(event);
            context.call = m_builder.addOperatorCall({.event = event, .name = range.name, .parent = parent});
            context.nearestOperator = around;
        }
        return context.call;
    }

    void chargeItems()
    {
        for (uint32_t i = 0; i < m_items.size(); ++i) {
            ItemCall &item = m_items[i];
            const EventId range = m_rangesOfItems[i];
            const EventId nearest = item.launch ? m_threads.rangeAbove(item.launch) : EventId();
            item.owner = contextOf(nearest).call;
            if (m_isReplayed[i]) {
                item.layer = m_replays.at({.launch = item.launch, .range = range});
                m_links.landmarks.replayed.push_back({.item = i, .layer = layerIdOf(range)});
            } else {
                item.layer = contextOf(range).layerCall;
            }
            m_builder.placeItem(item.event, contextOf(nearest && !m_isReplayed[i] ? nearest : range).node);
        }
    }

    const Recording &m_recording;
    Threads &m_threads;
    Profile &m_profile;
    Events &m_events;
    std::vector<ItemCall> &m_items;
    CallTreeBuilder m_builder;
    /// For each range.
    IdVector<EventId, Context> m_contexts;
    CallTreeBuilder::LayerCost m_cost;
    /// For each item: its layer range, and whether that is the one in which its graph's node was created.
    std::vector<EventId> m_rangesOfItems;
    std::vector<bool> m_isReplayed;
    std::map<Replay, LayerCallId> m_replays;
    /// By name.
    IdVector<StringId, LayerId> m_layers;
    Links m_links;
};

} // namespace

Links link(const Recording &recording, Threads &threads, Profile &profile, const Task &task)
{
    return Linker(recording, threads, profile).run(task);
}

} // namespace layerscope::nsight
