#include "core/present/ranktext.h"

#include "core/io/folderscan.h"
#include "core/support/containers.h"
#include "core/support/unicode.h"
#include "core/table/columns.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

std::string timeText(Number micros)
{
    return formatQuantity(micros, Unit::Micros);
}

/// The slowest rank by the figure, and the greatest figure of the others.
template <class Figure>
std::pair<size_t, Number> slowestBy(const RankJob &job, Figure figureOf)
{
    const auto slowest = std::ranges::max_element(job.ranks, {}, figureOf);
    Number next;
    for (const RankJob::Rank &rank : job.ranks) {
        if (&rank != &*slowest)
            next = std::max(next, figureOf(rank));
    }
    return {slowest - job.ranks.begin(), next};
}

std::string evidenceOfLateness(const RankJob &job)
{
    const auto [slowest, next] = slowestBy(job, [](const RankJob::Rank &rank) { return rank.late; });
    const RankJob::Rank &rank = job.ranks[slowest];
    const std::string matches = counted(job.blockingMatches, "blocking collective");
    if (rank.late == 0.0)
        return fmt::format("No rank came late to more than one of {}.", matches);
    const std::string share = formatQuantity(percentOf(rank.late, rank.digest->figure(col::duration)), Unit::Percent);
    if (job.straggler)
        return fmt::format("Over {} it came {} late, {} of its recording, not counting its worst time. No other rank "
                           "is more than {} late.",
                           matches, timeText(rank.late), share, timeText(next));
    return fmt::format("{} is the latest, by {} over {} ({} of its recording), and the next by {}. A straggler needs "
                       "10%, and twice any other's.",
                       labelOfRank(job, slowest), timeText(rank.late), matches, share, timeText(next));
}

std::string evidenceOfWork(const RankJob &job)
{
    const auto [slowest, next] = slowestBy(job, [](const RankJob::Rank &rank) { return ownWorkOf(*rank.digest); });
    if (!next)
        return "The traces have too few matching collectives, and no steps or kernels to judge by.";
    const std::string work = timeText(ownWorkOf(*job.ranks[slowest].digest));
    if (job.straggler)
        return fmt::format("It works longest, {} against at most {}, apart from waiting for other ranks. Too few "
                           "collectives match to tell who comes late.",
                           work, timeText(next));
    return fmt::format("No rank works 10% longer than all the others: the longest {}, the next {}. Too few collectives "
                       "match to tell who comes late.",
                       work, timeText(next));
}

} // namespace

std::string labelOfRank(const RankJob &job, size_t rank)
{
    const RunDigest &digest = *job.ranks[rank].digest;
    return digest.rank ? fmt::format("Rank {}", *digest.rank) : digest.name;
}

std::string labelOfJob(const RankJob &job)
{
    return validUtf8(folderName(job.ranks.front().digest->folder));
}

JobVerdict verdictOn(const RankJob &job)
{
    if (job.ranks.size() < 2)
        return {.title = "Only one rank",
                .evidence = "Open a folder that holds one trace of each rank, to tell waiting from transfer."};
    return {.title = job.straggler ? labelOfRank(job, *job.straggler) + " is the straggler"
                                   : "No straggler among " + counted(job.ranks.size(), "rank"),
            .evidence = job.isJudgedByLateness() ? evidenceOfLateness(job) : evidenceOfWork(job)};
}

std::string missingRanksNote(const RankJob &job)
{
    constexpr int64_t largestJob = 1'000'000;
    constexpr size_t longestList = 400;
    const int64_t size = std::min(job.worldSize().value_or(0), largestJob);
    std::set<std::optional<int64_t>> present;
    for (const RankJob::Rank &rank : job.ranks)
        present.insert(rank.digest->rank);
    std::vector<int64_t> missing;
    for (int64_t rank = 0; rank < size; ++rank) {
        if (!present.contains(rank))
            missing.push_back(rank);
    }
    if (missing.empty())
        return {};
    return fmt::format("{} of {} {} missing ({}), so waits are lower bounds, and the straggler may be among them.",
                       missing.size(), counted(static_cast<size_t>(size), "rank"), missing.size() == 1 ? "is" : "are",
                       elideMiddle(rangesText(missing), longestList));
}

std::string traceNoteOf(const RankJob &job, std::optional<size_t> rank)
{
    if (!rank || job.ranks[*rank].digest->trace.empty())
        return {};
    const RunDigest &digest = *job.ranks[*rank].digest;
    const std::string &host = digest.record.hostName;
    return fmt::format("The trace of {}{} is {}.", inSentence(labelOfRank(job, *rank)),
                       host.empty() ? "" : ", recorded on " + host + ",", digest.trace);
}

