#pragma once

#include "core/readers/common/engine/layerfile.h"
#include "core/table/table.h"

namespace layerscope::tensorrt {

inline constexpr ColumnSpec groups{"groups", "Groups", Unit::Count};
inline constexpr ColumnSpec gemmM{"gemm_m", "GEMM M", Unit::Count};

/// Sets the layer's bytes, MACs and convolution figures in the builder's last row.
void addMeasures(const EngineLayer &layer, TableBuilder &builder);

/// Adds work and traffic per time to the `layers` table.
void addRates(Table &layers);

} // namespace layerscope::tensorrt
