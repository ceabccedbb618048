#include "app/cli/commands.h"
#include "core/present/blocktext.h"
#include "core/present/captions.h"
#include "core/present/ranktext.h"
#include "core/present/whytext.h"
#include "core/runs/tablestack.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <ostream>

namespace layerscope {
namespace {

// These are of several runs, so they are none of a run's tables.
constexpr std::string_view runsKey = "runs";
constexpr std::string_view collectivesKey = "collectives";

Names tableKeys()
{
    Names keys;
    for (const TableKind &kind : allTables())
        appendUnique(keys, std::string(kind.key()));
    keys.emplace_back(runsKey);
    keys.emplace_back(collectivesKey);
    return keys;
}

TableKind chosenTable(const Arguments &arguments, const Analysis &analysis)
{
    const std::vector<TableKind> kinds = allTables();
    const std::string key = arguments.value("--table").value_or(std::string(analysis.mainTable().key()));
    const auto kind = std::ranges::find(kinds, key, &TableKind::key);
    LAYERSCOPE_ASSERT(kind != kinds.end());
    if (kind->id == tables::operators && arguments.has("--by-shape"))
        return analysis.kindOf(tables::operatorsByShape);
    if (kind->id == tables::blocks && arguments.has("--unfold"))
        return analysis.kindOf(tables::unfoldedBlocks);
    return *kind;
}

void reportRuns(const Arguments &arguments, Streams streams)
{
    auto [discovery, runs, diagnostics, firstRun] = digestRuns(arguments);
    noteIgnored(arguments, {"--by-shape", "--unfold", "--group"}, "it is for another table", diagnostics);
    const RunDigest &first = runs->digests()[firstRun];
    Table table = runs->table();
    if (arguments.has("--all-runs"))
        table.add(col::run, table.at(col::name).value);
    writeTable(table,
               {.format = first.format, .run = first.name, .table = std::string(runsKey), .diagnostics = diagnostics},
               arguments, streams);
}

void reportCollectives(const Arguments &arguments, Streams streams)
{
    auto [discovery, runs, diagnostics, firstRun] = digestJob(arguments, OutlineDetail::Steps);
    noteIgnored(arguments, {"--by-shape", "--unfold", "--group"}, "it is for another table", diagnostics);
    const RankJob &job = runs->jobOf(firstRun);
    for (const std::string &note : notesOnCollectives(job))
        diagnostics.note({}, note);
    if (const std::string missing = missingRanksNote(job); !missing.empty())
        diagnostics.note({}, missing);
    const RunDigest &first = runs->digests()[firstRun];
    writeTable(
        collectivesTable(job),
        {.format = first.format, .run = first.name, .table = std::string(collectivesKey), .diagnostics = diagnostics},
        arguments, streams);
}

/// Those of every job, each under the name of its first rank's run.
void reportAllCollectives(const Arguments &arguments, Streams streams)
{
    const auto [discovery, runs, diagnostics, firstRun] = digestRuns(arguments);
    TableStack stack;
    for (const RankJob &job : runs->jobs())
        stack.add(collectivesTable(job), job.ranks.front().digest->name, std::nullopt, runs);
    const RunDigest &first = runs->digests()[firstRun];
    writeTable(
        stack.finish(),
        {.format = first.format, .run = first.name, .table = std::string(collectivesKey), .diagnostics = diagnostics},
        arguments, streams);
}

void reportHtml(const Drawing &drawing, const Arguments &arguments, Streams streams)
{
    drawing.checkPage();
    const auto [analysis, diagnostics, inputs] = analyseRun(arguments.paths(), arguments);
    Diagnostics printed = diagnostics;
    noteIgnored(arguments,
                {"--by-shape", "--unfold", "--group", "--columns", "--where", "--sort", "--top", "--compact", "--unit"},
                "the page has its own tables", printed);
    printDiagnostics(printed, streams.err);
    streams.out << drawing.pageOf(analysis, diagnostics);
}

void noteWhatTableIgnores(const TableKind &kind, const Arguments &arguments, Diagnostics &diagnostics)
{
    if (kind.id != tables::operatorsByShape)
        noteIgnored(arguments, {"--by-shape"}, "it is for --table operators", diagnostics);
    if (kind.id != tables::tree)
        noteIgnored(arguments, {"--group"}, "it is for --table tree", diagnostics);
    if (kind.id != tables::unfoldedBlocks)
        noteIgnored(arguments, {"--unfold"}, "it is for --table blocks", diagnostics);
    if (kind.key() != tables::blocks.key() && kind.id != tables::summary)
        noteIgnored(arguments, {"--block"}, "it is for --table blocks", diagnostics);
    if (kind.id != tables::summary && !kind.dividesRunCost)
        noteIgnored(arguments, {"--by"}, "this table has every measure as a column, and --sort orders it", diagnostics);
}

Table tableOf(const Analysis &analysis, const TableKind &kind, Grouping grouping)
{
    return kind.id == tables::tree ? buildTree(analysis, {.grouping = grouping}).table : analysis.table(kind.id);
}

void reportAllRuns(const Arguments &arguments, Grouping grouping, Streams streams)
{
    const std::unique_ptr<RunLibrary> runs = libraryOf(arguments);
    std::optional<TableKind> kind;
    Envelope envelope;
    Diagnostics notes;
    const Table table = stackedTable(*runs, [&](const Analysis &analysis) {
        const RunInfo &info = analysis.profile().info;
        // Without --table, the first run chooses for all.
        if (!kind) {
            kind = chosenTable(arguments, analysis);
            envelope = {.format = info.format, .run = info.name, .table = std::string(kind->key()), .diagnostics = {}};
        }
        Table own = tableOf(analysis, *kind, grouping);
        if (own.rowCount == 0)
            notes.note(info.files.front(), whyEmpty(analysis, *kind));
        else if (const std::string method = noteOnMethod(analysis, kind->id); !method.empty())
            appendUnique<Diagnostic>(notes, {.severity = Severity::Note, .file = {}, .message = method});
        return own;
    });
    LAYERSCOPE_ASSERT(kind);
    envelope.diagnostics = runs->diagnostics();
    appendAll(envelope.diagnostics, notes);
    noteWhatTableIgnores(*kind, arguments, envelope.diagnostics);
    writeTable(table, envelope, arguments, streams);
}

void reportTable(const Arguments &arguments, Grouping grouping, Streams streams)
{
    auto [analysis, diagnostics, inputs] = analyseRun(arguments.paths(), arguments);
    const TableKind kind = chosenTable(arguments, *analysis);
    noteWhatTableIgnores(kind, arguments, diagnostics);
    const Table table = tableOf(*analysis, kind, grouping);
    if (table.rowCount == 0)
        diagnostics.note({}, whyEmpty(*analysis, kind));
    else if (const std::string note = noteOnBlocks(*analysis, kind.id); !note.empty())
        diagnostics.note({}, note);
    else if (const std::string method = noteOnMethod(*analysis, kind.id); !method.empty())
        diagnostics.note({}, method);
    const RunInfo &info = analysis->profile().info;
    writeTable(table,
               {.format = info.format, .run = info.name, .table = std::string(kind.key()), .diagnostics = diagnostics},
               arguments, streams);
}

ExitStatus report(const Drawing &drawing, const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    arguments.choice("--table", tableKeys());
    arguments.choice("--format", {"text", "csv", "json", "html"});
    const bool isHtml = arguments.value("--format") == "html";
    if (isHtml && arguments.has("--table"))
        throw UsageError("--format html writes all tables, so it takes no --table");
    if (arguments.has("--all-runs") && (isHtml || arguments.has("--run")))
        throw UsageError("--all-runs stacks one table over every run, so it takes neither --run nor --format html");
    arguments.count("--top");
    timeUnitOf(arguments);
    const auto grouping = arguments.chosen<Grouping>(
        "--group", {{"none", Grouping::None}, {"scope", Grouping::Scope}, {"type", Grouping::Type}});

    if (isHtml)
        reportHtml(drawing, arguments, streams);
    else if (arguments.value("--table") == runsKey)
        reportRuns(arguments, streams);
    else if (arguments.value("--table") == collectivesKey && arguments.has("--all-runs"))
        reportAllCollectives(arguments, streams);
    else if (arguments.value("--table") == collectivesKey)
        reportCollectives(arguments, streams);
    else if (arguments.has("--all-runs"))
        reportAllRuns(arguments, grouping.value_or(Grouping::None), streams);
    else
        reportTable(arguments, grouping.value_or(Grouping::None), streams);
    return ExitStatus::Done;
}

} // namespace

Command reportCommand(const Drawing &drawing)
{
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", inTwoLines(tableKeys())},
        {"--format", "FORMAT", "text (the main columns), csv or json (all columns), or html (one page with charts)"},
        {"--all-runs", "", "the table of every run, one below the other, with the columns run and rank"},
        {"--by-shape", "", "one row for each operator and its input shapes"},
        {"--unfold", "", "one row for each block, rather than one for a block and its repeats"},
        {"--group", "scope|type", "group the roots of the tree"},
    };
    appendAll(options, queryOptions());
    return {.name = "report",
            .operands = "PATH...",
            .summary = "Print a table.",
            .options = withRunOptions(std::move(options)),
            .run = std::bind_front(report, std::cref(drawing))};
}

} // namespace layerscope
