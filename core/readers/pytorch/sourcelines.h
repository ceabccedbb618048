#pragma once

#include "core/analysis/analysis.h"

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

/// The two maps are those of the Recording. It takes a pass over the calls.
SourceCharges chargeSourceLines(const Profile &profile, const std::unordered_map<EventId, StringId> &callStacks,
                                const std::map<TrackId, TrackId> &threadsOfFrames);

/// The line that made this call, or one around it.
std::optional<SourcePosition> lineOfCall(const SourceCharges &charges, OperatorCallId call, const Profile &profile);

Table sourceTable(const Analysis &analysis, const SourceCharges &charges);

} // namespace layerscope::pytorch
