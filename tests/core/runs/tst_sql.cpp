#include "core/present/queryhelp.h"
#include "core/present/queryresult.h"
#include "core/runs/sql/sql.h"
#include "core/runs/sql/sqltables.h"
#include "core/support/containers.h"
#include "tests/support/madejob.h"
#include "tests/support/madetrace.h"
#include "ui/style/text.h"

#include <filesystem>
#include <numeric>
#include <thread>

#include <fmt/format.h>

namespace layerscope::test {

namespace {

constexpr std::string_view endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

RunLibrary libraryOf(const Discovery &discovery, size_t mostEvents = SIZE_MAX)
{
    std::vector<size_t> runs(discovery.runs.size());
    std::iota(runs.begin(), runs.end(), 0);
    const auto analyse = [](const RunPtr &run, Diagnostics &) {
        return std::make_shared<const Analysis>(run, Scope());
    };
    return {shared(discovery), {.runs = runs, .analyse = analyse, .mostEvents = mostEvents}};
}

RunLibrary libraryOf(const MadeTrace &trace)
{
    return libraryOf(discoverRuns(std::vector{InputFile::inMemory("made.json", trace.text())}));
}

QString rowsOf(const Table &table)
{
    Names lines;
    for (size_t row = 0; row < table.rowCount; ++row) {
        Names cells;
        for (const Column &column : table.columns) {
            const Value value = column.value(row);
            if (value.number())
                cells.push_back(fmt::format("{}", *value.number()));
            else
                cells.push_back(value.text() ? *value.text() : "-");
        }
        lines.push_back(join(cells, "|"));
    }
    return QString::fromStdString(join(lines, "\n"));
}

QString rowsOf(std::string_view query, RunLibrary &runs)
{
    return rowsOf(runSql(query, runs, SIZE_MAX).table);
}

/// Two steps. In each, a module's product launches a kernel; the second also has a backward pass.
MadeTrace twoSteps()
{
    MadeTrace trace;
    for (const int start : {0, 1000}) {
        trace.step({start, 1000}).module("Linear_0", {start + 10, 100}).call("aten::linear", {start + 20, 80});
        trace.call("aten::mm", {start + 30, 60}).taking("[[2,3],[3,4]]", "float");
        trace.kernel("sgemm", start + 40, {start + 50, 10 + start / 100});
    }
    trace.onBackwardThread().evaluation({1500, 100}).link(1030, 1500).kernel("relu_grad", 1510, {1520, 7});
    return trace;
}

} // namespace

class SqlTest : public QObject
{
    Q_OBJECT

private slots:
    void answers_data()
    {
        QTest::addColumn<std::string>("query");
        QTest::addColumn<QString>("rows");
        const auto row = [](const char *name, const std::string &query, const char *rows) {
            addRow(name, query, QString::fromUtf8(rows));
        };
        row("what a kernel belongs to",
            "SELECT step, stream, operator, layer, pass, family, input_shapes FROM events WHERE name = 'sgemm'",
            "0|7|aten::mm|Linear_0|forward|matmul|[[2,3],[3,4]]\n1|7|aten::mm|Linear_0|forward|matmul|[[2,3],[3,4]]");
        row("a backward kernel", "SELECT block, pass FROM events WHERE name = 'relu_grad'", "Linear|backward");
        row("launches",
            "SELECT call.name, item.start_us - call.start_us FROM events item JOIN events call ON call.id = "
            "item.launch_id",
            "cudaLaunchKernel|10\ncudaLaunchKernel|10\ncudaLaunchKernel|10");
        row("parents",
            "WITH RECURSIVE up(id) AS (SELECT min(launch_id) FROM events UNION ALL "
            "SELECT parent_id FROM events JOIN up USING (id)) SELECT name FROM up CROSS JOIN events USING (id)",
            "cudaLaunchKernel\naten::mm\naten::linear\nLinear_0\nProfilerStep#0");
        row("a join by name",
            "SELECT d.name, d.total_us, sum(e.duration_us) FROM device_items d JOIN events e USING (name) GROUP BY 1",
            "relu_grad|7|7\nsgemm|30|30");
        row("a join to the steps",
            "SELECT s.wall_us, count(*) FROM steps s JOIN events e USING (step) WHERE e.kind = 'kernel' GROUP BY step",
            "1000|1\n1000|2");
        row("statistics", "SELECT median(duration_us), percentile(duration_us, 75) FROM events WHERE kind = 'kernel'",
            "10|15");
        row("a deviation", "SELECT stddev(column1) FROM (VALUES (2), (4), (6), (NULL))", "2");
        row("a pattern", "SELECT DISTINCT name FROM events WHERE name REGEXP '^aten::m+$'", "aten::mm");
        row("times do not divide as integers", "SELECT duration_us / 2 FROM events WHERE name = 'relu_grad'", "3.5");
        row("what is absent is null", "SELECT rank, launch_id, stream FROM events LIMIT 1", "-|-|-");
        row("no such id", "SELECT name FROM events WHERE id IN (-1, 0.5, 'x', 99999, NULL)", "");
        row("a large integer keeps its digits", "SELECT 9007199254740993", "9007199254740993");
        row("a comment and a semicolon", "SELECT 1; -- one", "1");
    }

