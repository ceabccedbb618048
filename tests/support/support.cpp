#include "tests/support/support.h"

#include "app/desktop/desktop.h"
#include "core/model/validate.h"
#include "core/readers/openedrun.h"
#include "core/support/errors.h"
#include "core/support/quantities.h"
#include "ui/style/text.h"

#include <QProcess>
#include <QXmlStreamReader>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace layerscope::test {
namespace {

std::string varint(uint64_t value)
{
    std::string bytes;
    for (; value >= 0x80; value >>= 7)
        bytes += static_cast<char>(value | 0x80);
    return bytes + static_cast<char>(value);
}

AnalysisPtr analysisOfFirst(const Discovery &discovery, const Scope &scope)
{
    const RunPtr run = openRun(discovery).run;
    if (const Names broken = validate(run->profile); !broken.empty())
        throw std::logic_error("the reader broke these rules: " + join(broken, "; "));
    return analyse(run, scope);
}

std::string cellText(const Value &value)
{
    if (const Number number = value.number())
        return exactNumber(std::round(*number * 1000) / 1000);
    return value.isNull() ? "-" : formatValue(value, Unit::Text);
}

} // namespace

std::map<std::string, SuiteFactory> &suites()
{
    static std::map<std::string, SuiteFactory> all;
    return all;
}

std::string fixture(const std::string &name)
{
    return LAYERSCOPE_SOURCE_DIR "/tests/fixtures/" + name;
}

std::string sample(const std::string &name)
{
    return LAYERSCOPE_SOURCE_DIR "/resources/samples/" + name;
}

std::string contentsOf(const std::string &path)
{
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

AnalysisPtr analysisOf(const Files &files, const Scope &scope)
{
    std::vector<InputFile> inputs;
    for (const auto &[name, bytes] : files)
        inputs.push_back(InputFile::inMemory("run/" + name, bytes));
    return analysisOfFirst(discoverRuns(inputs), scope);
}

AnalysisPtr analysisAt(const std::string &path, const Scope &scope)
{
    return analysisOfFirst(discoverRuns(Names{path}), scope);
}

QString refusalOf(const Files &files)
{
    try {
        analysisOf(files);
        return {};
    } catch (const FileError &failure) {
        return QString::fromUtf8(failure.what());
    }
}

std::string json(std::string text)
{
    std::ranges::replace(text, '\'', '"');
    return text;
}

Names allCases()
{
    Names folders;
    for (const std::string &root : {fixture(""), sample("")}) {
        for (const auto &entry : std::filesystem::directory_iterator(root)) {
            if (entry.is_directory())
                folders.push_back(entry.path().string());
        }
    }
    std::ranges::sort(folders);
    return folders;
}

void addFixtureRows(TextList names)
{
    QTest::addColumn<std::string>("path");
    for (const std::string_view name : names)
        addRow(std::string(name).c_str(), fixture(std::string(name)));
}

void addCaseRows()
{
    QTest::addColumn<std::string>("path");
    for (const std::string &path : allCases())
        addRow(std::string(afterLast(path, "/")).c_str(), path);
}

QString outline(const Table &table, TextList columns)
{
    Names lines;
    for (size_t row = 0; row < table.rowCount; ++row) {
        Names cells;
        for (const std::string_view key : columns) {
            const Column *column = table.findByKey(key);
            cells.push_back(cellText(column ? column->value(row) : Value()));
        }
        lines.push_back(join(cells, "|"));
    }
    return QString::fromStdString(join(lines, "\n"));
}

QString outline(const AnalysisPtr &analysis, TableId id, TextList columns)
{
    return outline(analysis->table(id), columns);
}

QString warningsOf(const AnalysisPtr &analysis)
{
    QString text;
    for (const Diagnostic &diagnostic : analysis->profile().diagnostics) {
        if (diagnostic.severity == Severity::Warning)
            text += QString::fromStdString(diagnostic.message + "\n");
    }
    return text;
}

bool hasFinding(const AnalysisPtr &analysis, std::string_view rule)
{
    return std::ranges::find(analysis->findings(), rule, &Finding::rule) != analysis->findings().end();
}

Outcome run(const Names &words)
{
    std::ostringstream out;
    std::ostringstream err;
    const ExitStatus status = runProgram(desktopProgram(), words, {out, err});
    return {static_cast<int>(status), QString::fromStdString(out.str()), QString::fromStdString(err.str())};
}

std::string Scratch::path(const std::string &name) const
{
    return toPath(m_folder.filePath(QString::fromStdString(name)));
}

std::string Scratch::write(const std::string &name, const std::string &bytes) const
{
    const std::filesystem::path file = path(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
}

Outcome shell(const Scratch &folder, const std::string &script)
{
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder.path()));
    process.start(u"bash"_s, {u"-c"_s, QString::fromStdString(script), QStringLiteral(LAYERSCOPE_PROGRAM)});
    process.waitForFinished(120'000);
    return {.status = process.exitCode(),
            .out = QString::fromUtf8(process.readAllStandardOutput()),
            .err = QString::fromUtf8(process.readAllStandardError())};
}

QString textOfSvg(const std::string &svg)
{
    QString text;
    QXmlStreamReader reader(QByteArray::fromStdString(svg));
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            text += reader.readElementText() + u'\n';
    }
    return text;
}

std::string varintField(uint32_t number, uint64_t value)
{
    return varint(number << 3) + varint(value);
}

std::string bytesField(uint32_t number, const std::string &bytes)
{
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string onnxModel(const std::vector<OnnxNodeSpec> &nodes, const std::string &moreOfGraph)
{
    std::string graph;
    for (const OnnxNodeSpec &node : nodes) {
        std::string message;
        for (const std::string &input : node.inputs)
            message += bytesField(1, input);
        for (const std::string &output : node.outputs)
            message += bytesField(2, output);
        graph += bytesField(1, message + bytesField(3, node.name) + bytesField(4, node.type));
    }
    return varintField(1, 8) + bytesField(7, graph + moreOfGraph);
}

} // namespace layerscope::test
