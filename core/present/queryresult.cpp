#include "core/present/queryresult.h"

#include "core/present/ranktext.h"
#include "core/runs/sql/sqltables.h"
#include "core/support/containers.h"
#include "core/table/writers.h"

#include <fmt/format.h>
#include <set>

namespace layerscope {

namespace {

/// A column whose values name the rows of a table.
struct Key {
    TableId table;
    std::string_view column;
};

/// Where to look for the values of a result's column; the first table that has one counts.
std::vector<Key> keysOf(const SqlResult::Source &source)
{
    const std::string_view name = col::name.id.key();
    if (source.column == col::operatorName.id.key())
        return {{tables::operators, name}};
    if (source.column == col::layer.id.key())
        return {{tables::layers, name}};
    if (source.column == col::block.id.key())
        return {{tables::blocks, col::block.id.key()}, {tables::unfoldedBlocks, col::block.id.key()}};
    if (source.column == col::stepIndex.id.key())
        return {{tables::steps, col::stepIndex.id.key()}};
    const auto table = std::ranges::find(sqlTables(), source.table, &SqlTable::name);
    const bool isOfOwnTable = table != sqlTables().end() && table->id != tables::events;
    if (isOfOwnTable && table->id && isAnyOf(source.column, {name, "path", "uid", "subject"}))
        return {{table->id, lastingText(source.column)}};
    if (!isOfOwnTable && source.column == name)
        return {{tables::deviceItems, name}, {tables::layers, name}, {tables::operators, name}};
    return {};
}

/// The same for a list and for the JSON that SQL has made of it.
std::string lookUpText(const Value &value)
{
    return value.text() ? *value.text() : toJson(value);
}

using SubjectReader = std::function<Refs(size_t row)>;

SubjectReader subjectsByName(const Column &names, const std::vector<Key> &keys, const Analysis &open, const Task &task)
{
    std::unordered_map<std::string, Refs> known;
    for (const Key &key : keys) {
        const Table &table = open.table(key.table);
        const Column *column = table.findByKey(key.column);
        std::unordered_map<std::string, Refs> ofTable;
        for (size_t row = 0; column && row < table.rowCount; ++row) {
            task.check();
            const Value value = column->value(row);
            if (const Refs subjects = table.subjectsOf(row); !subjects.empty() && !value.isNull())
                appendAll(ofTable[lookUpText(value)], subjects);
        }
        known.merge(ofTable);
    }
    if (known.empty())
        return {};
    return [known = shared(std::move(known)), name = names.value](size_t row) {
        return lookUp(*known, lookUpText(name(row))).value_or(Refs());
    };
}

SubjectReader subjectsById(const Column &ids, const Profile &profile)
{
    return [id = ids.value, run = profile.id, count = profile.timeline.events.size()](size_t row) {
        const int64_t event = asInteger(id(row).number()).value_or(-1);
        if (event < 0 || std::cmp_greater_equal(event, count))
            return Refs();
        return Refs{Ref(run, EventId(static_cast<size_t>(event)))};
    };
}

std::string cellText(const Column &column, size_t row)
{
    return formatValue(column.value(row), column.spec.unit);
}

constexpr size_t rowsLookedAt = 100;

bool varies(const Column &column, size_t rowCount)
{
    for (size_t row = 1; row < rowCount; ++row) {
        if (column.value(row) != column.value(0))
            return true;
    }
    return false;
}

/// Where one column does not tell the bars apart, as after GROUP BY run, step, the next ones that name something join
/// it.
Names labelsOfBars(const Table &result, size_t labels, size_t values, size_t count)
{
    Names texts;
    for (size_t row = 0; row < count; ++row)
        texts.push_back(cellText(result.columns[labels], row));
    for (size_t i = 0; i < values && std::set(texts.begin(), texts.end()).size() < count; ++i) {
        const Column &column = result.columns[i];
        if (i == labels || isMeasure(column.spec.unit) || !varies(column, count))
            continue;
        const std::string heading = column.spec.unit == Unit::Text ? "" : fmt::format("{} ", column.spec.label);
        for (size_t row = 0; row < count; ++row)
            texts[row] += fmt::format(" · {}{}", heading, cellText(column, row));
    }
    return texts;
}

void requireNumbers(const Table &result, const Column &column)
{
    if (result.rowCount == 0)
        throw NothingToDraw("The query gave no rows.");
    if (!result.hasNumbers(column.spec))
        throw NothingToDraw(fmt::format("“{}” holds no numbers.", column.spec.label));
}

} // namespace

LinkedResult linkResult(const SqlResult &result, const Analysis &open, bool isOfSeveralRuns, const Task &task)
{
    LinkedResult linked{.table = result.table};
    // A computed column goes by its name; but one called `id` may be any number, such as the row's.
    std::vector<SqlResult::Source> sources = result.sources;
    for (size_t i = 0; i < sources.size(); ++i) {
        const std::string_view key = result.table.columns[i].spec.id.key();
        if (sources[i].column.empty() && key != col::eventId.id.key())
            sources[i].column = key;
    }
    const auto placeOf = [&](const ColumnSpec &spec) -> std::optional<size_t> {
        const auto found = std::ranges::find(sources, spec.id.key(), &SqlResult::Source::column);
        return found == sources.end() ? std::nullopt : std::optional<size_t>(found - sources.begin());
    };
    SubjectReader subjects;
    const auto tryColumn = [&](size_t place, SubjectReader reader) {
        subjects = std::move(reader);
        if (subjects)
            linked.selectsBy = result.table.columns[place].spec.label;
    };
    std::optional<size_t> owner;
    if (isOfSeveralRuns) {
        linked.runColumn = placeOf(col::run);
        owner = linked.runColumn ? linked.runColumn : placeOf(col::rank);
    }
    // An id means nothing without its run, and selecting by name would show another run's event for it.
    linked.lacksRun = isOfSeveralRuns && !owner && placeOf(col::eventId);
    if (linked.lacksRun)
        return linked;
    const auto tryIds = [&](const ColumnSpec &spec) {
        if (const auto place = placeOf(spec); !subjects && place && (!isOfSeveralRuns || owner))
            tryColumn(*place, subjectsById(result.table.columns[*place], open.profile()));
    };
    tryIds(col::eventId);
    // Several blocks can have one name.
    if (const auto place = placeOf(col::block); !subjects && place && sources[*place].table.starts_with("blocks"))
        tryColumn(*place, subjectsByName(result.table.columns[*place], keysOf(sources[*place]), open, task));
    for (size_t i = 0; i < sources.size() && !subjects; ++i)
        tryColumn(i, subjectsByName(result.table.columns[i], keysOf(sources[i]), open, task));
    tryIds(col::launchId);
    tryIds(col::parentId);

    linked.table.subjects = subjects;
    if (subjects && owner) {
        const RunInfo &info = open.profile().info;
        const Value own = linked.runColumn ? Value(info.name) : Value(info.rank);
        linked.table.subjects = [subjects, own, run = result.table.columns[*owner].value](size_t row) {
            return run(row) == own ? subjects(row) : Refs();
        };
    }
    return linked;
}

Diagnostics diagnosticsOf(const SqlResult &result, const RunLibrary &runs)
{
    Diagnostics all = result.diagnostics;
    const RunSetPtr digests = runs.knownDigests();
    for (size_t job = 0; digests && result.readsJobs && job < digests->jobs().size(); ++job) {
        if (const std::string missing = missingRanksNote(digests->jobs()[job]); !missing.empty())
            all.warn({}, missing);
    }
    appendAll(all, runs.diagnostics());
    return all;
}

std::optional<size_t> likelyLabels(const Table &result, size_t values)
{
    const size_t rowCount = std::min(result.rowCount, rowsLookedAt);
    std::optional<size_t> best;
    std::pair<bool, bool> bestMerit;
    for (size_t i = 0; i < result.columns.size(); ++i) {
        const Column &column = result.columns[i];
        // A count that comes first is mostly what the rows are grouped by.
        if (i == values || (isMeasure(column.spec.unit) && (i > 0 || column.spec.unit != Unit::Count)))
            continue;
        const std::pair merit(varies(column, rowCount), column.spec.unit == Unit::Text);
        if (!best || merit > bestMerit) {
            best = i;
            bestMerit = merit;
        }
    }
    return best;
}

std::optional<size_t> likelyValues(const Table &result)
{
    const auto meritOf = [&](const Column &column) {
        std::vector<Number> head(std::min(result.rowCount, rowsLookedAt));
        for (size_t row = 0; row < head.size(); ++row)
            head[row] = column.number(row);
        const Unit unit = column.spec.unit;
        const bool falls =
            head.size() > 2 && head.front() != head.back() && std::ranges::is_sorted(head, std::greater());
        return std::tuple(unit != Unit::Text, isMeasure(unit), falls, unit != Unit::Count,
                          column.spec.id.key() != col::start.id.key(), &column != result.columns.data());
    };
    const auto best = std::ranges::max_element(result.columns, {}, meritOf);
    if (best == result.columns.end() || best->spec.unit == Unit::Text)
        return std::nullopt;
    return best - result.columns.begin();
}

BarData resultBars(const Table &result, size_t labels, size_t values, size_t maxBars)
{
    const Column &label = result.columns[labels];
    const Column &value = result.columns[values];
    requireNumbers(result, value);
    const size_t count = std::min(result.rowCount, maxBars);
    BarData bars{.title = fmt::format("{} by {}", value.spec.label, label.spec.label),
                 .subtitle = fmt::format("{}, in the query's order", counted(result.rowCount, "row")),
                 .valueLabel = std::string(value.spec.label),
                 .unit = isMeasure(value.spec.unit) ? value.spec.unit : Unit::Count,
                 .hasLegend = false};
    if (count < result.rowCount)
        bars.subtitle = fmt::format("The first {} of {}", count, bars.subtitle);
    const Names texts = labelsOfBars(result, labels, values, count);
    for (size_t row = 0; row < count; ++row) {
        bars.categories.push_back({.label = texts[row], .subjects = result.subjectsOf(row)});
        bars.set(bars.valueLabel, value.number(row));
    }
    return bars;
}

PlotData resultPlot(const Table &result, size_t x, size_t y)
{
    constexpr size_t mostPoints = 50'000;
    const Column &across = result.columns[x];
    const Column &up = result.columns[y];
    requireNumbers(result, across);
    requireNumbers(result, up);
    const auto scaleOf = [](const ColumnSpec &spec) {
        return PlotData::Scale{.label = std::string(spec.label),
                               .unit = isMeasure(spec.unit) ? spec.unit : Unit::Count};
    };
    const auto names =
        std::ranges::find(result.columns, Unit::Text, [](const Column &column) { return column.spec.unit; });
    PlotData plot{.title = fmt::format("{} against {}", up.spec.label, across.spec.label),
                  .subtitle = {},
                  .x = scaleOf(across.spec),
                  .y = scaleOf(up.spec)};
    const size_t count = std::min(result.rowCount, mostPoints);
    size_t drawn = 0;
    for (size_t row = 0; row < count; ++row) {
        const Number first = across.number(row);
        const Number second = up.number(row);
        if (!first || !second)
            continue;
        const std::string label =
            names == result.columns.end() ? fmt::format("Row {}", row + 1) : cellText(*names, row);
        plot.addDot(plot.y.label, {.x = *first, .y = *second, .label = label, .subjects = result.subjectsOf(row)});
        ++drawn;
    }
    if (drawn == 0)
        throw NothingToDraw("No row has numbers in both columns.");
    plot.subtitle = counted(result.rowCount, "row");
    if (count < result.rowCount)
        plot.subtitle = fmt::format("The first {} of {}", withThousands(mostPoints), plot.subtitle);
    if (drawn < count)
        plot.subtitle +=
            fmt::format("; {} without a number left out", withThousands(static_cast<int64_t>(count - drawn)));
    return plot;
}

} // namespace layerscope
