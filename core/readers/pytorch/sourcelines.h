#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/nesting.h"
#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// The outermost operator calls and the kernels of compiled graphs, each charged to a line of the user's code.
struct SourceCharges {
    struct Charge {
        OperatorCallId call;
        /// In `lines`.
        uint32_t line;
        /// It lies in a call that is charged to this line, but has a line of its own.
        bool isTakenOut = false;
    };
    std::vector<SourcePosition> lines;
    std::vector<Charge> charges;
};

/// `parents` is room for nesting the Python frames.
SourceCharges chargeSourceLines(const Recording &recording, const CallTreeBuilder &calls, Parents &parents,
                                const Profile &profile);

/// The line that made this call, or one around it.
std::optional<SourcePosition> lineOfCall(const SourceCharges &charges, OperatorCallId call, const Profile &profile);

Table sourceTable(const Analysis &analysis, const SourceCharges &charges);

} // namespace layerscope::pytorch
