#include "core/runs/runset.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/parallel.h"

#include <atomic>

namespace layerscope {

namespace {

Table tableOf(const std::vector<RunDigest> &digests, const std::vector<RankJob> &jobs)
{
    TableBuilder builder;
    for (const RunDigest &digest : digests) {
        builder.addRow().set(col::name, digest.name).set(col::format, digest.format).set(col::rank, digest.rank);
        builder.set(col::straggler, {});
        for (const auto &[spec, value] : digest.summary)
            builder.set(spec, value);
    }
    std::vector<Value> stragglers(digests.size());
    std::vector<Value> late(digests.size());
    std::vector<Value> waited(digests.size());
    for (const RankJob &job : jobs) {
        for (size_t i = 0; i < job.ranks.size(); ++i) {
            const RankJob::Rank &rank = job.ranks[i];
            if (job.ranks.size() > 1)
                stragglers[rank.run] = job.straggler == i;
            late[rank.run] = rank.late;
            waited[rank.run] = rank.waited;
        }
    }
    Table table = builder.finish();
    table.add(col::straggler, std::move(stragglers));
    table.add(col::late, std::move(late));
    table.add(col::waited, std::move(waited));
    return table;
}

} // namespace

size_t runsAtOnce(const Discovery &discovery)
{
    constexpr uint64_t budget = 1024 * limits::mebibyte;
    constexpr uint64_t usualCompression = 15;
    uint64_t largest = 1;
    for (const RunSource &run : discovery.runs) {
        const InputFile &file = run.files.front().file;
        const bool isPacked = withoutCompressionSuffix(file.path()) != file.path();
        largest = std::max(largest, file.storedSize() * (isPacked ? usualCompression : 1));
    }
    return std::clamp<size_t>(budget / largest, 1, coreCount());
}

RunSet::RunSet(const Discovery &discovery, std::optional<StepRange> steps, const Task &task, OutlineDetail detail)
    : m_digests(discovery.runs.size())
{
    // Progress is counted in runs: that of several at once would jump back and forth.
    const Task withoutProgress{.stop = task.stop};
    std::atomic<size_t> done = 0;
    const auto digestRun = [&](size_t i) {
        m_digests[i] = digestOf(discovery.runs[i], steps, withoutProgress, detail);
        task.report(static_cast<double>(++done) / static_cast<double>(m_digests.size()));
    };
    parallelFor(m_digests.size(), digestRun, runsAtOnce(discovery));
    m_jobs = jobsOf(m_digests, task);
    m_table = tableOf(m_digests, m_jobs);
}

Diagnostics RunSet::warnings() const
{
    Diagnostics all;
    for (const RunDigest &digest : m_digests)
        appendAll(all, digest.warnings);
    return all;
}

const RankJob &RunSet::jobOf(size_t run) const
{
    const auto job = std::ranges::find_if(
        m_jobs, [run](const RankJob &any) { return std::ranges::count(any.ranks, run, &RankJob::Rank::run) > 0; });
    LAYERSCOPE_ASSERT(job != m_jobs.end());
    return *job;
}

} // namespace layerscope
