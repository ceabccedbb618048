#pragma once

#include "core/present/charts/heatmap.h"
#include "core/runs/runset.h"

namespace layerscope {

/// What a cell of the rank-by-step heat map can show.
struct RankMeasure {
    /// As `--measure` takes it.
    std::string_view key;
    std::string_view label;
};
/// Those that the job has, the most telling first.
std::vector<RankMeasure> rankMeasuresOf(const RankJob &job);

/// Row n is the job's rank n. Without a key, it shows the first measure. Throws NothingToDraw.
HeatmapData rankHeatmap(const RankJob &job, std::string_view measure);

/// Some ranks of a job on one clock.
struct RankTimeline {
    /// It keeps the job alive.
    RunSetPtr runs;
    const RankJob *job = nullptr;
    /// In the job's ranks, from the top.
    std::vector<size_t> ranks = {};
    /// The collective that is marked.
    std::optional<size_t> collective = {};
};

/// Of more ranks than a screen can show, it keeps the first, the straggler and the one that came last.
RankTimeline rankTimelineOf(const RunSetPtr &runs, size_t runOfJob, std::vector<size_t> ranks,
                            std::optional<size_t> collective);

/// The straggler or the latest rank, and then the lowest, up to a number that fits a screen.
std::vector<size_t> ranksToStartWith(const RankJob &job);
/// How the timeline was aligned and thinned.
std::string captionOf(const RankTimeline &timeline);

} // namespace layerscope
