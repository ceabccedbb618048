#include "core/present/charts/rankcharts.h"

#include "core/present/ranktext.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

constexpr RankMeasure lateness{.key = "late_us", .label = "Time late"};
constexpr RankMeasure waiting{.key = "wait_us", .label = "Time waiting"};
constexpr RankMeasure ownWork{.key = "own_work_us", .label = "Own work"};
constexpr RankMeasure stepTime{.key = "wall_us", .label = "Step time"};

/// For each rank, by the step's number. A job that marks no steps has one column, of no number.
using Cells = std::vector<std::map<std::optional<int64_t>, Number>>;

std::optional<int64_t> stepNumberOf(const RankJob &job, const Collective::Member &member)
{
    const auto &steps = job.ranks[member.rank].digest->outline.steps;
    const std::optional<size_t> index = job.partOf(member).step;
    const auto step = std::ranges::lower_bound(steps, index.value_or(SIZE_MAX), {}, &RankOutline::StepFigures::index);
    if (step == steps.end() || step->index != index)
        return std::nullopt;
    return step->number;
}

Cells cellsOfCollectives(const RankJob &job, bool isOfLateness)
{
    Cells cells(job.ranks.size());
    for (const Collective &collective : job.matched.collectives) {
        if (!collective.isBlockingMatch)
            continue;
        const std::vector<Nanos> late = collective.lateness();
        const Nanos lastStart = collective.last().span.start;
        for (size_t i = 0; i < late.size(); ++i) {
            const Collective::Member &member = collective.members[i];
            accumulate(cells[member.rank][stepNumberOf(job, member)],
                       toMicros(isOfLateness ? late[i] : lastStart - member.span.start));
        }
    }
    return cells;
}

Cells cellsOfSteps(const RankJob &job, bool leavesOutCommunication)
{
    Cells cells(job.ranks.size());
    for (size_t rank = 0; rank < cells.size(); ++rank) {
        for (const RankOutline::StepFigures &step : job.ranks[rank].digest->outline.steps) {
            if (step.wall)
                cells[rank][step.number] = *step.wall - (leavesOutCommunication ? step.exposed.value_or(0) : 0);
        }
    }
    return cells;
}

std::string_view meaningOf(const RankMeasure &measure)
{
    if (measure.key == lateness.key)
        return "Unlike the Late column, this includes each rank's worst time. It is how long after the median of the "
               "others a rank began the blocking collectives of a step.";
    if (measure.key == waiting.key)
        return "How long each rank waited for the last in the blocking collectives of a step.";
    if (measure.key == ownWork.key)
        return "A step's wall time, less the time in which the device only communicated.";
    return "A step's wall time. Collectives make it much the same on all ranks.";
}

} // namespace

std::vector<RankMeasure> rankMeasuresOf(const RankJob &job)
{
    std::vector<RankMeasure> measures;
    const auto hasSteps = [](const RankJob::Rank &rank) { return !rank.digest->outline.steps.empty(); };
    const auto hasExposed = [&](const RankJob::Rank &rank) {
        return hasSteps(rank) && rank.digest->outline.steps.front().exposed;
    };
    if (std::ranges::any_of(job.ranks, hasExposed))
        measures.push_back(ownWork);
    if (job.blockingMatches > 0)
        measures.insert(job.isJudgedByLateness() ? measures.begin() : measures.end(), {lateness, waiting});
    if (std::ranges::any_of(job.ranks, hasSteps))
        measures.push_back(stepTime);
    return measures;
}

