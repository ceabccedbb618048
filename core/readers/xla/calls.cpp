#include "core/readers/xla/calls.h"

#include "core/readers/common/calltreebuilder.h"

#include <span>

namespace layerscope::xla {

namespace {

using HloEvents = std::span<const Recording::HloEvent>;
using LayerCost = CallTreeBuilder::LayerCost;

/// The length of the shortest sequence of names that, repeated, gives them all.
size_t periodOf(HloEvents stretch, const Events &events)
{
    const auto nameAt = [&](size_t i) { return events.name[stretch[i].event]; };
    // For each start of the stretch: how long the longest end of it is that is also its beginning.
    std::vector<size_t> borders(stretch.size());
    for (size_t i = 1; i < stretch.size(); ++i) {
        size_t border = borders[i - 1];
        while (border > 0 && nameAt(i) != nameAt(border))
            border = borders[border - 1];
        borders[i] = nameAt(i) == nameAt(border) ? border + 1 : 0;
    }
    const size_t period = stretch.size() - borders.back();
    return stretch.size() % period == 0 ? period : stretch.size();
}

class CallAdder
{
public:
    CallAdder(const Recording &recording, const IdVector<SiteId, LayerId> &layers, Profile &profile)
        : m_recording(recording), m_layers(layers), m_profile(profile), m_events(profile.timeline.events),
          m_builder(profile)
    {
        for (const Layer &layer : profile.network.layers) {
            m_names.push_back(profile.strings.intern(layer.name));
            m_types.push_back(profile.strings.intern(layer.type));
        }
    }

    /// On a CPU or a TPU, each event is a call.
    void addEvents()
    {
        std::vector<Recording::HloEvent> calls = m_recording.hloEvents;
        std::erase_if(calls, [this](Recording::HloEvent call) { return !m_layers[call.site]; });
        std::ranges::stable_sort(calls, {}, [this](Recording::HloEvent call) { return m_events.start[call.event]; });
        m_builder.reserveLayerCalls(calls.size());
        m_builder.reserveOperatorCalls(calls.size());
        for (const auto &[event, site] : calls) {
            m_events.role[event] = Role::Layer;
            // Python's frames would push the work out of sight.
            m_profile.timeline.tracks[m_events.track[event]].order = -1;
            m_events.name[event] = m_names[m_layers[site]];
            addCall(event, m_layers[site], LayerCost::HostTime);
            measure(event);
        }
    }

    /// On a GPU, a call is the items that one run of an instruction launched.
    void addItems()
    {
        IdVector<EventId, EventId> launches(m_events.size());
        for (const auto &[event, launch] : m_recording.items)
            launches[event] = launch;
        IdVector<EventId, LayerCallId> callsOfItems(m_events.size());
        std::vector<Recording::HloEvent> inOrder = m_recording.hloEvents;
        std::ranges::stable_sort(inOrder, {}, [this](Recording::HloEvent item) {
            return std::pair(m_events.track[item.event], m_events.start[item.event]);
        });
        for (const HloEvents items : callsAmong(inOrder)) {
            const EventId first = items.front().event;
            const EventId moment = launches[first] ? launches[first] : first;
            const LayerId layer = m_layers[items.front().site];
            const EventId event =
                m_events.add(m_events.track[moment], m_names[layer], Role::Replayed, m_events.start[moment], 0);
            const LayerCallId call = addCall(event, layer, LayerCost::DeviceTime);
            for (const Recording::HloEvent &item : items)
                callsOfItems[item.event] = call;
        }
        for (const auto &[event, launch] : m_recording.items) {
            const LayerCallId call = callsOfItems[event];
            // Each layer call is an operator call too, in the same order.
            const OperatorCallId owner = call ? OperatorCallId(call.index()) : OperatorCallId();
            m_builder.addItem({.event = event, .launch = launch, .owner = owner, .layer = call});
            m_builder.placeItem(event, owner ? m_builder[owner].node : NodeId());
            measure(event);
        }
    }

    void finish()
    {
        m_builder.finish();
        m_profile.info.eventCount = m_count;
        m_profile.info.duration = lengthOf(m_extent);
    }

private:
    /// `items` are in order of stream and start. The calls are in order of start.
    std::vector<HloEvents> callsAmong(HloEvents items) const
    {
        std::vector<HloEvents> calls;
        while (!items.empty()) {
            const auto isOfAnother = [&, first = items.front()](Recording::HloEvent item) {
                return m_layers[item.site] != m_layers[first.site] ||
                       m_events.track[item.event] != m_events.track[first.event];
            };
            const HloEvents stretch(items.begin(), std::ranges::find_if(items, isOfAnother));
            const size_t period = stretch.size() == 1 ? 1 : periodOf(stretch, m_events);
            for (size_t start = 0; start < stretch.size(); start += period)
                calls.push_back(stretch.subspan(start, period));
            items = items.subspan(stretch.size());
        }
        std::ranges::stable_sort(calls, {}, [this](HloEvents call) { return m_events.start[call.front().event]; });
        return calls;
    }

    LayerCallId addCall(EventId event, LayerId layer, LayerCost cost)
    {
        const LayerCallId call = m_builder.addLayerCall(event, layer, {}, cost);
        m_builder.addOperatorOfLayer(call, m_types[layer]);
        return call;
    }

    void measure(EventId event)
    {
        ++m_count;
        extend(m_extent, m_events.span(event));
    }

    const Recording &m_recording;
    const IdVector<SiteId, LayerId> &m_layers;
    Profile &m_profile;
    Events &m_events;
    CallTreeBuilder m_builder;
    IdVector<LayerId, StringId> m_names;
    IdVector<LayerId, StringId> m_types;
    size_t m_count = 0;
    std::optional<Span> m_extent;
};

} // namespace

void addCalls(const Recording &recording, const IdVector<SiteId, LayerId> &layers, Profile &profile)
{
    CallAdder adder(recording, layers, profile);
    if (recording.device == Device::Gpu)
        adder.addItems();
    else
        adder.addEvents();
    adder.finish();
    profile.costModel.callsRunOnDevice = recording.device == Device::Tpu;
    profile.costModel.callsOutlastSteps = true;
}

} // namespace layerscope::xla
