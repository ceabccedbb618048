#include "core/table/writers.h"

#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "core/table/columns.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <ostream>

namespace layerscope {
namespace {

std::string_view jsonUnit(Unit unit)
{
    switch (unit) {
    case Unit::Micros:
        return "us";
    case Unit::Bytes:
        return "bytes";
    case Unit::Cycles:
        return "cycles";
    case Unit::Percent:
        return "percent";
    case Unit::PerSecond:
        return "1/s";
    default:
        return "";
    }
}

std::string jsonQuoted(std::string_view text)
{
    return withJsonEscapesForControls(
        nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

/// A query names its own columns, so a key can be any text.
Names quotedKeys(const Table &table)
{
    Names keys;
    for (const Column &column : table.columns)
        keys.push_back(jsonQuoted(column.spec.id.key()));
    return keys;
}

void writeJsonRow(std::ostream &out, const Table &table, const Names &keys, size_t row)
{
    std::string_view separator;
    out << '{';
    for (size_t i = 0; i < keys.size(); ++i) {
        out << separator << keys[i] << ": " << toJson(table.columns[i].value(row));
        separator = ", ";
    }
    out << '}';
}

std::string csvCell(const Value &value, char separator)
{
    if (value.isNull())
        return {};
    if (value.number() || value.flag())
        return toJson(value);
    std::string text = spreadsheetSafe(value.text() ? *value.text() : toJson(value));
    // Spreadsheets in many locales split at semicolons too.
    if (text.find_first_of({separator, '"', ';'}) != std::string::npos)
        text = "\"" + replaced(text, "\"", "\"\"") + "\"";
    return text;
}

std::string textNumber(double value, const ColumnSpec &spec, TimeUnit unit)
{
    if (spec.unit == Unit::Micros && (unit != TimeUnit::Micros || !spec.decimals))
        return fixedTime(value, unit);
    const bool isFraction = spec.unit == Unit::Percent || spec.unit == Unit::Ratio || spec.unit == Unit::PerSecond;
    const int usualDecimals = isFraction ? 2 : 0;
    return fmt::format("{:.{}f}", value, spec.decimals.value_or(usualDecimals));
}

std::string textCell(const Column &column, size_t row, const TextOptions &options)
{
    constexpr size_t widestName = 60;
    const bool inFull = options.verbatim || options.compact;
    const Value value = inFull ? column.value(row) : column.shown(row);
    if (const Number number = value.number())
        return textNumber(*number, column.spec, options.unit);
    if (value.isNull() || (value.names() && value.names()->empty()))
        return "-";
    if (const Names *path = value.names(); path && column.spec.id == col::path.id) {
        if (inFull)
            return printable(join(*path, " > "));
        const std::string indent(2 * (path->size() - 1), ' ');
        return printable(indent + elideMiddle(path->back(), widestName));
    }
    std::string text = printable(formatValue(value, Unit::Text));
    const bool isProse = column.spec.id == col::message.id;
    if (inFull || isProse)
        return text;
    return elideMiddle(text, widestName);
}

/// `avg_us` becomes `avg_ms` where times are printed in milliseconds.
std::string textHeading(const ColumnSpec &spec, TimeUnit unit)
{
    std::string_view key = spec.id.key();
    if (stripSuffix(key, "_us"))
        return fmt::format("{}_{}", key, nameOf(unit));
    // Such as `sum(avg_us)`, of a query.
    if (spec.unit == Unit::Micros && unit != TimeUnit::Micros && contains(key, "_us"))
        return replaced(key, "_us", fmt::format("_{}", nameOf(unit)));
    return std::string(key);
}

void writeCompact(std::ostream &out, const std::vector<Names> &columns)
{
    if (columns.empty())
        return;
    for (size_t row = 0; row < columns.front().size(); ++row) {
        for (const Names &cells : columns)
            out << cells[row] << ' ';
        out << '\n';
    }
}

void writeAligned(std::ostream &out, const std::vector<Names> &columns, const std::vector<bool> &alignRight)
{
    std::vector<size_t> widths;
    widths.reserve(columns.size());
    for (const Names &cells : columns)
        widths.push_back(displayWidth(std::ranges::max(cells, {}, displayWidth)));
    for (size_t row = 0; !columns.empty() && row < columns[0].size() && out; ++row) {
        std::string line;
        for (size_t i = 0; i < columns.size(); ++i) {
            const std::string padding(widths[i] - displayWidth(columns[i][row]), ' ');
            if (i > 0)
                line += "  ";
            if (alignRight[i])
                line.append(padding).append(columns[i][row]);
            else
                line.append(columns[i][row]).append(padding);
        }
        out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

/// Writes a table of one row downwards: a line for each column, with its heading and its value.
void writeRecord(std::ostream &out, const std::vector<Names> &columns)
{
    Names headings;
    Names values;
    for (const Names &cells : columns) {
        headings.push_back(cells[0]);
        values.push_back(cells[1]);
    }
    writeAligned(out, {headings, values}, {false, true});
}

} // namespace

std::string toJson(const Value &value)
{
    if (value.isNull())
        return "null";
    if (const Number number = value.number())
        return exactNumber(*number);
    if (const std::string *text = value.text())
        return jsonQuoted(*text);
    if (const bool *flag = value.flag())
        return *flag ? "true" : "false";
    Names elements;
    if (const Names *names = value.names())
        std::ranges::transform(*names, std::back_inserter(elements), jsonQuoted);
    else
        std::ranges::transform(*value.numbers(), std::back_inserter(elements), toJson);
    return "[" + join(elements, ", ") + "]";
}

std::string_view nameOf(TimeUnit unit)
{
    constexpr std::array names = {"us", "ms", "s"};
    return names[static_cast<size_t>(unit)];
}

std::string fixedTime(double micros, TimeUnit unit)
{
    if (unit == TimeUnit::Seconds)
        return fmt::format("{:.6f}", micros / 1e6);
    if (unit == TimeUnit::Millis)
        return fmt::format("{:.4f}", micros / 1e3);
    return fmt::format("{:.2f}", micros);
}

void writeText(std::ostream &out, const Table &source, const TextOptions &options)
{
    Table table = source;
    // A summary is one row without a name: it reads better downwards, and then all of it fits.
    const bool isRecord = table.rowCount == 1 && !table.columns.empty() && table.columns[0].spec.unit != Unit::Text;
    if (!options.verbatim && !options.compact) {
        // The others go first: some are slow to compute.
        std::erase_if(table.columns,
                      [&](const Column &column) { return !isRecord && column.spec.shown != Shown::Main; });
        table.dropEmptyColumns();
    }
    std::vector<Names> columns;
    std::vector<bool> alignRight;
    for (const Column &column : table.columns) {
        Names &cells = columns.emplace_back(Names{printable(textHeading(column.spec, options.unit))});
        for (size_t row = 0; row < table.rowCount; ++row)
            cells.push_back(textCell(column, row, options));
        alignRight.push_back(column.spec.unit != Unit::Text);
    }
    if (options.compact)
        writeCompact(out, columns);
    else if (isRecord && !options.verbatim)
        writeRecord(out, columns);
    else
        writeAligned(out, columns, alignRight);
}

std::string spreadsheetSafe(std::string_view text)
{
    // A spreadsheet would run such a cell as a formula.
    if (startsWithAny(trimmed(text), {"=", "+", "-", "@"}))
        return "'" + printable(text);
    return printable(text);
}

void writeCsv(std::ostream &out, const Table &table, char separator, const Task &task)
{
    const auto endOf = [&](const Column &column) { return &column == &table.columns.back() ? '\n' : separator; };
    for (const Column &column : table.columns)
        out << csvCell(column.spec.id.key(), separator) << endOf(column);
    for (size_t row = 0; row < table.rowCount && out; ++row) {
        task.check();
        for (const Column &column : table.columns)
            out << csvCell(column.value(row), separator) << endOf(column);
    }
}

void writeJson(std::ostream &out, const Table &table, const Envelope &envelope)
{
    out << "{\"schema\": 1, \"format\": " << jsonQuoted(envelope.format) << ", \"run\": " << jsonQuoted(envelope.run)
        << ", \"table\": " << jsonQuoted(envelope.table) << ",\n";
    for (const auto &[key, record] : envelope.records) {
        out << ' ' << jsonQuoted(key) << ": ";
        writeJsonRow(out, record, quotedKeys(record), 0);
        out << ",\n";
    }
    const Names keys = quotedKeys(table);
    Names parts;
    for (size_t i = 0; i < keys.size(); ++i)
        parts.push_back(fmt::format(R"({{"id": {}, "unit": "{}"}})", keys[i], jsonUnit(table.columns[i].spec.unit)));
    out << " \"columns\": [" << join(parts, ", ") << "],\n \"rows\": [";
    for (size_t row = 0; row < table.rowCount && out; ++row) {
        if (row > 0)
            out << ',';
        out << "\n  ";
        writeJsonRow(out, table, keys, row);
    }
    parts.clear();
    for (const Diagnostic &diagnostic : envelope.diagnostics) {
        const std::string_view severity = diagnostic.severity == Severity::Warning ? "warning" : "note";
        parts.push_back(fmt::format(R"({{"severity": "{}", "file": {}, "message": {}}})", severity,
                                    toJson(Value::unlessEmpty(diagnostic.file)), jsonQuoted(diagnostic.message)));
    }
    out << "],\n \"diagnostics\": [" << join(parts, ",\n  ") << "]}\n";
}

} // namespace layerscope
