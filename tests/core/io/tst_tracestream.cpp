#include "core/io/json/tokens.h"
#include "core/io/trace/traceparser.h"
#include "core/io/trace/tracestream.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include <random>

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
                    "{ 'name':'a\\u00e9\\n},{', 'ph':'B', 'ts':'1e3' }",
                    "{}",
                    "17",
                    "{'ph':'X','name':[{'ph':1},{'ph':2}],'ts':[{'ph':1},{'ph':2}],'args':{'n':[{'ph':1},{'ph':2}]}}",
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

} // namespace

class TraceStreamTest : public QObject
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

    /// The parser checks numbers and brackets by itself. Whatever it lets through must be JSON.
    void theParserTakesExactlyWhatIsJson()
    {
        static constexpr std::array<std::string_view, 1> keys = {"n"};
        const Names pieces = {"0", "1", "12345678", "-", ".", "e",   "+",    " ",   ",",
                              ":", "[", "]",        "{", "}", "'s'", "true", "nul", "l"};
        TraceParser parser(keys);
        std::mt19937 random(1);
        size_t taken = 0;
        for (int turn = 0; turn < 40'000; ++turn) {
            std::string value;
            for (size_t left = 1 + random() % 5; left > 0; --left)
                value += pieces[random() % pieces.size()];
            constexpr std::array places = {"[{'ph':'X','ts':@}]", "[{'ph':'X','x':@}]", "[{'args':{'n':@}}]", "[{},@]"};
            const std::string text = json(replaced(places[turn % places.size()], "@", value));
            const std::string padded = text + std::string(TraceParser::padding, '0');
            const bool isTaken = parser.parse({padded.data(), text.size()}, 0);
            QVERIFY2(isTaken == nlohmann::json::accept(text) || contains(value, "e12345678") ||
                         contains(value, "e+12345678"),
                     text.c_str());
            taken += isTaken ? 1 : 0;
        }
        QVERIFY(taken > 1000);
    }

    /// A window that is cut inside a list gets a closing bracket, which is not that list's.
    void noValueTakesTheLastBracket()
    {
        const std::string cut = "[[{}]";
        const std::string padded = cut + std::string(JsonTokens::padding, ' ');
        JsonTokens tokens;
        JsonCursor at = tokens.scan({padded.data(), cut.size()}).value();
        QVERIFY(at.take('['));
        QVERIFY(!at.skipValue(0));

        const std::string trace = json("[{'ph':'X','cat':'\\n','name':[{'ph':'X'},{'ph':'X'}],'ts':1,'dur':2}]");
        const std::string whole = transcriptOf(trace, {trace.size() + 1, 1});
        for (size_t windowBytes = 1; windowBytes < trace.size(); ++windowBytes)
            QCOMPARE(transcriptOf(trace, {windowBytes, 1}), whole);
    }

    void timesAreExact_data()
    {
        using Time = std::optional<Nanos>;
        QTest::addColumn<Time>("nanos");
        addRow<Time>("1700000000000000.123", 1'700'000'000'000'000'123);
        addRow<Time>("12345678.9", 12'345'678'900);
        addRow<Time>("123456789", 123'456'789'000);
        addRow<Time>("0.05", 50);
        addRow<Time>("0.0005", 1);
        addRow<Time>("-0.0015", -2);
        addRow<Time>("1.5e3", 1'500'000);
        addRow<Time>("25E-3", 25);
        for (const char *noTime : {"", "nan", "1e300", "9999999999999999", "1.2.3"})
            addRow<Time>(noTime, std::nullopt);
    }

    void timesAreExact()
    {
        const std::string time = QTest::currentDataTag();
        QTEST(parseMicros(time), "nanos");
        // The parser has a faster way for the usual numbers.
        const std::string text = "[{\"ph\":\"X\",\"ts\":" + time + "}]";
        const std::string padded = text + std::string(TraceParser::padding, '0');
        TraceParser parser({});
        const bool isValid = parser.parse({padded.data(), text.size()}, 0);
        QTEST(isValid ? parser.events().front().time : std::nullopt, "nanos");
    }
};

LAYERSCOPE_SUITE("core/io/tracestream", TraceStreamTest)

} // namespace layerscope::test

#include "tst_tracestream.moc"
