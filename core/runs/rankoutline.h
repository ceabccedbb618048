#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// What a rank did when, coarsely enough that the outlines of a thousand ranks fit in memory.
struct RankOutline {
    /// Of host calls, and of stretches of computation.
    static constexpr size_t mostSlices = 1000;

    struct StepFigures {
        /// Its place among the run's steps, and what it calls itself.
        size_t index;
        int64_t number;
        Span span;
        Number wall;
        /// The time in which the device communicated and computed nothing.
        Number exposed;
    };
    struct Call {
        Span span;
        /// In `names`.
        uint32_t name;
    };

    std::vector<StepFigures> steps;
    /// The longest of the outermost host calls, in order of start.
    std::vector<Call> calls;
    Names names;
    /// Where calls were left out: when any of them ran, so that the host does not seem idle there.
    Spans hostActivity;
    /// When any device computed.
    Spans computation;
    /// Calls were left out, or the shortest pauses closed.
    bool isThinned = false;
};

/// Tables need only the steps. The rest is for drawing, and takes a pass over the calls.
enum class OutlineDetail : uint8_t { Steps, All };
RankOutline outlineOf(const Analysis &analysis, OutlineDetail detail = OutlineDetail::All);

} // namespace layerscope
