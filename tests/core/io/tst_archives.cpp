#include "core/readers/discovery.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// A trace whose only operator has this name. It is longer than what an archive's listing keeps of a member.
std::string traceOf(const std::string &name)
{
    return json("[{'ph':'i','ts':0}," + std::string(300'000, ' ') + "{'ph':'X','name':'" + name + "','ts':0,'dur':5}]");
}

/// Packs the traces a.json, b.json and c.json as the script says, and gives a line RUN,OPERATOR for each run in
/// `packed`.
Outcome afterPacking(const std::string &script, const std::string &packed)
{
    const Scratch folder;
    for (const std::string name : {"a", "b", "c"})
        folder.write(name + ".json", traceOf("op_" + name));
    const std::string listing = R"sh(
        export LC_ALL=C
        firstColumn() { "$0" report $packed --format csv "$@" | tail -n +2 | cut -d, -f1; }
        for run in $(firstColumn --table runs); do echo "$run,$(firstColumn --run $run --table operators)"; done)sh";
    return shell(folder, fmt::format("set -e; {}; packed={}{}", script, packed, listing));
}

/// A script that sets one byte of a file.
std::string setByte(std::string_view file, size_t offset, int value)
{
    return fmt::format(R"(printf '\{:o}' | dd of={} bs=1 seek={} conv=notrunc status=none)", value, file, offset);
}

} // namespace

/// Archives, compression and standard input.
class ArchivesTest : public QObject
{
    Q_OBJECT

private slots:
    void everyCompressionOpens_data()
    {
        QTest::addColumn<std::string>("script");
        addRow("xz", std::string("xz <a.json >x"));
        addRow("bzip2", std::string("bzip2 <a.json >x"));
        addRow("a long window", std::string("cat a.json | zstd --long=28 >x"));
        addRow("a skippable frame", std::string(R"((printf 'P*M\030\002\0\0\0ab'; zstd <a.json) >x)"));
        addRow("tar.xz", std::string("tar cJf x a.json"));
        addRow("tar.bz2", std::string("tar cjf x a.json"));
    }

    void everyCompressionOpens()
    {
        QFETCH(std::string, script);
        const Outcome result = afterPacking(script, "x");
        CHECK_CONTAINS(result.out, "op_a");
        QCOMPARE(result.err, QString());
    }

    void aDamagedHeaderLosesOnlyItsMember()
    {
        constexpr size_t block = 512;
        const size_t secondHeader = block + (traceOf("op_a").size() + block - 1) / block * block;
        const Outcome result =
            afterPacking("tar cf x.tar a.json b.json c.json; " + setByte("x.tar", secondHeader, 'z'), "x.tar");
        CHECK_CONTAINS(result.out, "op_a");
        CHECK_CONTAINS(result.out, "op_c");
        CHECK_CONTAINS(result.err, "A header in the archive is damaged");
    }

    void anUnreadableMemberIsNamed()
    {
        constexpr size_t methodAt = 8;
        constexpr int unknownMethod = 77;
        const Outcome result =
            afterPacking("zip -q x.zip a.json b.json; " + setByte("x.zip", methodAt, unknownMethod), "x.zip");
        CHECK_CONTAINS(result.out, "op_b");
        CHECK_CONTAINS(result.err, "x.zip/a.json: It cannot be unpacked");
    }

    void linksAreFollowedOnlyInside()
    {
        const Outcome result = afterPacking("ln a.json hard.json; ln -s a.json soft.json; ln -s $PWD/b.json out.json; "
                                            "tar czf x a.json hard.json soft.json out.json",
                                            "x");
        QCOMPARE(result.out.count(u"op_a"_s), 3);
        QVERIFY(!result.out.contains(u"op_b"_s));
        CHECK_CONTAINS(result.err, "out.json: It is a link");
    }

    void namesDoNotDependOnTheLocale()
    {
        const Outcome result =
            afterPacking("mv a.json modèle.json; LC_ALL=C.UTF-8 python3 -m zipfile -c x modèle.json b.json", "x");
        CHECK_CONTAINS(result.out, "modèle,op_a");
    }

    void anArchiveInAFolderOpens()
    {
        const Outcome result =
            afterPacking("mkdir d; tar czf d/x.tgz a.json; zip -q d/weights.pt b.json; mv c.json d", "d");
        CHECK_CONTAINS(result.out, "op_a");
        CHECK_CONTAINS(result.out, "op_c");
        QVERIFY(!result.out.contains(u"op_b"_s));
    }

    void eachOfManyMembersKeepsItsContent()
    {
        const Scratch folder;
        for (int n = 1; n <= 30; ++n)
            folder.write(fmt::format("d/run{}.json", n), replaced(traceOf("op"), ":5}", fmt::format(":{}}}", n)));
        QCOMPARE(shell(folder, "tar czf x d").status, 0);
        const QString unpacked = run({"report", folder.path("d"), "--table", "runs", "--format", "csv"}).out;
        QCOMPARE(unpacked.count(u'\n'), 31);
        QCOMPARE(run({"report", folder.path("x"), "--table", "runs", "--format", "csv"}).out, unpacked);
    }

    void aCutBzip2FileIsNotCalledEmpty()
    {
        CHECK_CONTAINS(afterPacking("bzip2 <a.json | head -c 60 >x", "x").err, "cut short or damaged");
    }

    void aDashIsStandardInput()
    {
        const Scratch folder;
        folder.write("a.json", traceOf("op_a"));
        CHECK_CONTAINS(shell(folder, "cat a.json | \"$0\" report -").out, "op_a");
        CHECK_CONTAINS(shell(folder, "tar cz a.json | \"$0\" report -").out, "op_a");
        const Outcome empty = shell(folder, "\"$0\" report - </dev/null");
        QCOMPARE(empty.status, 3);
        CHECK_CONTAINS(empty.err, "stdin");
    }
};

LAYERSCOPE_SUITE("core/io/archives", ArchivesTest)

} // namespace layerscope::test

#include "tst_archives.moc"
