#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// What is checked of every run, whatever its format: it warns of recorded time that reaches no table, of device items
/// that overrun their stream, and of sums too large to hold. It changes no figure.
void warnOfDoubtfulTimes(Profile &profile);

} // namespace layerscope
