#include "core/runs/rankjob.h"
#include "core/table/columns.h"

namespace layerscope {

namespace {

constexpr ColumnSpec groupName{"group", "Group"};
constexpr ColumnSpec groupSize{"group_size", "Group size", Unit::Count};
constexpr ColumnSpec profilerStep{"profiler_step", "Step", Unit::Label, Aggregation::None, Shown::Main};
constexpr ColumnSpec rankList{"ranks", "Ranks", Unit::Text, Aggregation::None, Shown::Main};
constexpr ColumnSpec bytes{"bytes", "Size", Unit::Bytes, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec lastRank{"last_rank", "Came last", Unit::Label, Aggregation::None, Shown::Main};
constexpr ColumnSpec transfer{"transfer_us", "Transfer", Unit::Micros, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec busRate{"bus_bytes_per_us", "Bus bytes per µs", Unit::Bytes, Aggregation::None, Shown::Main};

/// The figures of one collective.
struct Row {
    const RankJob &job;
    const Collective &collective;

    const CollectivePart &part() const { return job.partOf(collective.members.front()); }
    std::optional<int64_t> rankOf(const Collective::Member &member) const
    {
        return job.ranks[member.rank].digest->rank;
    }

    Value name() const { return nameOf(part().kind); }
    Value group() const
    {
        return Value::unlessEmpty(job.ranks[collective.members.front().rank].digest->record.groups[part().group].name);
    }
    Value size() const { return part().groupSize; }
    Value step() const { return part().profilerStep; }

    Value ranks() const
    {
        if (!rankOf(collective.members.front()))
            return {};
        Numbers list;
        for (const Collective::Member &member : collective.members)
            list.push_back(static_cast<double>(*rankOf(member)));
        return list;
    }

    Value briefRanks() const
    {
        std::vector<int64_t> list;
        for (const Collective::Member &member : collective.members) {
            if (const std::optional<int64_t> rank = rankOf(member))
                list.push_back(*rank);
        }
        return Value::unlessEmpty(rangesText(list));
    }

    Value greatestBytes() const
    {
        Number greatest;
        for (const Collective::Member &member : collective.members)
            greatest = std::max(greatest, job.partOf(member).bytes);
        return greatest;
    }

    Value duration() const
    {
        Nanos longest = 0;
        for (const Collective::Member &member : collective.members)
            longest = std::max(longest, member.span.length());
        return toMicros(longest);
    }

    Value last() const { return collective.isBlockingMatch ? Value(rankOf(collective.last())) : Value(); }

    Value wait() const
    {
        if (!collective.isBlockingMatch)
            return {};
        return toMicros(collective.last().span.start - collective.firstStart());
    }

    Value transferTime() const
    {
        if (collective.members.size() < 2)
            return {};
        return toMicros(collective.last().span.length());
    }

    /// For a single part, that which starts last is the part itself.
    Value algorithmRate() const
    {
        return quotient(greatestBytes().number(), toMicros(collective.last().span.length()));
    }

    /// What the links carried, as NCCL's own tests count it.
    Value linkRate() const
    {
        const CollectiveKind kind = part().kind;
        if (kind == CollectiveKind::Broadcast)
            return algorithmRate();
        if (kind == CollectiveKind::Other || part().groupSize <= 0)
            return {};
        const auto count = static_cast<double>(*part().groupSize);
        const double passes = kind == CollectiveKind::AllReduce ? 2 : 1;
        return scaled(algorithmRate().number(), passes * (count - 1) / count);
    }
};

} // namespace

Table collectivesTable(const RankJob &job)
{
    const auto reader = [&job](Value (Row::*cell)() const) -> CellReader {
        return
            [&job, cell](size_t row) { return (Row{.job = job, .collective = job.matched.collectives[row]}.*cell)(); };
    };
    Table table{.rowCount = job.matched.collectives.size()};
    table.add(col::name, reader(&Row::name));
    table.add(groupName, reader(&Row::group));
    table.add(groupSize, reader(&Row::size));
    table.add(profilerStep, reader(&Row::step));
    table.add(rankList, reader(&Row::ranks)).brief = reader(&Row::briefRanks);
    table.add(bytes, reader(&Row::greatestBytes));
    table.add(col::duration, reader(&Row::duration));
    table.add(lastRank, reader(&Row::last));
    table.add(col::waited, reader(&Row::wait));
    table.add(transfer, reader(&Row::transferTime));
    table.add(col::byteRate.withDecimals(2), reader(&Row::algorithmRate));
    table.add(busRate.withDecimals(2), reader(&Row::linkRate));
    return table;
}

} // namespace layerscope
