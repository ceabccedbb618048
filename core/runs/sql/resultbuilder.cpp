#include "core/runs/sql/resultbuilder.h"

#include "core/support/containers.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

std::string textOf(const char *text)
{
    return text ? text : "";
}

/// JSON and CSV need every column to have a key of its own.
std::string unusedKey(const std::string &name, const Table &table)
{
    std::string key = name.empty() ? "column" : name;
    for (int twin = 2; table.findByKey(key); ++twin)
        key = fmt::format("{}_{}", name, twin);
    return key;
}

/// `x`, for `sum(x)` or `max(e.x)`: these have the unit of their column.
std::string_view aggregatedColumn(std::string_view name)
{
    const std::string function = lowerCase(trimmed(before(name, "(")));
    std::string_view argument = after(name, "(");
    if (!isAnyOf(function, {"sum", "total", "min", "max", "avg", "median", "stddev", "percentile"}) ||
        !stripSuffix(argument, ")"))
        return {};
    const auto isOfName = [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '.'; };
    argument = trimmed(function == "percentile" ? before(argument, ",") : argument);
    return std::ranges::all_of(argument, isOfName) ? afterLast(argument, ".") : std::string_view();
}

/// For a name that the query gives with AS, by the endings that the tables' own columns have.
std::optional<Unit> unitByEnding(std::string_view name)
{
    if (containsAny(name, {" ", "(", "/", "*", "-", "+"}) || contains(name, "_per_"))
        return std::nullopt;
    for (const auto &[ending, unit] : {std::pair("_us", Unit::Micros),
                                       {"_bytes", Unit::Bytes},
                                       {"_cycles", Unit::Cycles},
                                       {"_macs", Unit::Macs},
                                       {"percent", Unit::Percent}}) {
        if (name.ends_with(ending))
            return unit;
    }
    return std::nullopt;
}

/// Enough for three digits of the smallest, so that text does not print it as 0.
int decimalsFor(double smallest)
{
    return std::clamp(2 - static_cast<int>(std::floor(std::log10(smallest))), 2, 12);
}

} // namespace

ResultBuilder::ResultBuilder(sqlite3_stmt *statement, const SqlContext &context)
    : m_statement(statement), m_context(context), m_cells(sqlite3_column_count(statement))
{}

ResultBuilder::Cell ResultBuilder::cellAt(int column)
{
    constexpr int64_t greatestExact = int64_t(1) << 53;
    const int type = sqlite3_column_type(m_statement, column);
    if (type == SQLITE_NULL)
        return {};
    // A larger integer becomes text, which keeps its last digits.
    if (type == SQLITE_INTEGER) {
        if (const int64_t whole = sqlite3_column_int64(m_statement, column);
            whole >= -greatestExact && whole <= greatestExact)
            return static_cast<double>(whole);
    } else if (type == SQLITE_FLOAT) {
        if (const double number = sqlite3_column_double(m_statement, column); std::isfinite(number))
            return number;
    }
    const auto *text = reinterpret_cast<const char *>(sqlite3_column_text(m_statement, column));
    return m_texts->intern({text, static_cast<size_t>(sqlite3_column_bytes(m_statement, column))});
}

void ResultBuilder::addRow()
{
    for (size_t column = 0; column < m_cells.size(); ++column)
        m_cells[column].push_back(cellAt(static_cast<int>(column)));
    ++m_rowCount;
}

/// Without a table, in any that the query names.
std::optional<ColumnSpec> ResultBuilder::specCalled(const SqlResult::Source &source) const
{
    for (const auto &[table, specs] : m_context.columns) {
        const auto found =
            std::ranges::find(specs, source.column, [](const ColumnSpec &spec) { return spec.id.key(); });
        if (found != specs.end() && (source.table.empty() || source.table == table))
            return *found;
    }
    return std::nullopt;
}

ColumnSpec ResultBuilder::specOf(size_t column, const std::string &key, const SqlResult::Source &source) const
{
    bool hasText = false;
    bool hasNumbers = false;
    Number smallestFraction;
    for (const Cell &cell : m_cells[column]) {
        hasText = hasText || std::holds_alternative<StringId>(cell);
        const double *number = std::get_if<double>(&cell);
        hasNumbers = hasNumbers || number;
        if (number && *number != std::floor(*number))
            smallestFraction = std::min(smallestFraction.value_or(1), std::abs(*number));
    }
    std::optional<Unit> unit;
    if (const auto repeated = specCalled(source))
        unit = repeated->unit;
    else if (const auto aggregated = specCalled({.table = {}, .column = std::string(aggregatedColumn(key))}))
        unit = aggregated->unit;
    else
        unit = unitByEnding(key);

    if (hasText || (!unit && !hasNumbers))
        unit = Unit::Text;
    else if (smallestFraction && (!unit || !isMeasure(*unit) || unit == Unit::Count))
        unit = Unit::Ratio;
    else if (unit == Unit::Text && hasNumbers)
        unit = Unit::Label;
    ColumnSpec spec(lastingText(key), lastingText(key), unit.value_or(Unit::Count), Aggregation::None, Shown::Main);
    if (smallestFraction)
        spec.decimals = decimalsFor(*smallestFraction);
    return spec;
}

SqlResult ResultBuilder::finish()
{
    SqlResult result;
    result.table.rowCount = m_rowCount;
    for (size_t column = 0; column < m_cells.size(); ++column) {
        const int index = static_cast<int>(column);
        const SqlResult::Source source{.table = textOf(sqlite3_column_table_name(m_statement, index)),
                                       .column = textOf(sqlite3_column_origin_name(m_statement, index))};
        const std::string key = unusedKey(validUtf8(textOf(sqlite3_column_name(m_statement, index))), result.table);
        const ColumnSpec spec = specOf(column, key, source);
        result.table.add(spec, [cells = shared(std::move(m_cells[column])), texts = m_texts](size_t row) -> Value {
            if (const StringId *text = std::get_if<StringId>(&(*cells)[row]))
                return (*texts)[*text];
            const double *number = std::get_if<double>(&(*cells)[row]);
            return number ? Value(*number) : Value();
        });
        result.sources.push_back(source);
    }
    return result;
}

} // namespace layerscope
