#include "core/analysis/tables/hosttables.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/host/gaps.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

using enum Aggregation;
using enum Shown;

constexpr ColumnSpec moduleColumn{"module", "Module", Unit::Text, None, Main};
constexpr ColumnSpec hostColumn{"host", "The host was in", Unit::Text, None, Main};
constexpr ColumnSpec idleColumn = col::duration.meaning("gap").labelled("Idle time").aggregatedAs(Sum);

/// In the order of GapCause.
constexpr std::array<ColumnSpec, allGapCauses.size()> idleByCause = {
    ColumnSpec("idle_late_launch_us", "Idle: late launch", Unit::Micros),
    ColumnSpec("idle_sync_us", "Idle: synchronisation", Unit::Micros),
    ColumnSpec("idle_stream_wait_us", "Idle: stream wait", Unit::Micros),
    ColumnSpec("idle_overhead_us", "Idle: launch overhead", Unit::Micros),
    ColumnSpec("idle_unknown_us", "Idle: cause unknown", Unit::Micros)};

using CauseTallies = std::array<Tally, allGapCauses.size()>;

CauseTallies talliesOf(const std::vector<CountedGap> &gaps)
{
    CauseTallies tallies;
    for (const CountedGap &gap : gaps)
        tallies[static_cast<size_t>(gap.gap->cause)].add(gap.span.length());
    return tallies;
}

double idleMicros(const CauseTallies &tallies)
{
    double sum = 0;
    for (const Tally &tally : tallies)
        sum += toMicros(tally.sum);
    return sum;
}

Value nameOfLayer(const Profile &profile, LayerId layer)
{
    return layer ? Value(profile.network.layers[layer].name) : Value();
}

/// A compiled kernel's layer is no module, but lies in one.
LayerId moduleOf(const Profile &profile, const ItemCall &item)
{
    for (LayerCallId call = item.layer; call; call = profile.calls.nesting.layerParents[call]) {
        const LayerId layer = profile.calls.layers[call.index()].layer;
        if (profile.network.layers[layer].isModule())
            return layer;
    }
    return {};
}

class GapColumns
{
public:
    explicit GapColumns(const Analysis &analysis)
        : m_run(*analysis.run()), m_gaps(shared(gapsInScope(analysis))), m_table{.rowCount = m_gaps->size()}
    {}

    Table build()
    {
        const Profile &profile = m_run.profile;
        const auto itemOf = [&profile](const CountedGap &gap) -> const ItemCall & {
            return profile.calls.items[gap.gap->item];
        };
        const auto nameOfItem = [&profile, itemOf](const CountedGap &gap) {
            return profile.strings[profile.timeline.events.name[itemOf(gap).event]];
        };
        m_table.subjects = [gaps = m_gaps, itemOf, run = profile.id](size_t row) {
            return Refs{Ref(run, itemOf((*gaps)[row]).event)};
        };
        m_table.add(col::name.labelled("Next item"), reader(nameOfItem)).brief =
            reader([nameOfItem](const CountedGap &gap) { return shortName(nameOfItem(gap)); });
        add(col::device, [](const CountedGap &gap) { return gap.device->shortName(); });
        add(col::start, [](const CountedGap &gap) { return toMicros(gap.span.start); });
        add(idleColumn, [](const CountedGap &gap) { return toMicros(gap.span.length()); });
        add(col::cause, [](const CountedGap &gap) { return nameOf(gap.gap->cause); });
        add(moduleColumn,
            [&profile, itemOf](const CountedGap &gap) { return nameOfLayer(profile, moduleOf(profile, itemOf(gap))); });
        addHost();
        m_table.rankedBy = idleColumn;
        return std::move(m_table);
    }

private:
    template <class Read>
    CellReader reader(Read read) const
    {
        return [gaps = m_gaps, read](size_t row) -> Value { return read((*gaps)[row]); };
    }

    template <class Read>
    void add(const ColumnSpec &spec, Read read)
    {
        m_table.add(spec, reader(read));
    }

