#include "core/readers/paddle/calls.h"

#include "core/readers/common/calltreebuilder.h"

namespace layerscope::paddle {

void addCalls(const Recording &recording, Profile &profile)
{
    const Events &events = profile.timeline.events;
    CallTreeBuilder builder(profile);
    builder.reserveOperatorCalls(recording.hostOrder.size());

    // Only operators take time from their parents. Every other host event passes its time on, as a phase.
    IdVector<EventId, OperatorCallId> calls(events.size());
    for (const EventId event : recording.hostOrder) {
        CallTreeBuilder::NewOperatorCall call{.event = event, .name = {}, .shapes = recording.shapes[event]};
        const EventId parent = recording.parent[event];
        if (parent)
            call.parent = calls[parent];
        if (recording.category[event] == Category::Operator) {
            call.name = events.name[event];
            call.node = builder.placeOperator(event, events.name[event], {});
        } else {
            call.isPhase = true;
            if (parent && events.node[parent])
                call.node = builder.placeOperator(event, events.name[event], events.node[parent]);
        }
        calls[event] = builder.addOperatorCall(call);
        if (recording.category[event] == Category::ProfileStep)
            profile.timeline.steps.push_back(
                {.name = std::string(profile.strings[events.name[event]]), .span = events.span(event), .event = event});
    }

    for (const EventId item : events.ids()) {
        if (!isItem(recording.category[item]))
            continue;
        const EventId owner = recording.ownerOfItem(item);
        const OperatorCallId ownerCall = owner ? calls[owner] : OperatorCallId();
        builder.addItem({.event = item, .launch = recording.parent[item], .owner = ownerCall});
        if (owner && events.node[owner])
            builder.placeItem(item, events.node[owner]);
    }
    builder.finish();
}

} // namespace layerscope::paddle
