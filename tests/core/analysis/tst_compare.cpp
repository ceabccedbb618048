#include "core/analysis/compare/difftable.h"
#include "core/present/charts/comparisoncharts.h"
#include "core/present/comparisontext.h"
#include "core/support/containers.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/format.h>

#include <set>

namespace layerscope::test {
namespace {

/// A PyTorch trace in which each operator runs once a step, for these lengths.
AnalysisPtr stepsOf(const std::map<std::string, std::vector<int>> &operators)
{
    Names events;
    for (size_t step = 0; step < operators.begin()->second.size(); ++step) {
        size_t time = 10'000 * step;
        events.push_back(fmt::format("{{'ph':'X','cat':'user_annotation','name':'ProfilerStep#{}','ts':{},'dur':9000}}",
                                     step, time));
        for (const auto &[name, lengths] : operators) {
            time += 1000;
            events.push_back(
                fmt::format("{{'ph':'X','cat':'cpu_op','name':'{}','ts':{},'dur':{},'args':{{'External id':{}}}}}",
                            name, time, lengths[step], time));
        }
    }
    return analysisOf({{"t", json("[" + join(events, ",") + "]")}});
}

std::multiset<double> deltasOf(const Comparison &comparison, double sign)
{
    std::multiset<double> deltas;
    for (const double delta : comparison.table.numbers(col::delta))
        deltas.insert(sign * delta);
    return deltas;
}

/// The sum of a trtexec profile's averages, read without any of our code.
double microsInProfile(const std::string &path)
{
    double sum = 0;
    const QJsonArray entries = QJsonDocument::fromJson(QByteArray::fromStdString(contentsOf(path))).array();
    for (const auto &entry : entries)
        sum += 1000 * entry[u"averageMs"].toDouble();
    return sum;
}

Rows baseRowsOf(const Comparison &comparison)
{
    Rows rows;
    for (const MatchedSet &set : comparison.sets)
        appendAll(rows, set.rows[baseSide]);
    std::ranges::sort(rows);
    return rows;
}

} // namespace

class CompareTest : public QObject
{
    Q_OBJECT

private slots:
    void diffMatchesThroughOrigins()
    {
        const ComparisonPtr result =
            compare(analysisAt(sample("onnxruntime-plain")), analysisAt(sample("onnxruntime-fused")));
        QCOMPARE(std::ranges::count(result->sets, Match::Origins, &MatchedSet::match), 12);
        QCOMPARE(std::ranges::count(result->sets, Match::NewOnly, &MatchedSet::match), 1);
        QVERIFY(outline(result->table, {"name", "base", "new", "delta", "changes"})
                    .startsWith(u"/block1/conv2/Conv +3|89|40|-49|fusion\n"_s));
        QCOMPARE(fusionMapOf(*result, 0).columns[0].cards.size(), 4U);
        CHECK_CONTAINS(plain(headlinesOf(*result).front()), "Median latency");
    }

    void diffFallsBackToShapesAndWarns()
    {
        Files renamed;
        for (const char *file : {"tensorrt/net.graph.json", "tensorrt/net.profile.json"})
            renamed.emplace_back(
                afterLast(file, "/"),
                replaced(replaced(replaced(contentsOf(fixture(file)), "/body/", "/x/"), "/head/", "/y/"),
                         "Reformatting", "Re"));
        const ComparisonPtr result = compare(analysisAt(fixture("tensorrt")), analysisOf(renamed));
        QVERIFY(std::ranges::count(result->sets, Match::Shape, &MatchedSet::match) >= 3);
        CHECK_CONTAINS(plain(result->diagnostics.at(0).message), "models may differ");
    }

    void aChangeWithinTheSpreadIsNoise()
    {
        // Both grow by 10 µs, but one varies by more than that from step to step.
        const auto base = stepsOf({{"noisy", {60, 80, 100, 120, 140}}, {"steady", {99, 100, 100, 101, 102}}});
        const auto next = stepsOf({{"noisy", {70, 90, 110, 130, 150}}, {"steady", {109, 110, 110, 111, 112}}});
        const QString rows = outline(compare(base, next)->table, {"name", "delta", "within_noise"});
        CHECK_CONTAINS(rows, "noisy|10|yes");
        CHECK_CONTAINS(rows, "steady|10|no");
    }

    void aComparisonCanBeCancelled()
    {
        const AnalysisPtr run = stepsOf({{"op", {100}}});
        const ComparisonPtr whole = compare(run, run);
        std::stop_source source;
        source.request_stop();
        const Task cancelled{.stop = source.get_token()};
        QVERIFY_THROWS_EXCEPTION(Cancelled, compare(run, run, {}, Measure::OfTable, cancelled));
        QVERIFY_THROWS_EXCEPTION(Cancelled, matchRows(whole->runs, whole->rowsOf, cancelled));
        QVERIFY_THROWS_EXCEPTION(Cancelled, diffTable(*whole, cancelled));
    }

    void oneStepCannotTellNoise()
    {
        const ComparisonPtr result = compare(stepsOf({{"op", {100}}}), stepsOf({{"op", {101}}}));
        CHECK_CONTAINS(outline(result->table, {"name", "delta", "within_noise"}), "op|1|-");
    }

    void eachSideAddsUpToWhatTheFileSays()
    {
        const ComparisonPtr result = compare(analysisAt(fixture("tensorrt-unfused")), analysisAt(fixture("tensorrt")));
        const double base = microsInProfile(fixture("tensorrt-unfused/unfused.profile.json"));
        const double next = microsInProfile(fixture("tensorrt/net.profile.json"));
        QCOMPARE_GT(base, next);
        QCOMPARE(result->table.total(col::baseCost).value(), base);
        QCOMPARE(result->table.total(col::newCost).value(), next);
        QCOMPARE(result->totals[baseSide].value(), base);
        QCOMPARE(result->totals[newSide].value(), next);
    }

    void aRunEqualsItself_data() { addCaseRows(); }

    void aRunEqualsItself()
    {
        QFETCH(std::string, path);
        const ComparisonPtr same = compare(analysisAt(path), analysisAt(path));
        const Numbers deltas = same->table.numbers(col::delta);
        QVERIFY(!deltas.empty());
        QCOMPARE(deltas, Numbers(deltas.size(), 0.0));
        QCOMPARE_GT(same->totals[baseSide], 0.0);
    }

    void comparisonsAreSymmetricAndLoseNoRow()
    {
        std::vector<ComparisonPtr> withItself;
        for (const std::string &folder : allCases()) {
            const AnalysisPtr run = analysisAt(folder);
            withItself.push_back(compare(run, run));
        }
        size_t compared = 0;
        for (const ComparisonPtr &first : withItself) {
            for (const ComparisonPtr &second : withItself) {
                if (first->rowsOf != second->rowsOf || first->unit != second->unit)
                    continue;
                const AnalysisPtr base = first->runs[baseSide];
                const AnalysisPtr next = second->runs[baseSide];
                const ComparisonPtr forward = compare(base, next, first->rowsOf);
                const ComparisonPtr backward = compare(next, base, first->rowsOf);
                const std::string pair = titleOf(*forward);
                QVERIFY2(baseRowsOf(*forward) == base->table(first->rowsOf).allRows(), pair.c_str());
                QVERIFY2(deltasOf(*forward, 1) == deltasOf(*backward, -1), pair.c_str());
                ++compared;
            }
        }
        QCOMPARE_GT(compared, 100U);
    }
};

LAYERSCOPE_SUITE("core/analysis/compare", CompareTest)

} // namespace layerscope::test

#include "tst_compare.moc"