    void addHost()
    {
        const Profile &profile = m_run.profile;
        const auto nameOfCall = [&run = m_run](const CountedGap &gap) {
            const OperatorCallId call = hostCallDuring(run, *gap.gap);
            return call ? run.profile.calls.operators[call.index()].name : StringId();
        };
        Column &host = m_table.add(hostColumn, reader([&profile, nameOfCall](const CountedGap &gap) {
                                       const StringId name = nameOfCall(gap);
                                       return name ? Value(profile.strings[name]) : Value();
                                   }));
        host.brief = reader([&profile, nameOfCall](const CountedGap &gap) {
            const StringId name = nameOfCall(gap);
            return name ? Value(activityCalled(profile, name)) : Value();
        });
        const auto addOfCode = [this](const ColumnSpec &spec, auto part) {
            add(spec, [&run = m_run, part](const CountedGap &gap) {
                const std::optional<SourcePosition> position = userCodeDuring(run, *gap.gap);
                return position ? Value((*position).*part) : Value();
            });
        };
        addOfCode(col::function, &SourcePosition::function);
        addOfCode(col::file, &SourcePosition::file);
        addOfCode(col::line, &SourcePosition::line);
    }

    const Run &m_run;
    std::shared_ptr<const std::vector<CountedGap>> m_gaps;
    Table m_table;
};

} // namespace

Table gapTable(const Analysis &analysis)
{
    return GapColumns(analysis).build();
}

Table gapCauseTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const std::vector<CountedGap> gaps = gapsInScope(analysis);
    const CauseTallies tallies = talliesOf(gaps);
    const std::vector<IdleShare> shares = idleSharesOf(*analysis.run(), gaps);
    TableBuilder builder;
    for (const GapCause cause : allGapCauses) {
        const Tally &tally = tallies[static_cast<size_t>(cause)];
        if (tally.count == 0)
            continue;
        const IdleShare &greatest = *std::ranges::find(shares, cause, &IdleShare::cause);
        builder.addRow({Ref(profile.id, profile.calls.items[greatest.longest->item].event)});
        builder.set(col::cause, nameOf(cause)).set({"gaps", "Gaps", Unit::Count, Sum, Main}, tally.count);
        builder.set(idleColumn, tally.total()).set(col::percent, percentOf(tally.total(), idleMicros(tallies)));
        builder.set(col::max.labelled("Longest").main(), tally.max());
        builder.set(hostColumn.labelled("The host was most in"), Value::unlessEmpty(activityOf(profile, greatest)));
        builder.set({"meaning", "Meaning", Unit::Text, None, Main}, explain(cause));
    }
    Table table = builder.finish();
    table.rankedBy = idleColumn;
    return table;
}

void addIdleTime(const Analysis &analysis, Table &summary)
{
    if (!analysis.format().explainsGaps() || analysis.profile().calls.items.empty())
        return;
    const auto tallies = [&analysis, kept = std::make_shared<Lazy<CauseTallies>>()]() -> const CauseTallies & {
        return kept->get([&] { return talliesOf(gapsInScope(analysis)); });
    };
    summary.add(col::idle, [tallies](size_t) { return idleMicros(tallies()); });
    for (size_t cause = 0; cause < idleByCause.size(); ++cause)
        summary.add(idleByCause[cause], [tallies, cause](size_t) { return toMicros(tallies()[cause].sum); });
}

Table allocationTable(const Analysis &analysis)
{
    constexpr ColumnSpec bytes{"bytes", "Held", Unit::Bytes, Sum, Main};
    const Profile &profile = analysis.profile();
    TableBuilder builder;
    for (const MemoryPeak &peak : analysis.memoryPeaks()) {
        for (const Holder &holder : peak.holders) {
            const BlockId block = blockOf(analysis, holder);
            builder.addRow(holder.call ? Refs{Ref(profile.id, holder.call)} : Refs());
            builder.set(col::name.labelled("Allocated by"), holder.name);
            builder.set({"place", "Memory", Unit::Text, None, Main}, peak.log->place);
            builder.set(moduleColumn, nameOfLayer(profile, holder.module));
            builder.set(bytes, holder.bytes);
            builder.set({"blocks", "Allocations", Unit::Count, Sum, Main},
                        holder.allocations.empty() ? Value() : Value(holder.allocations.size()));
            builder.set(col::percent.labelled("% of the peak").unsummed(), percentOf(holder.bytes, peak.bytes));
            builder.set({"block", "Block", Unit::Text, None, Main},
                        block ? Value(pathLabel(analysis.blockMap().blocks.pathOf(block))) : Value());
        }
    }
    Table table = builder.finish();
    // The peaks of two memories are at different times, so they have no sum and no common share.
    if (analysis.memoryPeaks().size() == 1)
        table.rankedBy = bytes;
    else if (Column *column = table.find(bytes))
        column->spec = bytes.unsummed();
    return table;
}

} // namespace layerscope
