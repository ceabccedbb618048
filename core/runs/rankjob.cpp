#include "core/runs/rankjob.h"

#include "core/support/containers.h"
#include "core/table/columns.h"

#include <set>

namespace layerscope {

namespace {

void sumWaiting(RankJob &job)
{
    std::vector<Tally> late(job.ranks.size());
    std::vector<Tally> waited(job.ranks.size());
    for (const Collective &collective : job.matched.collectives) {
        if (!collective.isBlockingMatch)
            continue;
        ++job.blockingMatches;
        const Nanos lastStart = collective.last().span.start;
        const std::vector<Nanos> lateness = collective.lateness();
        for (size_t i = 0; i < lateness.size(); ++i) {
            const Collective::Member &member = collective.members[i];
            late[member.rank].add(lateness[i]);
            waited[member.rank].add(lastStart - member.span.start);
        }
    }
    for (size_t rank = 0; rank < job.ranks.size(); ++rank) {
        // Ranks begin to record at different moments, and one hiccup is no pattern.
        if (late[rank].count > 0)
            job.ranks[rank].late = toMicros(late[rank].sum - late[rank].greatest);
        job.ranks[rank].waited = waited[rank].total();
    }
}

Number slownessOf(const RankJob &job, size_t rank)
{
    return job.isJudgedByLateness() ? job.ranks[rank].late : ownWorkOf(*job.ranks[rank].digest);
}

std::vector<size_t> slowestFirst(const RankJob &job)
{
    std::vector<size_t> order(job.ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<Number> slowness(order.size());
    std::ranges::transform(order, slowness.begin(), [&](size_t rank) { return slownessOf(job, rank); });
    std::ranges::stable_sort(order, std::greater(), [&](size_t rank) { return slowness[rank]; });
    return order;
}

std::optional<size_t> findStraggler(const RankJob &job)
{
    if (job.ranks.size() < 2)
        return std::nullopt;
    const std::vector<size_t> order = slowestFirst(job);
    const Number worst = slownessOf(job, order[0]);
    const Number next = slownessOf(job, order[1]);
    if (!next || worst <= 0.0)
        return std::nullopt;
    const Number duration = job.ranks[order[0]].digest->figure(col::duration);
    const bool standsOut = job.isJudgedByLateness() ? worst >= scaled(duration, 0.1) && worst >= scaled(next, 2)
                                                    : worst >= scaled(next, 1.1);
    if (!standsOut)
        return std::nullopt;
    return order[0];
}

RankJob jobOf(const std::vector<RunDigest> &digests, std::vector<size_t> runs, const Task &task)
{
    std::ranges::sort(runs, {}, [&](size_t run) { return digests[run].rank; });
    RankJob job;
    std::vector<const RunDigest *> ranks;
    for (const size_t run : runs) {
        job.ranks.push_back({.digest = &digests[run], .run = run});
        ranks.push_back(&digests[run]);
    }
    job.matched = matchCollectives(ranks, task);
    sumWaiting(job);
    job.straggler = findStraggler(job);
    return job;
}

} // namespace

size_t RankJob::typicalRankBeside(size_t other) const
{
    std::vector<size_t> order = slowestFirst(*this);
    std::erase(order, other);
    return order.at(order.size() / 2);
}

std::optional<int64_t> RankJob::worldSize() const
{
    std::optional<int64_t> size;
    for (const Rank &rank : ranks)
        size = std::max(size, rank.digest->record.worldSize);
    return size;
}

std::vector<RankJob> jobsOf(const std::vector<RunDigest> &digests, const Task &task)
{
    struct Folder {
        std::vector<size_t> runs;
        std::set<int64_t> ranks;
    };
    std::map<std::string, Folder> folders;
    for (size_t run = 0; run < digests.size(); ++run) {
        if (const std::optional<int64_t> rank = digests[run].rank) {
            folders[digests[run].folder].runs.push_back(run);
            folders[digests[run].folder].ranks.insert(*rank);
        }
    }
    std::vector<RankJob> jobs;
    for (size_t run = 0; run < digests.size(); ++run) {
        const Folder &folder = folders[digests[run].folder];
        if (!digests[run].rank || folder.ranks.size() < folder.runs.size())
            jobs.push_back(jobOf(digests, {run}, task));
        else if (run == folder.runs.front())
            jobs.push_back(jobOf(digests, folder.runs, task));
    }
    return jobs;
}

Number ownWorkOf(const RunDigest &digest)
{
    Numbers work;
    for (const RankOutline::StepFigures &step : digest.outline.steps) {
        if (step.wall)
            work.push_back(*step.wall - step.exposed.value_or(0));
    }
    return work.empty() ? digest.figure(col::compute) : median(std::move(work));
}

} // namespace layerscope
