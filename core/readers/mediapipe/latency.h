#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/mediapipe/timeline.h"

// How long each frame takes through the graph, and which calculators it waits for.

namespace layerscope::mediapipe {

inline constexpr TableKind framesKind{
    .id = tables::frames, .title = "Frames", .noun = "frame", .place = 340, .isOrdered = true};
inline constexpr TableKind criticalPathKind{.id = tables::criticalPath,
                                            .title = "Calculators that set the latency",
                                            .noun = "calculator",
                                            .place = 350,
                                            .isOrdered = true,
                                            .isInHtmlReport = true};

/// A frame that went all the way through the graph.
struct WholeFrame {
    int64_t timestamp;
    /// From its first logged time to its last.
    Span span;
    size_t callCount;
    /// From first to last, each call giving the packet that the next waited for longest.
    std::vector<EventId> chain = {};
};

struct FrameTimes {
    /// In order of start.
    std::vector<WholeFrame> whole;
    /// When each frame left the graph, in order; also those that had entered before the log begins.
    std::vector<Nanos> departures;

    Number framesPerSecond() const;
};

Number medianLatencyOf(std::span<const WholeFrame> frames);

/// Leaves out the frames that the graph dropped, or that an end of the log cuts.
FrameTimes timeFrames(const Profile &profile, const Frames &frames);

Table frameTable(const Profile &profile, const FrameTimes &times);
Table criticalPathTable(const Profile &profile, const FrameTimes &times);

} // namespace layerscope::mediapipe
