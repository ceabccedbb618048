#pragma once

#include "core/analysis/formatextension.h"

namespace layerscope::litert {

struct Figures {
    Table layers;
    Table items;
    Number inferences;
    Number initMicros;
    Number meanMicros;
};

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures);

} // namespace layerscope::litert
