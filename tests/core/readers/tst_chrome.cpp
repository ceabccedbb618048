#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

class ChromeTest : public QObject
{
    Q_OBJECT

private slots:
    void chromeNestsInNanoseconds()
    {
        const auto run = analysisAt(fixture("chrome"));
        QCOMPARE(outline(run, tables::operators, {"name", "host_total_us", "host_self_us"}),
                 u"outer|10|9.999\ninner|0.001|0.001\nlate|5|5\npair|3|3\nwait|6|6"_s);
        QCOMPARE(run->profile().timeline.flows.size(), 1U);
        QCOMPARE(run->profile().timeline.counters.front().samples.front().value, 4.0);
        QCOMPARE(run->format().eventDetails(EventId(3), {}).front().value, "ok");
        QCOMPARE(warningsOf(run), QString());
    }

    void asyncIdsAreGlobalUnlessMarkedLocal()
    {
        const auto across = [](const std::string &id) {
            const std::string common = "'cat':'net','name':'fetch'," + id;
            return analysisOf({{"t", json("[{'ph':'b','pid':1,'ts':2," + common + "},{'ph':'e','pid':2,'ts':9," +
                                          common + "},{'ph':'X','name':'other','pid':1,'ts':0,'dur':30}]")}});
        };
        for (const char *id : {"'id':'0x1'", "'id2':{'global':'0x1'}"}) {
            CHECK_CONTAINS(outline(across(id), tables::operators, {"name", "host_total_us"}), "fetch|7");
            QCOMPARE(warningsOf(across(id)), QString());
        }
        QVERIFY(!warningsOf(across("'id2':{'local':'0x1'}")).isEmpty());
    }

    void aSumThatOverflowsIsAbsent()
    {
        Names events;
        for (int thread = 0; thread < 5000; ++thread)
            events.push_back("{'ph':'X','name':'ages','ts':0,'dur':2e12,'tid':" + std::to_string(thread) + "}");
        const auto run = analysisOf({{"t", json("[" + join(events, ",") + "]")}});
        QCOMPARE(outline(run, tables::operators, {"calls", "host_total_us"}), u"5000|-"_s);
        CHECK_CONTAINS(warningsOf(run), "cannot be right");
    }

    void chromeWarnsAboutWhatItCannotPair()
    {
        const auto run = analysisOf({{"t", json("[{'ph':'E','ts':1},{'ph':'B','name':'open','ts':2},{'ph':'X','name':'"
                                                "bad','ts':3,'dur':-1},{'ph':'i','ts':9},")}});
        QCOMPARE(outline(run, tables::operators, {"name", "host_total_us"}), u"open|7"_s);
        QCOMPARE(run->profile().diagnostics.warningCount(), 3U);
        CHECK_CONTAINS(refusalOf({{"t", json("{'traceEvents':[]}")}}), "no slice");
    }
};

LAYERSCOPE_SUITE("core/readers/chrome", ChromeTest)

} // namespace layerscope::test

#include "tst_chrome.moc"
