#pragma once

#include "core/analysis/analysis.h"

#include <QTemporaryDir>
#include <QTest>

namespace layerscope::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();
std::map<std::string, SuiteFactory> &suites();

#define LAYERSCOPE_SUITE(name, Class)                                                                                  \
    static const bool registered =                                                                                     \
        layerscope::test::suites().emplace(name, [] { return std::unique_ptr<QObject>(new (Class)); }).second;

std::string fixture(const std::string &name);
std::string sample(const std::string &name);
std::string contentsOf(const std::string &path);
/// JSON written with single quotes, which are easier to read in C++.
std::string json(std::string text);
/// Every synthetic fixture and every sample, a folder each.
Names allCases();

/// A row of a `_data()` function. The values must have exactly the columns' types.
template <class... T>
void addRow(const char *tag, const T &...values)
{
    (QTest::newRow(tag) << ... << values);
}

// These add a column `path`, and a row for each fixture or case.
void addFixtureRows(TextList names);
void addCaseRows();

using Files = std::vector<std::pair<std::string, std::string>>;
// Both throw if the profile does not pass validate().
/// Reads files that exist only in memory, given as names and contents.
AnalysisPtr analysisOf(const Files &files, const Scope &scope = {});
AnalysisPtr analysisAt(const std::string &path, const Scope &scope = {});
/// The message with which the files are refused; empty if they load.
QString refusalOf(const Files &files);

/// One line a row, with these columns between bars. Null is a dash.
QString outline(const Table &table, TextList columns);
QString outline(const AnalysisPtr &analysis, TableId id, TextList columns);
QString warningsOf(const AnalysisPtr &analysis);
bool hasFinding(const AnalysisPtr &analysis, std::string_view rule);

struct Outcome {
    int status;
    QString out;
    QString err;
};
Outcome run(const Names &words);

/// A folder that is removed with this object.
class Scratch
{
public:
    std::string path(const std::string &name = {}) const;
    /// Creates the folders on the way, and gives the path.
    std::string write(const std::string &name, const std::string &bytes) const;

private:
    QTemporaryDir m_folder;
};

/// Runs a script in the folder, with the program as $0.
Outcome shell(const Scratch &folder, const std::string &script);
/// The pieces of text in a drawing, one a line.
QString textOfSvg(const std::string &svg);

// Protobuf's wire format, for fixtures.
std::string varintField(uint32_t number, uint64_t value);
std::string bytesField(uint32_t number, const std::string &bytes);

struct OnnxNodeSpec {
    std::string name;
    std::string type;
    Names inputs;
    Names outputs;
};
std::string onnxModel(const std::vector<OnnxNodeSpec> &nodes, const std::string &moreOfGraph = {});

} // namespace layerscope::test

#define CHECK_CONTAINS(text, part) QVERIFY2(QString(text).contains(QString::fromUtf8(part)), qPrintable(QString(text)))
