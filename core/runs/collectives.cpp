#include "core/runs/collectives.h"

#include "core/support/containers.h"

namespace layerscope {

namespace {

using Ranks = std::vector<const RunDigest *>;
/// How far each rank's clock is ahead of the lowest rank's, in one process group.
using Offsets = std::map<uint32_t, Nanos>;

Nanos lowerMedian(std::vector<Nanos> values)
{
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

bool shareHost(const RunDigest &a, const RunDigest &b)
{
    return !a.record.hostName.empty() && a.record.hostName == b.record.hostName;
}

/// What each rank's clock read at its time 0, counted from the first rank's.
std::vector<Nanos> originsOf(const Ranks &ranks)
{
    const RunDigest &first = *ranks.front();
    std::vector<Nanos> origins;
    for (const RunDigest *rank : ranks)
        origins.push_back(rank->record.baseTime - first.record.baseTime +
                          (rank->clockOrigin.value_or(0) - first.clockOrigin.value_or(0)));
    return origins;
}

/// The k-th part of each rank among those that are alike makes one collective.
std::map<ProcessGroup, std::vector<Collective>> matchByOrder(const Ranks &ranks, const std::vector<Nanos> &origins,
                                                             const Task &task)
{
    using Likeness = std::tuple<const std::vector<Collective> *, std::optional<int64_t>, CollectiveKind, Number>;
    std::map<ProcessGroup, std::vector<Collective>> byGroup;
    std::map<std::pair<Likeness, size_t>, size_t> places;
    for (uint32_t rank = 0; rank < ranks.size(); ++rank) {
        task.check();
        const RankRecord &record = ranks[rank]->record;
        std::map<Likeness, size_t> counts;
        for (uint32_t index = 0; index < record.parts.size(); ++index) {
            const CollectivePart &part = record.parts[index];
            std::vector<Collective> &list = byGroup[record.groups[part.group]];
            size_t place = list.size();
            if (part.kind != CollectiveKind::Other) {
                // In an all-to-all, each rank may send another amount.
                const Likeness likeness = {&list, part.profilerStep, part.kind,
                                           part.kind == CollectiveKind::AllToAll ? Number() : part.bytes};
                const size_t nth = ++counts[likeness];
                place = places.try_emplace({likeness, nth}, place).first->second;
            }
            if (place == list.size())
                list.emplace_back();
            list[place].members.push_back(
                {.rank = rank,
                 .part = index,
                 .span = {.start = part.span.start + origins[rank], .end = part.span.end + origins[rank]}});
            list[place].isBlockingMatch = isBlocking(part.kind) && list[place].members.size() > 1;
        }
    }
    return byGroup;
}

/// Blocking collectives end on all ranks at about the same moment, so their ends tell the clocks apart.
Offsets offsetsOf(const std::vector<Collective> &collectives, const Ranks &ranks)
{
    uint32_t lowest = UINT32_MAX;
    for (const Collective &collective : collectives)
        lowest = std::min(lowest, collective.members.front().rank);
    std::map<uint32_t, std::vector<Nanos>> differences;
    for (const Collective &collective : collectives) {
        const Collective::Member &reference = collective.members.front();
        if (!collective.isBlockingMatch || reference.rank != lowest)
            continue;
        for (const Collective::Member &member : collective.members)
            differences[member.rank].push_back(member.span.end - reference.span.end);
    }
    Offsets offsets;
    for (auto &[rank, list] : differences)
        offsets[rank] = shareHost(*ranks[rank], *ranks[lowest]) ? 0 : lowerMedian(std::move(list));
    return offsets;
}

/// One that ends on some rank before it has begun on another is no match: the trace has lost events.
void addVerified(Collective collective, std::vector<Collective> &verified)
{
    const auto endOf = [](const Collective::Member &member) { return member.span.end; };
    const Nanos firstEnd = endOf(std::ranges::min(collective.members, {}, endOf));
    if (!collective.isBlockingMatch || collective.last().span.start < firstEnd) {
        verified.push_back(std::move(collective));
        return;
    }
    for (const Collective::Member &member : collective.members)
        verified.push_back({.members = {member}});
}

/// One offset for each rank that some chain of groups connects with the first. The largest groups count first.
Offsets offsetsOfJob(std::vector<Offsets> ofGroups)
{
    std::ranges::stable_sort(ofGroups, std::greater(), [](const Offsets &group) { return group.size(); });
    Offsets known = {{0, 0}};
    for (size_t countBefore = 0; countBefore != known.size();) {
        countBefore = known.size();
        for (const Offsets &group : ofGroups) {
            const auto link =
                std::ranges::find_if(group, [&](const auto &entry) { return known.contains(entry.first); });
            if (link == group.end())
                continue;
            for (const auto &[rank, offset] : group)
                known.try_emplace(rank, offset - link->second + known[link->first]);
        }
    }
    return known;
}

} // namespace

Nanos Collective::firstStart() const
{
    return std::ranges::min(members, {}, [](const Member &member) { return member.span.start; }).span.start;
}

const Collective::Member &Collective::last() const
{
    return *std::ranges::max_element(members, {}, [](const Member &member) { return member.span.start; });
}

std::vector<Nanos> Collective::lateness() const
{
    std::vector<Nanos> starts(members.size());
    std::ranges::transform(members, starts.begin(), [](const Member &member) { return member.span.start; });
    std::vector<Nanos> late = starts;
    // Leaving one's own start out moves the median only for those at or before it, and they are not late anyway.
    const auto middle = starts.begin() + (std::ssize(starts) - 2) / 2;
    std::ranges::nth_element(starts, middle);
    for (Nanos &start : late)
        start = std::max<Nanos>(0, start - *middle);
    return late;
}

MatchedCollectives matchCollectives(const Ranks &ranks, const Task &task)
{
    MatchedCollectives result;
    result.shifts = originsOf(ranks);
    std::vector<Offsets> ofGroups;
    for (auto &[group, collectives] : matchByOrder(ranks, result.shifts, task)) {
        task.check();
        const Offsets &offsets = ofGroups.emplace_back(offsetsOf(collectives, ranks));
        for (Collective &collective : collectives) {
            for (Collective::Member &member : collective.members) {
                const Nanos offset = lookUp(offsets, member.rank).value_or(0);
                member.span = {.start = member.span.start - offset, .end = member.span.end - offset};
                result.greatestOffset = std::max(result.greatestOffset, std::abs(offset));
            }
            addVerified(std::move(collective), result.collectives);
        }
    }
    std::ranges::stable_sort(result.collectives, {}, &Collective::firstStart);

    const Offsets offsets = offsetsOfJob(std::move(ofGroups));
    for (uint32_t rank = 0; rank < ranks.size(); ++rank) {
        result.shifts[rank] -= lookUp(offsets, rank).value_or(0);
        result.isAligned.push_back(offsets.contains(rank) || shareHost(*ranks[rank], *ranks.front()));
    }
    return result;
}

} // namespace layerscope