HeatmapData rankHeatmap(const RankJob &job, std::string_view key)
{
    const std::vector<RankMeasure> measures = rankMeasuresOf(job);
    if (job.ranks.size() < 2)
        throw NothingToDraw(verdictOn(job).evidence);
    if (measures.empty())
        throw NothingToDraw("The ranks mark no steps, and none of their collectives match.");
    const auto measure = key.empty() ? measures.begin() : std::ranges::find(measures, key, &RankMeasure::key);
    if (measure == measures.end()) {
        Names keys(measures.size());
        std::ranges::transform(measures, keys.begin(), &RankMeasure::key);
        throw NothingToDraw(fmt::format("The ranks have no “{}”. They have: {}", key, join(keys, ", ")));
    }
    const bool isOfCollectives = measure->key == lateness.key || measure->key == waiting.key;
    const Cells cells = isOfCollectives ? cellsOfCollectives(job, measure->key == lateness.key)
                                        : cellsOfSteps(job, measure->key == ownWork.key);
    std::vector<std::optional<int64_t>> steps;
    for (const auto &ofRank : cells) {
        for (const auto &[step, value] : ofRank)
            steps.push_back(step);
        sortUnique(steps);
    }
    HeatmapData data{.title = fmt::format("{} by rank and step", measure->label),
                     .subtitle = joinNonEmpty({std::string(meaningOf(*measure)), missingRanksNote(job)}, " "),
                     .unit = Unit::Micros,
                     .remarkHeading = "All steps"};
    for (const std::optional<int64_t> &step : steps)
        data.columns.push_back(step ? fmt::format("Step {}", *step) : "In no step");
    for (size_t rank = 0; rank < cells.size(); ++rank) {
        HeatmapData::Row row{.label = labelOfRank(job, rank),
                             .subjects = {},
                             .values = {},
                             .remark = {},
                             .standsOut = job.straggler == rank};
        Number total;
        for (const std::optional<int64_t> &step : steps) {
            row.values.push_back(lookUp(cells[rank], step).value_or(Number()));
            accumulate(total, row.values.back());
        }
        row.remark = formatQuantity(total, Unit::Micros);
        data.rows.push_back(std::move(row));
    }
    return data;
}

std::vector<size_t> ranksToStartWith(const RankJob &job)
{
    constexpr size_t mostRanks = 8;
    const auto latest = std::ranges::max_element(job.ranks, {}, &RankJob::Rank::late);
    std::vector<size_t> ranks = {job.straggler.value_or(latest - job.ranks.begin())};
    for (size_t rank = 0; rank < job.ranks.size() && ranks.size() < mostRanks; ++rank)
        appendUnique(ranks, rank);
    std::ranges::sort(ranks);
    return ranks;
}

RankTimeline rankTimelineOf(const RunSetPtr &runs, size_t runOfJob, std::vector<size_t> ranks,
                            std::optional<size_t> collective)
{
    constexpr size_t mostRanks = 32;
    const RankJob &job = runs->jobOf(runOfJob);
    if (std::ranges::all_of(job.ranks, [](const RankJob::Rank &rank) {
            return rank.digest->outline.calls.empty() && rank.digest->record.parts.empty() &&
                   rank.digest->outline.computation.empty();
        }))
        throw NothingToDraw("These are no ranks of a distributed job. Only PyTorch traces record theirs.");
    if (ranks.empty())
        ranks = ranksToStartWith(job);
    std::ranges::stable_partition(ranks, [&](size_t rank) {
        return job.straggler == rank || (collective && job.matched.collectives[*collective].last().rank == rank);
    });
    ranks.resize(std::min(ranks.size(), mostRanks));
    std::ranges::sort(ranks);
    return {.runs = runs, .job = &job, .ranks = std::move(ranks), .collective = collective};
}

std::string captionOf(const RankTimeline &timeline)
{
    const RankJob &job = *timeline.job;
    Names sentences;
    if (timeline.collective)
        sentences.push_back(describeCollective(job, *timeline.collective));
    if (timeline.ranks.size() < job.ranks.size())
        sentences.push_back(fmt::format("{} of {}.", timeline.ranks.size(), counted(job.ranks.size(), "rank")));
    if (job.matched.greatestOffset > 0)
        sentences.emplace_back("Clocks are aligned by an estimate, from the ends of the collectives.");
    if (std::ranges::any_of(timeline.ranks, [&](size_t rank) { return !job.matched.isAligned[rank]; }))
        sentences.emplace_back("Some ranks share no host or collective with the first, and stand on their own clocks.");
    if (std::ranges::any_of(timeline.ranks, [&](size_t rank) { return job.ranks[rank].digest->outline.isThinned; }))
        sentences.push_back(
            fmt::format("Only the {} longest host calls and pauses of a rank are told apart: open it for all.",
                        withThousands(RankOutline::mostSlices)));
    return join(sentences, " ");
}

} // namespace layerscope
