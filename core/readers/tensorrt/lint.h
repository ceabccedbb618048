#pragma once

#include "core/model/profile.h"

namespace layerscope::tensorrt {

void addLintFindings(const Analysis &analysis, Findings &findings);

} // namespace layerscope::tensorrt
