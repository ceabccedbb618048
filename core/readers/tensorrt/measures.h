#pragma once

#include "core/model/profile.h"
#include "core/model/table.h"
#include "core/readers/tensorrt/engine.h"

namespace layerscope::tensorrt {

/// Sets the layer's bytes, MACs and convolution figures in the sheet's last row.
void addMeasures(const EngineLayer &layer, Sheet &sheet);

/// Adds work and traffic per time to the `layers` table.
void addRates(const Analysis &analysis, Table &layers);

} // namespace layerscope::tensorrt
