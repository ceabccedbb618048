#pragma once

#include "core/readers/xla/recording.h"

namespace layerscope::xla {

/// Adds the layers' calls and the device items, and measures the run.
void addCalls(const Recording &recording, const IdVector<SiteId, LayerId> &layers, Profile &profile);

} // namespace layerscope::xla
