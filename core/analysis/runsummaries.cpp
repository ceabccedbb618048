#include "core/analysis/runsummaries.h"

#include "core/analysis/ranking.h"
#include "core/report/quantities.h"
#include "core/report/query.h"
#include "core/support/limits.h"
#include "core/support/parallel.h"

#include <fmt/core.h>

#include <atomic>

namespace layerscope {
namespace {

constexpr ColumnSpec formatColumn{"format", "Format", Unit::Text, Sums::No, Shown::Main};
constexpr ColumnSpec rankColumnSpec{"rank", "Rank", Unit::Label, Sums::No, Shown::Main};
constexpr ColumnSpec stragglerColumn{"straggler", "Straggler", Unit::Text, Sums::No, Shown::Main};

struct Summary {
    std::string format;
    std::optional<int64_t> rank;
    std::vector<std::pair<ColumnSpec, Value>> cells;
    Diagnostics diagnostics;
    /// How long it worked in a step, not counting the wait for other ranks.
    Number ownWork;
};

Summary summarise(const RunSource &run, std::optional<StepRange> steps, const Task &task)
{
    Summary summary;
    summary.format = run.reader->info().id;
    try {
        const Analysis analysis(loadRun(run, {task.stop}), {steps});
        const Table &table = analysis.table(TableId::Summary);
        summary.format = analysis.profile().format;
        summary.rank = analysis.profile().rank;
        for (const Column &column : table.columns)
            summary.cells.emplace_back(column.spec, column.value(0));
        std::ranges::copy_if(analysis.profile().diagnostics, std::back_inserter(summary.diagnostics),
                             [](const Diagnostic &diagnostic) { return diagnostic.severity == Severity::Warning; });
        const Number length = table.number(col::stepMedian, 0);
        const Number waiting = quotient(table.number(col::commExposed, 0), table.number(col::stepCount, 0));
        summary.ownWork = length ? Number(*length - waiting.value_or(0)) : table.number(col::compute, 0);
    } catch (const FileError &failure) {
        summary.diagnostics.warn(failure.file(), failure.cause());
    } catch (const UsageError &failure) {
        summary.diagnostics.warn(run.files.front().file.path(), failure.what());
    }
    return summary;
}

/// Collectives make all ranks finish together, so the straggler is the one that waits least: its own work is longest.
std::optional<size_t> findStraggler(const std::vector<Summary> &summaries)
{
    std::optional<size_t> slowest;
    std::vector<int64_t> ranks;
    for (size_t i = 0; i < summaries.size(); ++i) {
        if (const auto rank = summaries[i].rank; rank && summaries[i].ownWork) {
            ranks.push_back(*rank);
            if (!slowest || summaries[i].ownWork > summaries[*slowest].ownWork)
                slowest = i;
        }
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
        largest = std::max(largest, file.storedSize() *
                                        (withoutCompressionSuffix(file.path()) == file.path() ? 1 : usualCompression));
    }
    return std::clamp<size_t>(budget / largest, 1, coreCount());
}

} // namespace

Table summariseRuns(const Discovery &discovery, std::optional<StepRange> steps, Diagnostics &diagnostics,
                    const Task &task)
{
    std::vector<Summary> summaries(discovery.runs.size());
    std::atomic<size_t> done = 0;
    parallelFor(
        summaries.size(),
        [&](size_t i) {
            summaries[i] = summarise(discovery.runs[i], steps, task);
            task.report(static_cast<double>(++done) / static_cast<double>(summaries.size()));
        },
        runsAtOnce(discovery));

    const auto straggler = findStraggler(summaries);
    Sheet sheet;
    for (size_t i = 0; i < summaries.size(); ++i) {
        sheet.addRow()
            .set(col::name, discovery.runs[i].name)
            .set(formatColumn, summaries[i].format)
            .set(rankColumnSpec, summaries[i].rank);
        sheet.set(stragglerColumn, straggler && summaries[i].rank ? Value(straggler == i) : Value());
        for (const auto &[spec, value] : summaries[i].cells)
            sheet.set(spec, value);
        diagnostics.insert(diagnostics.end(), summaries[i].diagnostics.begin(), summaries[i].diagnostics.end());
    }
    if (straggler) {
        diagnostics.note(
            {}, fmt::format("The straggler is rank {} ({}): it works longest, {}, apart from waiting for other ranks.",
                            summaries[*straggler].rank.value_or(0), discovery.runs[*straggler].name,
                            formatValue(summaries[*straggler].ownWork, Unit::Micros)));
    }
    return sheet.finish();
}

BarData runBars(const Table &runs, std::string_view measure, size_t maxBars)
{
    const Column *column = runs.find(measure.empty() ? col::compute.id : measure);
    if (!column)
        throw NothingToDraw("The runs have not been read.");
    Rows rows = runs.allRows();
    if (rows.size() > maxBars)
        sortRows(rows, column->value, true);
    rows.resize(std::min(rows.size(), maxBars));
    const std::string label(measure.empty() ? "Device time" : column->spec.label);
    BarData data{label + " by run",
                 rows.size() < runs.rowCount ? fmt::format("The greatest {} of {}", rows.size(), runs.rowCount)
                                             : "All runs",
                 label, column->spec.unit};
    for (const uint32_t row : rows) {
        data.categories.push_back(
            {runs.text(col::name, row) + (runs.value(stragglerColumn, row) == Value(true) ? " (straggler)" : ""), {}});
        const Number overlap = runs.number(col::commOverlap, row);
        if (!measure.empty()) {
            data.set("", column->number(row));
            continue;
        }
        data.set("Compute alone",
                 column->number(row) ? Number(*column->number(row) - overlap.value_or(0)) : std::nullopt);
        data.set("Both", overlap);
        data.set("Communication alone", runs.number(col::commExposed, row));
    }
    return data;
}

} // namespace layerscope
