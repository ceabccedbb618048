#include "core/support/errors.h"
#include "tests/support/support.h"

namespace layerscope::test {
namespace {

Table tableOf(const ColumnSpec &spec, const std::vector<Value> &values)
{
    TableBuilder builder;
    for (const Value &value : values)
        builder.addRow().set(spec, value);
    return builder.finish();
}

} // namespace

class TableTest : public QObject
{
    Q_OBJECT

private slots:
    void aColumnSaysHowItAddsUp()
    {
        const std::vector<Value> values = {2, Value(), 5};
        QCOMPARE(tableOf(col::hostSelf, values).total(col::hostSelf), 7.0);
        QCOMPARE(tableOf(col::median, values).total(col::median), Number());
        QCOMPARE(tableOf(col::hostTotal, values).total(col::hostTotal), Number());
        QCOMPARE(tableOf(col::hostTotal, values).total(col::hostTotal, Overlap::None), 7.0);
    }

    void whatIsAbsentAddsUpToNothing()
    {
        QCOMPARE(tableOf(col::hostSelf, {Value(), Value()}).total(col::hostSelf), Number());
    }

    void oneKeyCanHaveSeveralMeanings()
    {
        const Table steps = tableOf(col::stepLength, {3, 4});
        QCOMPARE(steps.findByKey("host_total_us")->number(1), 4.0);
        QCOMPARE(steps.total(col::stepLength), 7.0);
        QVERIFY(!steps.find(col::hostTotal));
        QVERIFY_THROWS_EXCEPTION(InternalError, steps.at(col::hostTotal));
    }
};

LAYERSCOPE_SUITE("core/table/table", TableTest)

} // namespace layerscope::test

#include "tst_table.moc"
