#pragma once

#include "core/readers/nsight/linking.h"

namespace layerscope::nsight {

/// Warns of what the recording hides or distorts, and says which switch would mend it.
void addAdvice(const Recording &recording, const Links &links, const Engine &engine,
               const std::optional<InputFile> &layerFile, Profile &profile);

} // namespace layerscope::nsight
