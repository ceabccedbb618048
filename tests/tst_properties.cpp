#include "core/analysis/comparison.h"
#include "core/analysis/timelineindex.h"
#include "core/analysis/tree.h"
#include "core/io/tracestream.h"
#include "core/readers/trace/nesting.h"
#include "core/support/text.h"
#include "tests/support.h"
#include "ui/text.h"

#include <QTest>
#include <filesystem>
#include <fmt/core.h>
#include <rapidcheck.h>
#include <set>

namespace layerscope::test {

namespace {

struct Transcript : TraceSink {
    void take(std::span<const TraceEvent> events, double) override
    {
        for (const TraceEvent &event : events)
            text += fmt::format("{} {} {} {} {} @{}\n", event.phase, event.name, event.time.value_or(-1),
                                event.duration, event.text(0), event.offset);
    }
    void takeMember(std::string_view key, std::string_view value) override
    {
        text += fmt::format("{}={}\n", key, value);
    }
    std::string text;
};

std::string transcriptOf(const std::string &trace, const StreamOptions &options)
{
    static constexpr std::array<std::string_view, 1> keys = {"n"};
    Transcript transcript;
    Diagnostics diagnostics;
    streamTrace(InputFile::inMemory("t", trace), {keys}, transcript, diagnostics, {}, options);
    for (const Diagnostic &diagnostic : diagnostics)
        transcript.text += diagnostic.message;
    return transcript.text;
}

std::string randomTrace(bool isValid)
{
    Names pieces = {"{'ph':'X','name':'plain','pid':1,'ts':1.5,'dur':2,'args':{'n':7}}",
                    "{ 'name':'a\\u00e9\\n},{', 'ph':'B', 'ts':'1e3' }", "{}", "17",
                    "{'ph':'i','ts':-4,'args':{'list':[{'name':1},{'name':2},{'ph':'X'}],'n':'x'}}"};
    if (!isValid)
        pieces.insert(pieces.end(),
                      {"{'ph':'X','name':'say 'hi'','pid':1,'ts':1}", "{'ph':'X','ts':2,'args':{,'n':nan,'m':}}",
                       "{'ph':'X','ts' 3 ]", "", "{'ph':'X','name':'C:\\users\xff','ts':1,'x':[01,tru]}"});
    const auto events = *rc::gen::container<Names>(rc::gen::elementOf(pieces));
    const std::string trace =
        json("{'a':[1],'traceEvents':[" + join(events, *rc::gen::element<std::string>(",", " ,\n  ")) + "],'z':2}");
    return isValid ? trace : trace.substr(0, trace.size() - *rc::gen::inRange<size_t>(0, 20));
}

void addRandomSlices(Profile &profile)
{
    profile.axes.add({"Test"});
    const TrackId track = profile.tracks.add({"Track"});
    for (int count = *rc::gen::inRange(1, 600); count > 0; --count)
        profile.events.add(track, {}, Role::Operator, *rc::gen::resize(100, rc::gen::inRange<Nanos>(0, 5000)),
                           *rc::gen::inRange<Nanos>(0, 60));
}

} // namespace

class PropertiesTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", u"seed=1"_s).toUtf8()); }

    /// One window that holds the whole file takes the repairing path, so this also sets that against the fast one.
    void windowsAndThreadsChangeNothing()
    {
        for (const bool isValid : {true, false}) {
            QVERIFY(rc::check([&] {
                const std::string trace = randomTrace(isValid);
                const std::string whole = transcriptOf(trace, {trace.size() + 1, 1});
                RC_ASSERT(transcriptOf(trace, {*rc::gen::resize(100, rc::gen::inRange<size_t>(1, 400)),
                                               *rc::gen::inRange<size_t>(1, 5)}) == whole);
                RC_ASSERT(!isValid || !contains(whole, "Invalid"));
            }));
        }
    }

    void timesAreExact()
    {
        for (const auto &[text, nanos] :
             {std::pair<const char *, Nanos>("1700000000000000.123", 1'700'000'000'000'000'123),
              {"0.0005", 1},
              {"-0.0015", -2},
              {"1.5e3", 1'500'000},
              {"25E-3", 25}})
            QCOMPARE(parseMicros(text), nanos);
        for (const char *text : {"", "nan", "1e300", "9999999999999999", "1.2.3"})
            QVERIFY2(!parseMicros(text), text);
    }

