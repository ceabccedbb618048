#include "core/report/writers.h"

#include "core/io/json.h"
#include "core/report/quantities.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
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

std::string toJson(const Value &value)
{
    if (const Number number = value.number())
        return exactNumber(*number);
    if (const std::string *text = value.text())
        return jsonQuoted(*text);
    if (const bool *flag = value.flag())
        return *flag ? "true" : "false";
    Names parts;
    for (const std::string &name : value.names() ? *value.names() : Names())
        parts.push_back(jsonQuoted(name));
    for (const double number : value.numbers() ? *value.numbers() : Numbers())
        parts.push_back(toJson(number));
    return value.isNull() ? "null" : "[" + join(parts, ", ") + "]";
}

void writeJsonRow(std::ostream &out, const Table &table, size_t row)
{
    out << '{';
    for (const Column &column : table.columns)
        out << (&column == table.columns.data() ? "\"" : ", \"") << column.spec.id
            << "\": " << toJson(column.value(row));
    out << '}';
}

std::string csvCell(const Value &value, char separator)
{
    if (value.isNull() || value.number() || value.flag())
        return value.isNull() ? std::string() : toJson(value);
    std::string text = spreadsheetSafe(value.text() ? *value.text() : toJson(value));
    if (text.find_first_of({separator, '"', ';'}) != std::string::npos)
        text = "\"" + replaced(text, "\"", "\"\"") + "\"";
    return text;
}

std::string textNumber(double value, const ColumnSpec &spec, TimeUnit unit)
{
    if (spec.unit == Unit::Micros && (unit != TimeUnit::Micros || spec.decimals < 0))
        return fixedTime(value, unit);
    const bool fractional = spec.unit == Unit::Percent || spec.unit == Unit::Ratio || spec.unit == Unit::PerSecond;
    return fmt::format("{:.{}f}", value, spec.decimals >= 0 ? spec.decimals : fractional ? 2 : 0);
}

std::string textCell(const Column &column, size_t row, const TextOptions &options)
{
    const bool whole = options.verbatim || options.compact;
    const Value value = whole ? column.value(row) : column.shown(row);
    if (const Number number = value.number())
        return textNumber(*number, column.spec, options.unit);
    if (value.isNull() || (value.names() && value.names()->empty()))
        return "-";
    if (const Names *path = value.names(); path && column.spec.id == col::path.id) {
        return printable(whole ? join(*path, " > ")
                               : std::string(2 * (path->size() - 1), ' ') + elideMiddle(path->back(), 60));
    }
    const std::string text = printable(formatValue(value, Unit::Text));
    const bool isProse = column.spec.id == col::message.id;
    return whole || isProse ? text : elideMiddle(text, 60);
}

std::string textHeading(const ColumnSpec &spec, TimeUnit unit)
{
    std::string_view id = spec.id;
    return stripSuffix(id, "_us") ? fmt::format("{}_{}", id, nameOf(unit)) : std::string(id);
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
            line.append(i ? "  " : "").append(alignRight[i] ? padding + columns[i][row] : columns[i][row] + padding);
        }
        out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

} // namespace

std::string_view nameOf(TimeUnit unit)
{
    return unit == TimeUnit::Micros ? "us" : unit == TimeUnit::Millis ? "ms" : "s";
}

std::string fixedTime(double micros, TimeUnit unit)
{
    return unit == TimeUnit::Micros   ? fmt::format("{:.2f}", micros)
           : unit == TimeUnit::Millis ? fmt::format("{:.4f}", micros / 1e3)
                                      : fmt::format("{:.6f}", micros / 1e6);
}

void writeText(std::ostream &out, const Table &source, const TextOptions &options)
{
    Table table = source;
    // A summary is one row without a name: it reads better downwards, and then all of it fits.
    const bool isRecord = table.rowCount == 1 && !table.columns.empty() && table.columns[0].spec.unit != Unit::Text;
    if (!options.verbatim && !options.compact) {
        table.dropEmptyColumns();
        std::erase_if(table.columns,
                      [&](const Column &column) { return !isRecord && column.spec.shown != Shown::Main; });
    }
    std::vector<Names> columns;
    std::vector<bool> alignRight;
    for (const Column &column : table.columns) {
        Names &cells = columns.emplace_back(Names{textHeading(column.spec, options.unit)});
        for (size_t row = 0; row < table.rowCount; ++row)
            cells.push_back(textCell(column, row, options));
        alignRight.push_back(column.spec.unit != Unit::Text);
    }
    if (options.compact) {
        for (size_t row = 0; row <= table.rowCount && !columns.empty(); ++row) {
            for (const Names &cells : columns)
                out << cells[row] << ' ';
            out << '\n';
        }
    } else if (isRecord && !options.verbatim) {
        std::vector<Names> turned(2);
        for (const Names &cells : columns) {
            turned[0].push_back(cells[0]);
            turned[1].push_back(cells[1]);
        }
        writeAligned(out, turned, {false, true});
    } else {
        writeAligned(out, columns, alignRight);
    }
}

std::string spreadsheetSafe(std::string_view text)
{
    return (startsWithAny(trimmed(text), {"=", "+", "-", "@"}) ? "'" : "") + printable(text);
}

void writeCsv(std::ostream &out, const Table &table, char separator)
{
    for (size_t line = 0; line <= table.rowCount && !table.columns.empty() && out; ++line) {
        for (const Column &column : table.columns) {
            out << (line == 0 ? std::string(column.spec.id) : csvCell(column.value(line - 1), separator));
            out << (&column == &table.columns.back() ? '\n' : separator);
        }
    }
}

void writeJson(std::ostream &out, const Table &table, const Envelope &envelope)
{
    out << "{\"schema\": 1, \"format\": " << jsonQuoted(envelope.format) << ", \"run\": " << jsonQuoted(envelope.run)
        << ", \"table\": " << jsonQuoted(envelope.table) << ",\n";
    for (const auto &[key, record] : envelope.records) {
        out << ' ' << jsonQuoted(key) << ": ";
        writeJsonRow(out, record, 0);
        out << ",\n";
    }
    Names parts;
    for (const Column &column : table.columns)
        parts.push_back(fmt::format(R"({{"id": "{}", "unit": "{}"}})", column.spec.id, jsonUnit(column.spec.unit)));
    out << " \"columns\": [" << join(parts, ", ") << "],\n \"rows\": [";
    for (size_t row = 0; row < table.rowCount && out; ++row) {
        out << (row ? ",\n  " : "\n  ");
        writeJsonRow(out, table, row);
    }
    parts.clear();
    for (const Diagnostic &diagnostic : envelope.diagnostics) {
        parts.push_back(fmt::format(R"({{"severity": "{}", "file": {}, "message": {}}})",
                                    diagnostic.severity == Severity::Warning ? "warning" : "note",
                                    toJson(Value::unlessEmpty(diagnostic.file)), jsonQuoted(diagnostic.message)));
    }
    out << "],\n \"diagnostics\": [" << join(parts, ",\n  ") << "]}\n";
}

} // namespace layerscope
