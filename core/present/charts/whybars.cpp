#include "core/present/charts/whybars.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/present/captions.h"
#include "core/present/showntables.h"
#include "core/present/whytext.h"
#include "core/table/query.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// Throws unless the run has that table, with rows.
const Table &filledTable(const Analysis &analysis, TableId id, std::string_view otherwise)
{
    if (std::ranges::count(analysis.run()->tables, id, &TableKind::id) == 0)
        throw NothingToDraw(std::string(otherwise));
    const Table &table = analysis.table(id);
    if (table.rowCount == 0)
        throw NothingToDraw(whyEmpty(analysis, id));
    return table;
}

constexpr std::string_view noFrames = "Only a MediaPipe graph has frames.";

std::string noteOnOthers(size_t count, Number amount, Unit unit)
{
    return count == 0 ? "" : fmt::format("Not drawn: {} more, with {}.", count, formatQuantity(amount, unit));
}

struct Held {
    BarData::Category category;
    double bytes;
};

/// Over all modules. A bar leads to a call of its greatest holder.
std::vector<Held> heldByOperator(const Analysis &analysis, const MemoryPeak &peak)
{
    std::vector<Held> held;
    std::map<std::string_view, size_t> places;
    for (const Holder &holder : peak.holders) {
        const auto [place, isNew] = places.try_emplace(holder.name, held.size());
        if (isNew)
            held.push_back(
                {.category = {.label = holder.name,
                              .subjects = holder.call ? Refs{Ref(analysis.profile().id, holder.call)} : Refs()},
                 .bytes = 0});
        held[place->second].bytes += holder.bytes;
    }
    std::ranges::stable_sort(held, std::greater(), &Held::bytes);
    return held;
}

/// Each block without those inside it, so that the bars add up to the peak.
std::vector<Held> heldByBlock(const Analysis &analysis, const MemoryPeak &peak)
{
    const Hierarchy &blocks = analysis.blockMap().blocks;
    const IdVector<BlockId, Number> &bytesOf = analysis.memoryOfBlocks();
    std::vector<Held> held;
    for (const BlockId id : blocks.inOrder(Folding::Folded)) {
        double own = bytesOf[id].value_or(0);
        for (const BlockId child : blocks[id].children)
            own -= bytesOf[child].value_or(0);
        if (own > 0)
            held.push_back(
                {.category = {.label = pathLabel(blocks.pathOf(id)), .subjects = {Ref(analysis.profile().id, id)}},
                 .bytes = own});
    }
    for (const Holder &holder : peak.holders) {
        if (holder.allocations.empty())
            held.push_back({.category = {.label = holder.name, .subjects = {}}, .bytes = holder.bytes});
    }
    std::ranges::stable_sort(held, std::greater(), &Held::bytes);
    return held;
}

std::string paceText(const Analysis &analysis)
{
    const Table &summary = analysis.table(tables::summary);
    const Number rate = summary.number(col::frameRate, 0);
    const auto finished = static_cast<size_t>(summary.number(col::frameCount, 0).value_or(0));
    const size_t whole = analysis.table(tables::frames).rowCount;
    return fmt::format("{}{}; median latency {}{}.", counted(finished, "frame"),
                       rate ? fmt::format(" at {} frames/s", formatQuantity(rate, Unit::Ratio)) : "",
                       formatQuantity(summary.number(col::latencyMedian, 0), Unit::Micros),
                       whole < finished ? fmt::format(", of the {} whose entry is in the log", whole) : "");
}

} // namespace