    void answers()
    {
        QFETCH(std::string, query);
        RunLibrary runs = libraryOf(twoSteps());
        QTEST(rowsOf(query, runs), "rows");
    }

    void refusals_data()
    {
        QTest::addColumn<std::string>("message");
        for (const char *query :
             {"ATTACH 'made.db' AS other", "VACUUM INTO 'made.db'", "PRAGMA temp_store = FILE", "CREATE TABLE t(a)",
              "CREATE TEMP VIEW v AS SELECT 1", "DELETE FROM events", "UPDATE events SET name = ''", "BEGIN",
              "SELECT load_extension('libm.so.6')", "SELECT * FROM pragma_database_list"})
            addRow<std::string>(query, "a query only reads");
        addRow<std::string>("SELECT readfile('made.db')", "no such function: readfile (line 1, column 8)");
        addRow<std::string>("SELECT 1; SELECT 2", "here a second begins (line 1, column 11)");
        addRow<std::string>("SELECT 'é',\n  nmae FROM events", "no such column: nmae (line 2, column 3)");
        addRow<std::string>("SELECT \"nmae\" FROM events", "Here events has: run, rank, name");
        addRow<std::string>("SELECT 1 FROM events WHERE name = \"aten::mm\"", "A text has single ones");
        addRow<std::string>("SELECT 'a' REGEXP '('", "REGEXP: ");
        addRow<std::string>("SELECT * FROM kernels", "The tables are: ");
        addRow<std::string>("SELECT * FORM events", "syntax error (line 1, column 10)\n  SELECT * FORM events\n"
                                                    "           ^");
        addRow<std::string>("SELECT * FROM events WHERE id = ?", "has a parameter");
        addRow<std::string>("SELECT percentile(id, 101) FROM events", "from 0 to 100");
        addRow<std::string>(" -- nothing", "the query is empty");
    }

    void refusals()
    {
        QFETCH(std::string, message);
        const Scratch folder;
        folder.write("made.json", twoSteps().text());
        const std::string query = replaced(QTest::currentDataTag(), "made.db", folder.path("made.db"));
        const Outcome outcome = run({"sql", "--", query, folder.path()});
        QCOMPARE(outcome.status, 2);
        CHECK_CONTAINS(QString(outcome.err).remove(u"layerscope: "_s), message.c_str());
        QVERIFY(outcome.out.isEmpty() && !std::filesystem::exists(folder.path("made.db")));
    }

    void aRunawayQueryCanBeStoppedOrCut()
    {
        RunLibrary runs = libraryOf(twoSteps());
        std::stop_source source;
        const std::jthread stopper([&source] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            source.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, runSql(std::string(endless) + "SELECT count(*) FROM n", runs, 10, {.stop = source.get_token()}));
        const SqlResult cut = runSql(std::string(endless) + "SELECT i FROM n", runs, 3);
        QVERIFY(cut.isCut);
        QCOMPARE(rowsOf(cut.table), u"1\n2\n3"_s);
        QVERIFY(!runSql("VALUES (1), (2), (3)", runs, 3).isCut);
    }

