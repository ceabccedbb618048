#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// Checks a finished profile against all that analysis and the views take for granted, and says which rules it breaks.
/// Any answer but an empty one is a reader's fault. Tests and the fuzzer call this after every read; the program does
/// not, since it walks every event.
Names validate(const Profile &profile);

} // namespace layerscope