BarData idleBars(const Analysis &analysis, size_t maxBars)
{
    const Run &run = *analysis.run();
    const Table &causes = filledTable(analysis, tables::gapCauses, {});
    const Number whole = causes.total(causes.rankedBy);
    const std::vector<IdleShare> shares = idleSharesOf(run, gapsInScope(analysis));
    BarData data{.title = "Idle time by cause", .subtitle = {}, .valueLabel = "Idle time", .colourBy = ColourBy::Cause};
    Number inOthers;
    for (const IdleShare &share : shares) {
        if (data.categories.size() == maxBars) {
            accumulate(inOthers, share.lengths.total());
            continue;
        }
        const std::string cause(titleOf(share.cause));
        const std::string activity = activityOf(run.profile, share);
        std::string note =
            fmt::format("{}, {} of the idle time. {}", counted(share.lengths.count, "gap"),
                        formatQuantity(percentOf(share.lengths.total(), whole), Unit::Percent), explain(share.cause));
        if (const std::optional<SourcePosition> code = userCodeOf(run, share))
            note += fmt::format(" The longest goes back to {} ({}:{}).", code->function, code->file, code->line);
        data.categories.push_back(
            {.label = activity.empty() ? cause : activity,
             .subjects = {Ref(run.profile.id, run.profile.calls.items[share.longest->item].event)},
             .note = std::move(note)});
        data.set(cause, share.lengths.total());
    }
    const size_t devices = run.gaps().size();
    data.subtitle = joinNonEmpty({fmt::format("{} idle between items{}, by what the host was doing or had waited in.",
                                              formatQuantity(whole, Unit::Micros),
                                              devices > 1 ? fmt::format(" on {} devices together", devices) : ""),
                                  noteOnOthers(shares.size() - data.categories.size(), inOthers, Unit::Micros)},
                                 " ");
    return data;
}

BarData holderBars(const Analysis &analysis, bool byBlock, size_t maxBars)
{
    filledTable(analysis, tables::allocations, {});
    const MemoryPeak &peak = analysis.memoryPeaks().front();
    std::vector<Held> held = byBlock ? heldByBlock(analysis, peak) : heldByOperator(analysis, peak);
    BarData data{.title = "What holds the memory at its peak",
                 .subtitle = {},
                 .valueLabel = "Held",
                 .unit = Unit::Bytes,
                 .hasLegend = false};
    Number inOthers;
    for (auto &[category, bytes] : held) {
        if (data.categories.size() == maxBars) {
            accumulate(inOthers, bytes);
            continue;
        }
        category.note = formatQuantity(percentOf(bytes, peak.bytes), Unit::Percent) + " of the peak";
        data.categories.push_back(std::move(category));
        data.set("", bytes);
    }
    data.subtitle = joinNonEmpty(
        {fmt::format("Memory of {} peaks at {}.", peak.log->place, formatQuantity(peak.bytes, Unit::Bytes)),
         byBlock ? "Each block is shown without those inside it." : "",
         noteOnOthers(held.size() - data.categories.size(), inOthers, Unit::Bytes)},
        " ");
    return data;
}

BarData frameBars(const Analysis &analysis)
{
    const Table &frames = filledTable(analysis, tables::frames, noFrames);
    BarData data{.title = "Latency by frame",
                 .subtitle = paceText(analysis) + " " + noteOnMethod(analysis, tables::frames),
                 .valueLabel = "Latency",
                 .layout = BarData::Layout::Columns,
                 .categoryLabel = "Frame"};
    for (size_t row = 0; row < frames.rowCount; ++row) {
        data.categories.push_back({.label = std::to_string(row),
                                   .subjects = frames.subjectsOf(row),
                                   .note = "Longest at " + frames.text(col::slowest, row)});
        data.set("", frames.number(col::latency, row));
    }
    return data;
}

BarData criticalPathBars(const Analysis &analysis, size_t maxBars)
{
    const Table &path = filledTable(analysis, tables::criticalPath, noFrames);
    Rows rows = path.allRows();
    sortRows(rows, path.at(col::latency).value, true);
    const Rows others(rows.begin() + static_cast<ptrdiff_t>(std::min(rows.size(), maxBars)), rows.end());
    rows.resize(rows.size() - others.size());
    std::ranges::sort(rows);
    BarData data{.title = "Calculators that set the latency",
                 .subtitle = joinNonEmpty(
                     {fmt::format("The chain that a frame waits for, in order. It adds up to the mean latency, {}.",
                                  formatQuantity(path.total(col::latency), Unit::Micros)),
                      noteOnOthers(others.size(), aggregate(path.at(col::latency), others).number(), Unit::Micros)},
                     " "),
                 .valueLabel = "Latency a frame"};
    for (const uint32_t row : rows) {
        data.categories.push_back(
            {.label = labelOfRow(analysis, path, row),
             .subjects = path.subjectsOf(row),
             .note = formatQuantity(path.number(col::percent, row), Unit::Percent) + " of the latency"});
        for (const ColumnSpec &part : {col::running, col::queued})
            data.set(std::string(part.label), path.number(part, row));
    }
    return data;
}

} // namespace layerscope
