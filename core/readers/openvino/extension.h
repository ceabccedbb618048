#pragma once

#include "core/analysis/formatextension.h"

namespace layerscope::openvino {

struct Figures {
    Table layers;
    std::optional<int64_t> iterations;
    Number medianMicros;
    Number throughput;
};

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures);

} // namespace layerscope::openvino
