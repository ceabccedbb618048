#include "core/readers/rknn/tables.h"

#include "core/io/csvline.h"
#include "core/readers/common/logline.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/quantities.h"

#include <fmt/format.h>

namespace layerscope::rknn {
namespace {

struct PrintedTable {
    Header header;
    TableRows rows = {};
    /// What its `Total Operator Elapsed` line says.
    Number statedMicros = {};

    double micros() const
    {
        double sum = 0;
        for (const TableRow &row : rows)
            sum += row.micros.value_or(0);
        return sum;
    }
};
using PrintedTables = std::vector<PrintedTable>;

bool isSameLayer(const TableRow &a, const TableRow &b)
{
    return a.id == b.id && a.fullName == b.fullName;
}

/// No inference takes no time: the column is there, but nothing ran.
void dropTimesIfAllZero(PrintedTable &table)
{
    if (table.rows.size() < 2 || table.micros() > 0 || table.statedMicros > 0.0)
        return;
    table.header.hasTimes = false;
    for (TableRow &row : table.rows)
        row.micros.reset();
}

Names cellsOf(std::string_view line, char separator)
{
    static const Pattern withThousands(R"(\d{1,3}(?:\.\d{3})+(?:,\d+)?)");
    Names cells = csvFields(line, separator);
    for (std::string &cell : cells) {
        // A spreadsheet that saves semicolons writes 1.234,5. The toolkit itself never writes three decimals.
        if (separator == ';' && withThousands.matchWhole(cell))
            std::erase(cell, '.');
        if (separator == ';' && parseNumber(replaced(cell, ",", ".")))
            cell = replaced(cell, ",", ".");
    }
    return cells;
}

class TableCollector
{
public:
    explicit TableCollector(std::optional<char> separator) : m_separator(separator)
    {
        if (separator)
            m_tables.push_back({.header = {.hasTimes = true, .hasMacUsage = true}});
    }

    void addLine(std::string_view line)
    {
        const Names fields = m_separator ? cellsOf(line, *m_separator) : Names();
        Words words = m_separator ? Words(fields.begin(), fields.end()) : splitWords(line);
        // Bars are those of a Markdown table.
        std::erase_if(words, [](std::string_view word) { return word.empty() || word == "|"; });
        if (const std::optional<Header> header = headerIn(words)) {
            m_tables.push_back({.header = *header});
        } else if (contains(line, " version: ")) {
            addVersion(line);
        } else if (!m_tables.empty()) {
            addToTable(line, words);
        }
    }

    PrintedTables takeTables() { return std::move(m_tables); }
    const Fields &facts() const { return m_facts; }

private:
    void addToTable(std::string_view line, const Words &words)
    {
        PrintedTable &table = m_tables.back();
        if (std::optional<TableRow> row = rowIn(words, table.header))
            table.rows.push_back(std::move(*row));
        else if (contains(line, "Total Operator Elapsed") && !words.empty() && !table.statedMicros)
            table.statedMicros = parseNumber(trimmed(afterLast(words.back(), ":")));
    }

    void addVersion(std::string_view line)
    {
        static const Pattern version(R"((?i)\b(librknnrt|rknn-toolkit2|driver)\b.*? version: ([\w.+-]+))");
        if (const auto match = version.search(line))
            appendUnique(m_facts, {.name = std::string((*match)[1]) + " version", .value = std::string((*match)[2])});
    }

    std::optional<char> m_separator;
    PrintedTables m_tables;
    Fields m_facts;
};

/// Picks the tables that count, and says what is wrong with them.
class TableChooser
{
public:
    TableChooser(std::string file, Diagnostics &diagnostics) : m_file(std::move(file)), m_diagnostics(diagnostics) {}

    PrintedTables choose(PrintedTables tables, bool hasTotals)
    {
        std::erase_if(tables, [](const PrintedTable &table) { return table.rows.empty(); });
        if (tables.empty())
            return tables;
        std::ranges::for_each(tables, dropTimesIfAllZero);
        if (std::ranges::any_of(tables, [](const PrintedTable &table) { return table.header.hasTimes; })) {
            std::erase_if(tables, [](const PrintedTable &table) { return !table.header.hasTimes; });
            dropCutInference(tables);
            dropOtherModels(tables);
            checkTotals(tables);
            checkShapes(tables);
        } else {
            dropOtherModels(tables);
            tables.erase(tables.begin(), tables.end() - 1);
        }
        if (!tables.back().statedMicros)
            checkRows(tables.back().rows, hasTotals && tables.back().header.hasTimes);
        return tables;
    }

private:
    /// A program that is stopped mostly leaves part of a table, which must not take the place of the whole ones.
    void dropCutInference(PrintedTables &tables)
    {
        if (tables.size() < 2 || tables.back().statedMicros)
            return;
        const TableRows &last = tables.back().rows;
        const auto isLongerOrWhole = [&](const PrintedTable &table) {
            // The name in the last row may be cut too.
            return table.rows.size() >= last.size() &&
                   std::equal(last.begin(), last.end() - 1, table.rows.begin(), isSameLayer) &&
                   !std::ranges::equal(table.rows, last, isSameLayer);
        };
        if (std::none_of(tables.begin(), tables.end() - 1, isLongerOrWhole))
            return;
        warn(fmt::format("It is cut short: the last inference ends after {}, and is left out.",
                         counted(last.size(), "row")));
        tables.pop_back();
    }

