#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "tests/support/support.h"

namespace layerscope::test {

namespace {

void requirePositive(int count)
{
    LAYERSCOPE_ASSERT(count > 0);
}

} // namespace

class TextTest : public QObject
{
    Q_OBJECT

private slots:
    void widthsAreThoseOfATerminal_data()
    {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<size_t>("width");
        addRow<std::string, size_t>("ASCII", "conv1", 5);
        addRow<std::string, size_t>("Chinese", "模型", 4);
        addRow<std::string, size_t>("combining accent", "e\u0301", 1);
        addRow<std::string, size_t>("stray byte", "a\xff", 2);
    }

    void widthsAreThoseOfATerminal()
    {
        QFETCH(std::string, text);
        QTEST(displayWidth(text), "width");
    }

    void invalidBytesBecomeReplacementCharacters()
    {
        QCOMPARE(validUtf8("a\xc0\xaf"
                           "b\xe6\xa8"),
                 "a\uFFFD\uFFFDb\uFFFD\uFFFD");
        QCOMPARE(elideMiddle("模型模型模型", 3), "模…型");
    }

    void insideASentenceOnlyTheFirstCapitalGoes()
    {
        QCOMPARE(inSentence("Host time"), "host time");
        QCOMPARE(inSentence("MACs per call"), "MACs per call");
        QCOMPARE(inSentence("It takes 2 ms in FP32. Most of that is one call."),
                 "it takes 2 ms in FP32. Most of that is one call.");
    }

    void aBrokenInvariantThrows()
    {
        requirePositive(1);
        QVERIFY_THROWS_EXCEPTION(InternalError, requirePositive(0));
    }
};

LAYERSCOPE_SUITE("core/support/text", TextTest)

} // namespace layerscope::test

#include "tst_text.moc"
