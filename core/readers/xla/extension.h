#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/xla/layers.h"

namespace layerscope::xla {

/// `offsets` are as in Recording.
FormatExtensionPtr makeExtension(const Profile &profile, InputFile file, IdVector<EventId, uint32_t> offsets,
                                 Layers layers);

} // namespace layerscope::xla