    void theTimelineAgreesWithBruteForce()
    {
        QVERIFY(rc::check([] {
            Profile profile;
            addRandomSlices(profile);
            const TimelineIndex index = buildTimelineIndex(profile);
            const Nanos bucket = Nanos(1) << *rc::gen::resize(100, rc::gen::inRange(0, 12));
            size_t count = 0;
            for (const Lane &lane : index.lanes.front()) {
                std::map<Nanos, Nanos> longest;
                std::map<Nanos, Nanos> drawn;
                for (size_t i = 0; i < lane.size(); ++i, ++count) {
                    RC_ASSERT(i == 0 || lane[i - 1].span.end <= lane[i].span.start);
                    longest[lane[i].span.start / bucket] =
                        std::max(longest[lane[i].span.start / bucket], lane[i].span.length());
                }
                std::vector<Lane::Slice> slices;
                lane.visible({0, 6000}, bucket, slices);
                for (const Lane::Slice &slice : slices)
                    drawn[slice.span.start / bucket] = slice.span.length();
                RC_ASSERT(drawn == longest);
            }
            RC_ASSERT(count == profile.events.size());
        }));
    }

    void theInnermostSliceAgreesWithBruteForce()
    {
        QVERIFY(rc::check([] {
            Profile profile;
            addRandomSlices(profile);
            std::vector<EventId> slices;
            for (const EventId id : profile.events.ids())
                slices.push_back(id);
            Parents parents(slices.size());
            Nesting nesting(profile.events, slices, parents);
            for (const Nanos time :
                 *rc::gen::container<std::vector<Nanos>>(rc::gen::resize(100, rc::gen::inRange<Nanos>(0, 5100)))) {
                EventId last;
                for (const EventId slice : nesting.order())
                    last = profile.events.span(slice).holds(time) ? slice : last;
                RC_ASSERT(nesting.innermostAt(TrackId(0), time).index() == last.index());
            }
        }));
    }

    void aCutFileWarnsOrIsRefused()
    {
        for (const char *name :
             {"tensorrt/net.profile.json", "pytorch/gpu.pt.trace.json", "paddle/worker.paddle_trace.json",
              "paddle-protobuf/worker.paddle_trace.pb", "onnxruntime-gpu/profile.json", "tensorflow-gpu/stats.pbtxt",
              "tensorflow-xplane/host.xplane.pb", "netrans-report/net.profile.json",
              "../../resources/samples/npu-synthetic/detector.npd"}) {
            const std::string whole(trimmed(contentsOf(fixture(name))));
            const std::string bytes =
                contains(name, ".pb") && !contains(name, ".pbtxt") ? contentsOf(fixture(name)) : whole;
            for (size_t length = 0; length < bytes.size(); ++length) {
                const Files cut = {{"file", bytes.substr(0, length)}};
                QVERIFY2(!refusalOf(cut).isEmpty() || !warningsOf(analysisOf(cut)).isEmpty(),
                         fmt::format("{} at {}", name, length).c_str());
            }
        }
    }

    void theTreesPartsAddUp()
    {
        for (const std::string &folder : allCases()) {
            const AnalysisPtr run = analysisAt(folder);
            const Tree tree = buildTree(*run, {Grouping::Scope});
            for (const Tree::Entry &entry : *tree.entries) {
                double inChildren = 0;
                for (const uint32_t child : entry.children)
                    inChildren += tree[child].cost.value_or(0);
                QVERIFY2(inChildren <= entry.cost.value_or(0) + 1e-6, (folder + " " + entry.name).c_str());
                QVERIFY2(entry.kind != NodeKind::Group || std::abs(inChildren - entry.cost.value_or(0)) < 1e-6,
                         entry.name.c_str());
            }
        }
    }

    void comparisonsAreSymmetricAndLoseNothing()
    {
        std::vector<AnalysisPtr> runs;
        for (const std::string &folder : allCases())
            runs.push_back(analysisAt(folder));
        size_t compared = 0;
        for (const AnalysisPtr &base : runs) {
            const ComparisonPtr same = compare(base, base);
            for (size_t row = 0; row < same->table.rowCount; ++row)
                QCOMPARE(same->table.number(col::delta, row).value_or(0), 0.0);
            for (const AnalysisPtr &next : runs) {
                if (same->rowsOf != compare(next, next)->rowsOf || same->unit != compare(next, next)->unit)
                    continue;
                const ComparisonPtr forward = compare(base, next, same->rowsOf);
                const ComparisonPtr backward = compare(next, base, same->rowsOf);
                std::multiset<double> deltas[2];
                Rows rows;
                for (size_t row = 0; row < forward->table.rowCount; ++row) {
                    deltas[0].insert(forward->table.number(col::delta, row).value_or(0));
                    deltas[1].insert(-backward->table.number(col::delta, row).value_or(0));
                    rows.insert(rows.end(), forward->sets[row].rows[0].begin(), forward->sets[row].rows[0].end());
                }
                std::ranges::sort(rows);
                QCOMPARE(rows, base->table(same->rowsOf).allRows());
                QCOMPARE(deltas[0], deltas[1]);
                QCOMPARE(*forward->table.sum("base"), *same->totals[0]);
                ++compared;
            }
        }
        QVERIFY(compared > 100);
    }
};
LAYERSCOPE_SUITE("properties", PropertiesTest)

} // namespace layerscope::test

#include "tst_properties.moc"
