#pragma once

#include "core/model/profile.h"

#include <rapidcheck.h>

namespace layerscope::test {

/// For RapidCheck properties: up to 600 slices on one track, which overlap in every way.
inline void addRandomSlices(Profile &profile)
{
    profile.timeline.axes.add({.title = "Test"});
    const TrackId track = profile.timeline.tracks.add({.name = "Track"});
    for (int count = *rc::gen::inRange(1, 600); count > 0; --count) {
        const Nanos start = *rc::gen::resize(100, rc::gen::inRange<Nanos>(0, 5000));
        profile.timeline.events.add(track, {}, Role::Operator, start, *rc::gen::inRange<Nanos>(0, 60));
    }
}

} // namespace layerscope::test