    void dropOtherModels(PrintedTables &tables)
    {
        const TableRows last = tables.back().rows;
        const size_t others = std::erase_if(
            tables, [&](const PrintedTable &table) { return !std::ranges::equal(table.rows, last, isSameLayer); });
        if (others > 0)
            warn(fmt::format("Left out: {} with other layers than the last. Rows were lost there, or it is of another "
                             "model; save each model's output in a file of its own.",
                             counted(others, "earlier table")));
    }

    void checkTotals(const PrintedTables &tables)
    {
        const auto isOff = [](const PrintedTable &table) {
            return table.statedMicros && std::abs(*table.statedMicros - table.micros()) >= 1;
        };
        if (const auto first = std::ranges::find_if(tables, isOff); first != tables.end())
            warn(fmt::format("The rows of a table add up to {} µs, but its total says {} µs: rows were cut or wrapped.",
                             exactNumber(first->micros()), exactNumber(first->statedMicros.value_or(0))));
    }

    /// Two widths of one network have the same names, as has one model at two sizes of input.
    void checkShapes(const PrintedTables &tables)
    {
        const auto hasOtherShapes = [&](const PrintedTable &table) {
            return !std::ranges::equal(table.rows, tables.back().rows, {}, &TableRow::outputShapes,
                                       &TableRow::outputShapes);
        };
        if (const auto count = std::ranges::count_if(tables, hasOtherShapes); count > 0)
            warn(fmt::format("The layers of {} have other shapes than those of the last, so different models or sizes "
                             "of input are averaged. Choose the steps of one.",
                             counted(static_cast<size_t>(count), "inference")));
    }

    /// For a table without a total.
    void checkRows(const TableRows &rows, bool shouldHaveTotal)
    {
        const auto gap = std::ranges::adjacent_find(
            rows, [](const TableRow &row, const TableRow &next) { return next.id <= row.id || next.id - 1 != row.id; });
        if (gap != rows.end())
            warn(fmt::format("Row {} is followed by row {}: rows were lost, cut or wrapped.", gap->id,
                             std::next(gap)->id));
        else if (rows.back().type != "OutputOperator" || rows.back().fullName.empty() || shouldHaveTotal)
            warn(fmt::format("The table ends at row {} without {}, so it may be cut short, and later layers missing.",
                             rows.back().id, shouldHaveTotal ? "its total" : "a whole OutputOperator"));
    }

    void warn(std::string message) { m_diagnostics.warn(m_file, std::move(message)); }

    std::string m_file;
    Diagnostics &m_diagnostics;
};

} // namespace

std::optional<char> separatorOfCsv(const Probe &probe)
{
    static const Pattern firstRow(
        R"re((?m)^[> ]*(?:"?[\d.]+"?([,;\t]) *"?InputOperator"?[,;\t]|"?ID"?([,;]) *"?OpType"?[,;]))re");
    // Under a header with blanks or tabs, the rows are text.
    if (!containsAny(probe.head(), {"InputOperator", "OpType"}) || containsAny(probe.head(), {"OpType ", "OpType\t"}))
        return std::nullopt;
    const auto match = firstRow.search(probe.head());
    if (!match)
        return std::nullopt;
    return ((*match)[1].empty() ? (*match)[2] : (*match)[1]).front();
}

Recording readRecording(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const std::optional<char> separator = separatorOfCsv(Probe(file, true, task));
    TableCollector collector(separator);
    file.forEachLine(diagnostics, task, [&](std::string_view line) { collector.addLine(printedText(line)); });

    Recording recording;
    recording.facts = collector.facts();
    for (PrintedTable &table : TableChooser(file.path(), diagnostics).choose(collector.takeTables(), !separator)) {
        recording.hasTimes = table.header.hasTimes;
        recording.tables.push_back(std::move(table.rows));
    }
    return recording;
}

} // namespace layerscope::rknn
