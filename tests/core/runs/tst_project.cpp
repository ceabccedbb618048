#include "core/runs/projectfile.h"
#include "core/support/errors.h"
#include "tests/support/support.h"
#include "ui/session/savefile.h"
#include "ui/style/text.h"

#include <csignal>
#include <filesystem>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace layerscope::test {

namespace {

std::string version1()
{
    return contentsOf(LAYERSCOPE_SOURCE_DIR "/tests/core/runs/version1.layerscope");
}

} // namespace

class ProjectTest : public QObject
{
    Q_OBJECT

private slots:
    void version1OpensWhole()
    {
        const Scratch folder;
        const std::string file = folder.write("work/p.layerscope", version1());
        const Project project = readProject(file);
        const Entry &first = project.entries.at(0);
        QCOMPARE(first.location.file, folder.path("work/runs/plain/convnet-plain.json"));
        QCOMPARE(project.entries.at(1).location.paths, Names{folder.path("work/") + "\xff"});
        QCOMPARE(first.notes.at(0).text, "Try <b>groups</b>");
        QVERIFY((first.scope == StoredScope{.steps = StepRange{1, 4}, .range = Span{1000, 90000}, .metric = "macs"}));
        QCOMPARE(project.compared(), (std::vector{EntryId(1), EntryId(4)}));
        QCOMPARE(project.devices.at("onnxruntime host").peakCompute, 100.5);
        // Nothing was lost on the way in.
        QCOMPARE(projectText(project, file), version1());
    }

    void anEditorsEncodingDoesNotMatter()
    {
        const Scratch folder;
        const Project clean = readProject(folder.write("a.layerscope", version1()));
        QVERIFY(readProject(folder.write("b.layerscope", "\xEF\xBB\xBF" + replaced(version1(), "\n", "\r\n"))) ==
                clean);
    }

    void badFilesAreRefusedWithTheirCause_data()
    {
        QTest::addColumn<std::string>("text");
        addRow("version 2, from a later Layerscope", json("{'layerscope_project': 2, 'runs': 'anything'}"));
        addRow("no Layerscope project", json("{'traceEvents': []}"));
        addRow("damaged project: parse error at line 21", version1().substr(0, version1().find("\"on\"") + 9));
        addRow("key 'file' not found", replaced(version1(), "\"file\"", "\"flie\""));
        addRow("type must be string, but is null", replaced(version1(), "\"Unoptimised\"", "null"));
        addRow("an id of its own", replaced(version1(), "\"id\": 4", "\"id\": 1"));
        addRow("end before they start", replaced(version1(), "\"last_step\": 4", "\"last_step\": 0"));
        addRow("the block", replaced(version1(), "^/stem", "(stem"));
    }

    void badFilesAreRefusedWithTheirCause()
    {
        QFETCH(const std::string, text);
        const Scratch folder;
        const Outcome outcome = run({"compare", folder.write("p.layerscope", text)});
        QCOMPARE(outcome.status, 3);
        CHECK_CONTAINS(outcome.err, "p.layerscope: ");
        CHECK_CONTAINS(outcome.err, QTest::currentDataTag());
    }

    void aLaterVersionIsNeverWrittenOver()
    {
        const Scratch folder;
        const std::string later = json("{'layerscope_project': 2}");
        const std::string file = folder.write("p.layerscope", later);
        QVERIFY_THROWS_EXCEPTION(FileError, saveProject({}, fromPath(file)));
        QCOMPARE(contentsOf(file), later);
    }