    void joinsLookAtMatchingRowsOnly_data()
    {
        QTest::addColumn<std::string>("key");
        addRow<std::string>("by id", "call.id = item.launch_id");
        addRow<std::string>("by another column", "call.start_us = item.start_us - 2");
    }

    void joinsLookAtMatchingRowsOnly()
    {
        QFETCH(std::string, key);
        MadeTrace trace;
        for (int i = 0; i < 100; ++i)
            trace.call("aten::mm", {10 * i, 5}).kernel("gemm", 10 * i + 1, {10 * i + 3, 1});
        RunLibrary runs = libraryOf(trace);
        // The first condition comes first, and overflows for any other pair than a kernel and its launch.
        const std::string query = "SELECT count(*) FROM events item CROSS JOIN events call WHERE item.kind = 'kernel' "
                                  "AND abs(-9223372036854775807 - (call.id + 0 != item.launch_id + 0)) AND ";
        QCOMPARE(rowsOf(query + key, runs), u"100"_s);
        QVERIFY_THROWS_EXCEPTION(SqlError, rowsOf(query + "+" + key, runs));
    }

    void everyTableHoldsEveryRun_data()
    {
        QTest::addColumn<size_t>("mostEvents");
        addRow<size_t>("all in memory", SIZE_MAX);
        addRow<size_t>("one at a time", 1);
    }

    void everyTableHoldsEveryRun()
    {
        QFETCH(size_t, mostEvents);
        const Scratch folder;
        writeRanks(folder);
        RunLibrary runs = libraryOf(discoverRuns(Names{folder.path()}), mostEvents);
        QCOMPARE(rowsOf("SELECT run, rank, total_us FROM device_items WHERE name = 'gemm'", runs),
                 u"a|0|580\nb|1|1680"_s);
        QCOMPARE(rowsOf("SELECT run, count(*) FROM events JOIN runs USING (run) WHERE straggler GROUP BY run", runs),
                 u"b|14"_s);
        QCOMPARE(rowsOf("SELECT DISTINCT run FROM events WHERE rank = 1", runs), u"b"_s);
        QCOMPARE(rowsOf("SELECT last_rank, wait_us FROM collectives", runs), u"1|550\n1|550"_s);
        CHECK_CONTAINS(plain(runs.diagnostics().at(0).message), "The run “c” is left out");

        const SqlResult apart =
            runSql("SELECT count(*) FROM events a JOIN events b ON b.id = a.launch_id AND b.run = a.run", runs, 1);
        QCOMPARE(rowsOf(apart.table), u"8"_s);
        QVERIFY(apart.diagnostics.empty());
    }

    void likelyMistakesGetAWarning_data()
    {
        QTest::addColumn<std::string>("warning");
        for (const char *query : {"SELECT 1 FROM events a JOIN events b ON b.id = a.launch_id",
                                  "SELECT 1 FROM events WHERE id IN (SELECT parent_id FROM events)",
                                  "SELECT 1 FROM events JOIN steps USING (step)",
                                  "SELECT 1 FROM events e JOIN operators o ON e.operator = o.name"})
            addRow<std::string>(query, "match `run` too");
        addRow<std::string>("SELECT percentile(duration_us, 0.95) FROM events", "the median is 50");
        addRow<std::string>("SELECT count(*) FROM collectives", "1 of 5 ranks is missing (4)");
        addRow<std::string>("SELECT 1 FROM events WHERE kind IN ('kernel', 'memcpy')", "");
        addRow<std::string>("SELECT 1 FROM events JOIN steps USING (run, step)", "");
    }

    void likelyMistakesGetAWarning()
    {
        QFETCH(std::string, warning);
        const Scratch folder;
        const Outcome outcome = run({"sql", QTest::currentDataTag(), MadeJob{.worldSize = 5}.writeInto(folder)});
        QCOMPARE(outcome.err.isEmpty(), warning.empty());
        CHECK_CONTAINS(outcome.err, warning.c_str());
    }

