#include "core/table/query.h"

#include "core/model/stringpool.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/table/columns.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope {
namespace {

constexpr size_t rowsBetweenChecks = 4096;

const Column &columnCalled(const Table &table, std::string_view key)
{
    if (const Column *column = table.findByKey(key))
        return *column;
    Names keys;
    for (const Column &column : table.columns)
        keys.emplace_back(column.spec.id.key());
    throw UsageError(fmt::format("this table has no column “{}”. It has: {}", key, join(keys, ", ")));
}

/// A number, in the column's own unit unless it names one.
Number parseOperand(std::string_view text, Unit unit)
{
    if (unit == Unit::Text)
        return std::nullopt;
    if (unit == Unit::Micros) {
        // Seconds come last, since the others also end in "s".
        constexpr std::pair<std::string_view, double> factors[] = {
            {"us", 1}, {"µs", 1}, {"ns", 1e-3}, {"ms", 1e3}, {"s", 1e6}};
        for (const auto &[suffix, factor] : factors) {
            if (stripSuffix(text, suffix))
                return scaled(parseNumber(trimmed(text)), factor);
        }
    }
    return parseNumber(trimmed(text));
}

/// A list passes if any of its entries does.
bool anyText(const Value &value, const std::function<bool(std::string_view)> &test)
{
    if (const Names *names = value.names())
        return std::ranges::any_of(*names, test);
    if (const Numbers *numbers = value.numbers())
        return std::ranges::any_of(*numbers, [&](double number) { return test(exactNumber(number)); });
    if (const bool *flag = value.flag())
        return test(*flag ? "true" : "false");
    return !value.isNull() && test(formatValue(value, Unit::Text));
}

/// 9.216 µs, read as 0.009216 ms, is not quite the double that "9.216" gives.
bool isSameNumber(double a, double b)
{
    return std::abs(a - b) <= 1e-13 * std::max(std::abs(a), std::abs(b));
}

/// How far off a figure may be that is printed as this text. Tables print at least three digits, or two decimals.
double roundingOf(std::string_view text, Unit unit)
{
    const auto decimals = std::ranges::count_if(after(text, "."), isDigit);
    const auto digits =
        std::ranges::count_if(text.substr(std::min(text.find_first_of("123456789"), text.size())), isDigit);
    if (decimals == 0 || (decimals < 2 && digits < 3) || containsAny(text, {"e", "E"}))
        return 0;
    const std::string suffix(text.substr(text.find_last_of("0123456789") + 1));
    return 0.5 * std::pow(10.0, -static_cast<double>(decimals)) * parseOperand("1" + suffix, unit).value_or(0);
}

bool equals(const Value &value, Number number, double rounding, std::string_view text)
{
    if (number && value.number())
        return isSameNumber(*value.number(), *number) || std::abs(*value.number() - *number) <= rounding;
    return anyText(value, [&](std::string_view cell) { return cell == text; });
}

RowTest comparison(const Column &column, std::string_view relation, std::string_view operand)
{
    const Number limit = parseOperand(operand, column.spec.unit);
    if (relation == "=" || relation == "!=") {
        return
            [read = column.value, limit, rounding = roundingOf(operand, column.spec.unit), text = std::string(operand),
             wanted = relation == "="](size_t row) { return equals(read(row), limit, rounding, text) == wanted; };
    }
    if (!limit)
        throw UsageError(
            fmt::format("“{}{}{}” needs a column of numbers and a number", column.spec.id.key(), relation, operand));

    const bool wantsAbove = relation.starts_with('>');
    const bool orEqual = relation.ends_with('=');
    return [read = column.value, limit = *limit, wantsAbove, orEqual](size_t row) {
        const Number value = read(row).number();
        if (!value)
            return false;
        if (isSameNumber(*value, limit))
            return orEqual;
        return (*value > limit) == wantsAbove;
    };
}

/// The cells in which a filter looks for a bare word.
struct SearchedCells {
    std::vector<CellReader> texts;
    /// Numbers that name something, such as uids. They match as a whole.
    std::vector<CellReader> labels;
};

SearchedCells searchedCells(const Table &table)
{
    SearchedCells cells;
    for (const Column &column : table.columns) {
        // An origin must not be found by the names of its partners.
        if (column.spec.shown != Shown::Main || column.spec.id == col::sharesWith.id)
            continue;
        if (column.spec.unit == Unit::Text)
            cells.texts.push_back(column.value);
        else if (column.spec.unit == Unit::Label)
            cells.labels.push_back(column.value);
    }
    // A layer may be shown under an alias, which is then what the user types.
    if (table.find(col::origins) && table.columns.front().brief)
        cells.texts.push_back(table.columns.front().brief);
    return cells;
}

RowTest wordTest(const SearchedCells &cells, std::string_view word)
{
    return [cells, part = std::string(word), number = parseNumber(word)](size_t row) {
        const auto hasPart = [&](const CellReader &read) {
            return anyText(read(row), [&](std::string_view cell) { return containsIgnoringCase(cell, part); });
        };
        const auto isNumber = [&](const CellReader &read) { return number && read(row).number() == number; };
        return std::ranges::any_of(cells.texts, hasPart) || std::ranges::any_of(cells.labels, isNumber);
    };
}

/// Each text's place in natural order.
IdVector<StringId, uint32_t> ranksOf(const StringPool &texts)
{
    std::vector<StringId> order;
    for (const StringId text : texts.ids())
        order.push_back(text);
    std::ranges::stable_sort(order, naturalLess, [&](StringId text) { return texts[text]; });
    IdVector<StringId, uint32_t> ranks(order.size());
    for (uint32_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

bool isWildcardCharacter(char c)
{
    return isLetter(c) || isDigit(c) || c == '_' || c == '*' || c == '?';
}

RowTest allOf(std::vector<RowTest> tests)
{
    return [tests = std::move(tests)](size_t row) {
        return std::ranges::all_of(tests, [row](const RowTest &test) { return test(row); });
    };
}

} // namespace

RowTest parseTest(const Table &table, std::string_view test)
{
    static const Pattern form(R"((?s)\s*(\w+)\s*(!~|~|!=|>=|<=|=|>|<)(.*))");
    const auto parts = form.matchWhole(test);
    if (!parts)
        throw UsageError(fmt::format("“{}” is no test. Write type~REGEX, precision=FP16 or avg_us>100", test));
    const Column &column = columnCalled(table, (*parts)[1]);
    const std::string_view relation = (*parts)[2];
    const std::string_view operand = (*parts)[3];
    if (!relation.ends_with('~'))
        return comparison(column, relation, trimmed(operand));
    const Pattern pattern(operand);
    if (const auto error = pattern.error())
        throw UsageError(fmt::format("“{}” is no regular expression: {}", operand, *error));
    return [read = column.value, pattern, wanted = relation == "~"](size_t row) {
        return wanted == anyText(read(row), [&](std::string_view cell) { return pattern.foundIn(cell); });
    };
}

RowTest parseFilter(const Table &table, std::string_view filter)
{
    const SearchedCells cells = searchedCells(table);
    std::vector<RowTest> tests;
    for (const std::string_view word : splitWords(filter)) {
        const size_t relation = word.find_first_of("~=<>!");
        const bool startsWithColumn = relation != std::string_view::npos && table.findByKey(word.substr(0, relation));
        if (startsWithColumn)
            tests.push_back(parseTest(table, word));
        else
            tests.push_back(wordTest(cells, word));
    }
    return allOf(std::move(tests));
}

Rows filterRows(const Table &table, const RowTest &test, const Task &task)
{
    Rows rows;
    for (uint32_t row = 0; row < table.rowCount; ++row) {
        if (row % rowsBetweenChecks == 0)
            task.check();
        if (test(row))
            rows.push_back(row);
    }
    return rows;
}

void sortRows(Rows &rows, const CellReader &key, bool descending, const Task &task)
{
    struct Entry {
        double key;
        uint32_t row;
        /// Set if the cell is no number.
        StringId text;
    };
    // Texts repeat, so each distinct one is ranked once, and rows then sort by number.
    StringPool texts;
    std::vector<Entry> entries;
    Rows absent;
    for (const uint32_t row : rows) {
        if (entries.size() % rowsBetweenChecks == 0)
            task.check();
        const Value value = key(row);
        if (value.isNull())
            absent.push_back(row);
        else if (const Number number = value.number())
            entries.push_back({.key = *number, .row = row, .text = {}});
        else
            entries.push_back({.key = 0, .row = row, .text = texts.intern(formatValue(value, Unit::Text))});
    }

    const IdVector<StringId, uint32_t> ranks = ranksOf(texts);
    for (Entry &entry : entries) {
        if (entry.text)
            entry.key = ranks[entry.text];
        if (descending)
            entry.key = -entry.key;
    }
    std::ranges::stable_sort(entries, {}, &Entry::key);

    rows.clear();
    for (const Entry &entry : entries)
        rows.push_back(entry.row);
    appendAll(rows, absent);
}

Table chooseColumns(const Table &table, std::string_view patterns, Diagnostics &diagnostics, size_t namingColumns)
{
    std::vector<Column> alphabetical = table.columns;
    std::ranges::sort(alphabetical, {}, [](const Column &column) { return column.spec.id; });
    Table chosen = table;
    chosen.columns.erase(chosen.columns.begin() + std::min(namingColumns, table.columns.size()), chosen.columns.end());
    for (const std::string_view wildcard : split(patterns, ",")) {
        if (!std::ranges::all_of(wildcard, isWildcardCharacter)) {
            diagnostics.warn(
                {}, fmt::format("The column pattern “{}” is invalid: use letters, digits, _, * and ?.", wildcard));
            continue;
        }
        const Pattern pattern(replaced(replaced(wildcard, "?", "."), "*", ".*"));
        bool matched = false;
        for (const Column &column : alphabetical) {
            if (!pattern.matchWhole(column.spec.id.key()))
                continue;
            matched = true;
            if (!chosen.find(column.spec.id))
                chosen.columns.push_back(column);
        }
        if (!matched)
            diagnostics.warn({}, fmt::format("The column pattern “{}” matches no column.", wildcard));
    }
    return chosen;
}

Table applyQuery(const Table &table, const Query &query, Diagnostics &diagnostics)
{
    if (table.columns.empty())
        return table;
    std::vector<RowTest> tests;
    for (const std::string &test : query.where)
        tests.push_back(parseTest(table, test));
    Rows rows = filterRows(table, allOf(std::move(tests)));
    if (query.sort) {
        std::string_view id = *query.sort;
        const bool descending = stripPrefix(id, "-");
        sortRows(rows, columnCalled(table, id).value, descending);
    }
    rows.resize(std::min(rows.size(), query.top.value_or(SIZE_MAX)));
    Table result = table.select(std::move(rows));
    if (query.columns)
        return chooseColumns(result, *query.columns, diagnostics, query.namingColumns);
    return result;
}

std::map<std::string, Rows> rowsByText(const Table &table, const Rows &rows, ColumnId column)
{
    std::map<std::string, Rows> byText;
    for (const uint32_t row : rows)
        byText[table.text(column, row)].push_back(row);
    return byText;
}

} // namespace layerscope
