#include "core/runs/runset.h"

#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/parallel.h"

#include <atomic>

namespace layerscope {

namespace {

/// Collectives make all ranks finish together, so the straggler is the one that waits least: its own work is longest.
std::optional<size_t> findStraggler(const std::vector<RunDigest> &digests)
{
    std::optional<size_t> slowest;
    std::vector<int64_t> ranks;
    for (size_t i = 0; i < digests.size(); ++i) {
        const std::optional<int64_t> rank = digests[i].rank;
        const Number work = ownWorkOf(digests[i]);
        if (!rank || !work)
            continue;
        ranks.push_back(*rank);
        if (!slowest || work > ownWorkOf(digests[*slowest]))
            slowest = i;
    }
    std::ranges::sort(ranks);
    const bool isOneJob = ranks.size() > 1 && std::ranges::adjacent_find(ranks) == ranks.end();
    return isOneJob ? slowest : std::nullopt;
}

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

Table tableOf(const std::vector<RunDigest> &digests, std::optional<size_t> straggler)
{
    TableBuilder builder;
    for (size_t i = 0; i < digests.size(); ++i) {
        const RunDigest &digest = digests[i];
        builder.addRow().set(col::name, digest.name).set(col::format, digest.format).set(col::rank, digest.rank);
        builder.set(col::straggler, straggler && digest.rank ? Value(straggler == i) : Value());
        for (const auto &[spec, value] : digest.summary)
            builder.set(spec, value);
    }
    return builder.finish();
}

} // namespace

RunSet::RunSet(const Discovery &discovery, std::optional<StepRange> steps, const Task &task)
    : m_digests(discovery.runs.size())
{
    // Progress is counted in runs: that of several at once would jump back and forth.
    const Task withoutProgress{.stop = task.stop};
    std::atomic<size_t> done = 0;
    const auto digestRun = [&](size_t i) {
        m_digests[i] = digestOf(discovery.runs[i], steps, withoutProgress);
        task.report(static_cast<double>(++done) / static_cast<double>(m_digests.size()));
    };
    parallelFor(m_digests.size(), digestRun, runsAtOnce(discovery));
    m_straggler = findStraggler(m_digests);
    m_table = tableOf(m_digests, m_straggler);
}

Diagnostics RunSet::warnings() const
{
    Diagnostics all;
    for (const RunDigest &digest : m_digests)
        appendAll(all, digest.warnings);
    return all;
}

Number ownWorkOf(const RunDigest &digest)
{
    const Number step = digest.figure(col::stepMedian);
    if (!step)
        return digest.figure(col::compute);
    const Number waiting = quotient(digest.figure(col::commExposed), digest.figure(col::stepCount));
    return *step - waiting.value_or(0);
}

} // namespace layerscope