    void rowsSelectOnlyWhatTheyAreSureToName()
    {
        RunLibrary runs = libraryOf(twoSteps());
        const auto linked = [&](std::string_view query, bool isOfSeveralRuns) {
            return linkResult(runSql(query, runs, 100), *runs.analysis(0, {}), isOfSeveralRuns, {});
        };
        QCOMPARE(linked("SELECT row_number() OVER () AS id, name FROM device_items", false).selectsBy, "name");
        QCOMPARE(linked("SELECT name, id FROM events", false).selectsBy, "id");
        QCOMPARE(linked("SELECT name, id FROM events", true).selectsBy, "");
        QCOMPARE(linked("SELECT name, id, run FROM events", true).selectsBy, "id");
    }

    void barsAreToldApart()
    {
        RunLibrary runs = libraryOf(twoSteps());
        const Table table =
            runSql("SELECT run, name, step, start_us, duration_us FROM events WHERE kind = 'kernel'", runs, 9).table;
        QCOMPARE(likelyValues(table), 4U);
        QCOMPARE(likelyLabels(table, 4), 1U);
        QCOMPARE(resultBars(table, 1, 4, 9).categories.at(1).label, "sgemm · step 1");
    }

    void theCommandLineStacksRuns()
    {
        const Scratch folder;
        writeRanks(folder);
        const Outcome stacked = run({"report", folder.path(), "--all-runs", "--table", "device-items", "--where",
                                     "name=gemm", "--columns", "total_us", "--format", "csv"});
        QCOMPARE(QString(stacked.out).remove(u'\r'), u"run,rank,name,total_us\na,0,gemm,580\nb,1,gemm,1680\n"_s);
        CHECK_CONTAINS(stacked.err, "“c” is left out");
        const Outcome queried = run({"sql", "SELECT sum(duration_us) AS busy_us FROM events WHERE name = 'gemm'",
                                     folder.path(), "--run", "b", "--steps", "1-1", "--format", "json"});
        for (const char *part : {R"("schema":1)", R"("table":"sql")", R"("unit":"us")", R"("busy_us":840)"})
            CHECK_CONTAINS(QString(queried.out).remove(u' '), part);
    }

    void eventsAgreeWithTheOtherTables_data() { addCaseRows(); }

    void eventsAgreeWithTheOtherTables()
    {
        QFETCH(std::string, path);
        Discovery discovery = discoverRuns(Names{path});
        discovery.runs.resize(1);
        RunLibrary runs = libraryOf(discovery);
        const AnalysisPtr analysis = runs.analysis(0, {});
        const std::vector<TableSchema> schema = schemaOf(analysis, discovery.runs.front(), {});
        for (const SqlTable &table : sqlTables()) {
            if (table.id)
                QCOMPARE(rowsOf("SELECT count(*) FROM " + table.name, runs).toULongLong(),
                         analysis->table(table.id).rowCount);
        }
        for (const QueryExample &example : examplesFor(schema, analysis->profile()))
            QVERIFY2(!runSql(example.sql, runs, 100).table.columns.empty(), example.title.c_str());
        if (analysis->table(tables::events).rowCount == 0)
            return;
        QCOMPARE(rowsOf("SELECT name FROM events a WHERE NOT EXISTS (SELECT 1 FROM events b WHERE b.id = a.id) "
                        "OR parent_id NOT IN (SELECT id FROM events) "
                        "OR operator IS NOT NULL AND operator NOT IN (SELECT name FROM operators)",
                        runs),
                 QString());
    }

    void completionsStartWithTheNamedTable()
    {
        RunLibrary runs = libraryOf(twoSteps());
        const std::vector<TableSchema> schema = schemaOf(runs.analysis(0, {}), runs.source(0), {});
        QCOMPARE(completionsFor("SELECT la FROM events", "la", schema),
                 (Names{"launch_id", "layer", "layers", "lag("}));
        QCOMPARE(completionsFor("SELECT e.d FROM events e", ".d", schema), Names{"duration_us"});
        QCOMPARE(completionsFor("sel", "sel", schema).front(), "SELECT");
    }
};

LAYERSCOPE_SUITE("core/runs/sql", SqlTest)

} // namespace layerscope::test

#include "tst_sql.moc"
