#pragma once

#include "core/analysis/formatextension.h"

namespace layerscope::tensorflow {

/// `opTimes` has, for the event of each execution, the part of it in microseconds that the op itself took.
FormatExtensionPtr makeExtension(const Profile &profile, Table layerBytes, IdVector<EventId, Number> opTimes);

} // namespace layerscope::tensorflow