Names notesOnJobs(const RunSet &runs)
{
    const auto isOfSeveral = [](const RankJob &job) { return job.ranks.size() > 1; };
    const bool namesJobs = std::ranges::count_if(runs.jobs(), isOfSeveral) > 1;
    Names notes;
    for (const RankJob &job : runs.jobs()) {
        if (!isOfSeveral(job))
            continue;
        const JobVerdict verdict = verdictOn(job);
        std::string title = verdict.title;
        if (job.straggler) {
            const RunDigest &digest = *job.ranks[*job.straggler].digest;
            title = fmt::format("The straggler is rank {} ({})", *digest.rank, digest.name);
        }
        notes.push_back(joinNonEmpty(
            {namesJobs ? labelOfJob(job) + ":" : "", title + ".", verdict.evidence, missingRanksNote(job)}, " "));
    }
    return notes;
}

Names notesOnCollectives(const RankJob &job)
{
    const std::vector<Collective> &collectives = job.matched.collectives;
    if (collectives.empty())
        return {"No collectives were recorded here. They are the NCCL or RCCL kernels, or the Gloo calls, of a PyTorch "
                "trace."};
    Names notes;
    const auto singles =
        std::ranges::count_if(collectives, [](const Collective &any) { return any.members.size() == 1; });
    if (singles > 0)
        notes.push_back(
            fmt::format("{} of {} matched no other rank. Such a part includes its waiting, so its bandwidths "
                        "are lower bounds.",
                        singles, counted(collectives.size(), "row")));
    if (job.matched.greatestOffset > 0)
        notes.push_back(
            fmt::format("The ranks' clocks were aligned by the ends of their collectives: an estimate, of up to {}.",
                        timeText(toMicros(job.matched.greatestOffset))));
    return notes;
}

std::string describeCollective(const RankJob &job, size_t index)
{
    const Collective &collective = job.matched.collectives[index];
    const Collective::Member &last = collective.last();
    const CollectivePart &part = job.partOf(last);
    std::string text(nameOf(part.kind));
    if (part.bytes)
        text += " of " + formatQuantity(part.bytes, Unit::Bytes);
    if (part.profilerStep)
        text += fmt::format(" in step {}", *part.profilerStep);
    const std::string rank = inSentence(labelOfRank(job, last.rank));
    const std::string length = timeText(toMicros(last.span.length()));
    if (collective.members.size() == 1)
        return fmt::format("{}: seen only on {}, where it took {} with any waiting.", text, rank, length);
    if (!collective.isBlockingMatch)
        return fmt::format("{}: ranks need not wait for each other. It took {} on {}, which began last.", text, length,
                           rank);
    return fmt::format("{}: {} came last, {} after the first. The transfer took {}.", text, rank,
                       timeText(toMicros(last.span.start - collective.firstStart())), length);
}

Table shownRanks(const RankJob &job)
{
    constexpr ColumnSpec ownWork{"own_work_us", "Own work", Unit::Micros};
    TableBuilder builder;
    for (size_t i = 0; i < job.ranks.size(); ++i) {
        const RankJob::Rank &rank = job.ranks[i];
        builder.addRow().set(col::name.labelled("Rank"),
                             labelOfRank(job, i) + (job.straggler == i ? " (straggler)" : ""));
        builder.set(col::late, rank.late).set(col::waited.unsummed(), rank.waited);
        builder.set(job.isJudgedByLateness() ? ownWork : ownWork.main(), ownWorkOf(*rank.digest));
        builder.set(col::stepMedian.labelled("Median step").onRequest(), rank.digest->figure(col::stepMedian));
        builder.set(col::commExposed.onRequest(), rank.digest->figure(col::commExposed));
        builder.set(col::file.labelled("Run").onRequest(), rank.digest->name);
    }
    Table table = builder.finish();
    table.dropEmptyColumns();
    return table;
}

Table shownCollectives(const RankJob &job)
{
    const Table all = collectivesTable(job);
    Table table{.rowCount = all.rowCount};
    for (const std::string_view key :
         {"name", "profiler_step", "last_rank", "wait_us", "transfer_us", "bytes", "bus_bytes_per_us"})
        table.columns.push_back(*all.findByKey(key));
    table.addAll(all);
    for (Column &column : table.columns) {
        if (!column.spec.id.key().ends_with("bytes_per_us"))
            continue;
        column.spec.label = column.spec.id == col::byteRate.id ? "Algorithm bandwidth" : "Bus bandwidth";
        column.brief = [read = column.value](size_t row) {
            const Number rate = scaled(read(row).number(), microsInSecond);
            return rate ? Value(formatQuantity(rate, Unit::Bytes) + "/s") : Value();
        };
    }
    table.dropEmptyColumns();
    return table;
}

} // namespace layerscope
