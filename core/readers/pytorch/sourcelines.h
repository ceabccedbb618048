#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/nesting.h"
#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// An outermost operator call, charged to the user's code.
struct SourceCharge {
    OperatorCallId call;
    /// The text of a user frame.
    StringId frame;
};

/// What an operator call costs the line or module that made it: device time where there is any, else host time.
Nanos costOf(const Profile &profile, const OperatorCall &call);

/// `parents` is room for nesting the Python frames.
std::vector<SourceCharge> chargeSourceLines(const Recording &recording, const CallTreeBuilder &calls, Parents &parents,
                                            Profile &profile);

Table sourceTable(const Analysis &analysis, const std::vector<SourceCharge> &charges);

} // namespace layerscope::pytorch
