#pragma once

#include "core/model/table.h"
#include "core/readers/tensorrt/engine.h"

namespace layerscope::tensorrt {

/// Sets the layer's bytes, MACs and convolution figures in the sheet's last row.
void addMeasures(const EngineLayer &layer, Sheet &sheet);

} // namespace layerscope::tensorrt