    void aKillDuringSavingLeavesTheOldFileWhole()
    {
        const Scratch folder;
        const std::string file = folder.write("p.layerscope", version1());
        Project changed = readProject(file);
        changed.entries.front().note = std::string(100'000, 'x');
        for (const rlim_t bytes : {0, 1, 5000, 100'000}) {
            const pid_t child = fork();
            if (child == 0) {
                // The kernel stops the write after that many bytes, and the process dies there without any clean-up.
                std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
                const rlimit limit{.rlim_cur = bytes, .rlim_max = bytes};
                setrlimit(RLIMIT_FSIZE, &limit);
                saveProject(changed, fromPath(file));
                _exit(0);
            }
            int status = 0;
            waitpid(child, &status, 0);
            QVERIFY(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
            QCOMPARE(contentsOf(file), version1());
        }
        saveProject(changed, fromPath(file));
        QVERIFY(readProject(file) == changed);
    }

    void runsOfOneNameGoByTheirFolders()
    {
        const auto entry = [](const std::string &file, const std::string &name, const std::string &label = {}) {
            return Entry{
                .location = {.paths = {}, .file = file}, .name = name, .isAlone = name != "rank0", .label = label};
        };
        QCOMPARE(labelsOf({entry("/w/fp32/a", "net"), entry("/w/int8/a", "qat")}), (Names{"net", "qat"}));
        QCOMPARE(labelsOf({entry("/w/fp32/a", "net"), entry("/w/fp16/a", "net"), entry("/w/int8/a", "qat")}),
                 (Names{"fp32", "fp16", "int8"}));
        QCOMPARE(labelsOf({entry("/w/one/a", "rank0"), entry("/w/two/a", "rank0")}), (Names{"one/rank0", "two/rank0"}));
        QCOMPARE(labelsOf({entry("/w/a", "x", "Mine"), entry("/w/b", "y", "Mine")}), (Names{"Mine", "Mine (2)"}));
    }

    void aMovedRunIsFoundByItsContent()
    {
        const Scratch folder;
        const auto trace = [](const std::string &name) {
            return json("[{'ph':'X','name':'" + name + "','ts':0,'dur':1}]");
        };
        const Names paths = {folder.write("old/a/t.json", trace("mine"))};
        const RunSource source = discoverRuns(paths).runs.front();
        const RunLocation old = locationOf(source, paths);
        const std::string fingerprint = fingerprintOf(source, {});
        folder.write("new/a/t.json", trace("else"));
        std::filesystem::rename(folder.path("old/a"), folder.path("new/b"));
        QVERIFY_THROWS_EXCEPTION(FileError, searchAt(old, {}));
        QCOMPARE(locateIn(folder.path("new"), old, fingerprint, {}, {}).paths, Names{folder.path("new/b/t.json")});
        // Two have its name, and neither its content.
        QVERIFY_THROWS_EXCEPTION(FileError, locateIn(folder.path("new"), old, "other", {}, {}));
        // The only namesake there is another run of the project.
        const RunLocation taken{.paths = {}, .file = folder.path("new/a/t.json")};
        QVERIFY_THROWS_EXCEPTION(FileError, locateIn(folder.path("new/a"), old, fingerprint, {taken}, {}));
    }

    void bookmarksHoldInAnotherReading_data() { addFixtureRows({"tensorrt", "pytorch", "paddle"}); }

    void bookmarksHoldInAnotherReading()
    {
        QFETCH(const std::string, path);
        const auto subjectsIn = [](const Analysis &analysis) {
            Refs refs = {Ref(analysis.profile().id, NodeId(analysis.profile().calls.nodes.size() - 1))};
            for (const TableKind &kind : analysis.run()->tables) {
                if (analysis.table(kind.id).rowCount > 0)
                    appendAll(refs, analysis.table(kind.id).subjectsOf(0));
            }
            return refs;
        };
        const AnalysisPtr first = analysisAt(path);
        const AnalysisPtr again = analysisAt(path);
        std::vector<Bookmark> bookmarks = {{.kind = "layer", .path = {"gone"}}};
        for (const Ref ref : subjectsIn(*first))
            bookmarks.push_back(bookmarkOf(*first, ref));
        QVERIFY(refsOf(*again, bookmarks) == subjectsIn(*again));
    }
};

LAYERSCOPE_SUITE("core/runs/project", ProjectTest)

} // namespace layerscope::test

#include "tst_project.moc"
