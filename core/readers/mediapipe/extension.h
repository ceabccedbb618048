#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/mediapipe/calculators.h"
#include "core/readers/mediapipe/timeline.h"

namespace layerscope::mediapipe {

FormatExtensionPtr makeExtension(const Profile &profile, Calculators calculators, Frames frames);

} // namespace layerscope::mediapipe
