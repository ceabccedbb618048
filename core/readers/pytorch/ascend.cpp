#include "core/readers/pytorch/ascend.h"

#include "core/readers/common/devices.h"
#include "core/support/containers.h"

namespace layerscope::pytorch {

bool isIdleAscendTask(std::string_view type)
{
    return containsAny(upperCase(type), {"WAIT", "EVENT", "NOTIFY", "PROFIL"});
}

void findAscendItems(const std::vector<EventId> &idleTasks, Timeline &timeline, const StringPool &strings)
{
    IdVector<TrackId, bool> isHardware;
    for (Track &track : timeline.tracks) {
        isHardware.push_back(track.group.starts_with("Ascend Hardware"));
        if (isHardware.back())
            markAsDevice(track, track.group, 0);
        if (isHardware.back() || track.group.starts_with("Overlap Analysis"))
            track.isAccountedFor = true;
    }
    if (!hasElement(isHardware, true))
        return;
    Events &events = timeline.events;
    for (const EventId event : events.ids()) {
        if (events.role[event] == Role::Other && isHardware[events.track[event]] &&
            !std::ranges::binary_search(idleTasks, event))
            events.role[event] = itemRoleOf(strings[events.name[event]]);
    }
}

} // namespace layerscope::pytorch
