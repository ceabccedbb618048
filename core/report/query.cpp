#include "core/report/query.h"

#include "core/model/stringpool.h"
#include "core/report/quantities.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace layerscope {
namespace {

constexpr size_t rowsBetweenChecks = 4096;

const Column &columnCalled(const Table &table, std::string_view id)
{
    if (const Column *column = table.find(id))
        return *column;
    Names ids;
    for (const Column &column : table.columns)
        ids.emplace_back(column.spec.id);
    throw UsageError(fmt::format("this table has no column “{}”. It has: {}", id, join(ids, ", ")));
}

/// A number, in the column's own unit unless it names one.
Number parseOperand(std::string_view text, Unit unit)
{
    double factor = 1;
    if (unit == Unit::Micros && !stripSuffix(text, "us") && !stripSuffix(text, "µs"))
        factor = stripSuffix(text, "ns") ? 1e-3 : stripSuffix(text, "ms") ? 1e3 : stripSuffix(text, "s") ? 1e6 : 1;
    return scaled(parseNumber(trimmed(text)), factor);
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

RowTest comparison(const Column &column, std::string_view relation, std::string_view operand)
{
    const Number limit = column.spec.unit == Unit::Text ? std::nullopt : parseOperand(operand, column.spec.unit);
    if (relation == "=" || relation == "!=") {
        return [read = column.value, limit, text = std::string(operand), wanted = relation == "="](size_t row) {
            const Value value = read(row);
            return wanted == (limit && value.number()
                                  ? value.number() == limit
                                  : anyText(value, [&](std::string_view cell) { return cell == text; }));
        };
    }
    if (!limit)
        throw UsageError(
            fmt::format("“{}{}{}” needs a column of numbers and a number", column.spec.id, relation, operand));
    return
        [read = column.value, limit = *limit, above = relation[0] == '>', orEqual = relation.size() > 1](size_t row) {
            const Number value = read(row).number();
            return value && (*value == limit ? orEqual : above == (*value > limit));
        };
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
    if (!(*parts)[2].ends_with('~'))
        return comparison(column, (*parts)[2], trimmed((*parts)[3]));
    const Pattern pattern((*parts)[3]);
    if (const auto error = pattern.error())
        throw UsageError(fmt::format("“{}” is no regular expression: {}", (*parts)[3], *error));
    return [read = column.value, pattern, wanted = (*parts)[2] == "~"](size_t row) {
        return wanted == anyText(read(row), [&](std::string_view cell) { return pattern.foundIn(cell); });
    };
}

RowTest parseFilter(const Table &table, std::string_view filter)
{
    std::vector<CellReader> texts;
    std::vector<CellReader> labels;
    for (const Column &column : table.columns) {
        const bool isFirst = &column == &table.columns.front();
        if (column.spec.unit == Unit::Text && column.spec.shown == Shown::Main && column.spec.id != col::sharesWith.id)
            texts.push_back(column.value);
        else if (column.spec.unit == Unit::Label && column.spec.shown == Shown::Main)
            labels.push_back(column.value);
        if (isFirst && column.brief && table.find(col::origins.id))
            texts.push_back(column.brief);
    }
    std::vector<RowTest> tests;
    for (const std::string_view word : splitWords(filter)) {
        const size_t relation = word.find_first_of("~=<>!");
        if (relation != std::string_view::npos && table.find(word.substr(0, relation))) {
            tests.push_back(parseTest(table, word));
            continue;
        }
        tests.emplace_back([texts, labels, part = std::string(word), number = parseNumber(word)](size_t row) {
            const std::function<bool(std::string_view)> holdsPart = [&](std::string_view cell) {
                return containsIgnoringCase(cell, part);
            };
            return std::ranges::any_of(texts, [&](const CellReader &read) { return anyText(read(row), holdsPart); }) ||
                   (number &&
                    std::ranges::any_of(labels, [&](const CellReader &read) { return read(row).number() == number; }));
        });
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
    // Texts repeat, so each distinct one is ranked once, and rows then sort by number.
    StringPool texts;
    std::vector<std::pair<double, uint32_t>> keys;
    Rows absent;
    for (const uint32_t row : rows) {
        if (keys.size() % rowsBetweenChecks == 0)
            task.check();
        const Value value = key(row);
        if (value.isNull())
            absent.push_back(row);
        else if (const Number number = value.number())
            keys.emplace_back(*number, row);
        else
            keys.emplace_back(texts.intern(formatValue(value, Unit::Text)).index(), row);
    }
    Rows byText = Table{.rowCount = texts.size()}.allRows();
    std::ranges::stable_sort(byText, naturalLess, [&](uint32_t text) { return texts[StringId(text)]; });
    Rows rank(texts.size());
    for (uint32_t i = 0; i < byText.size(); ++i)
        rank[byText[i]] = i;
    for (auto &[value, row] : keys)
        value = (descending ? -1.0 : 1.0) *
                (value >= 0 && value < static_cast<double>(rank.size()) ? rank[static_cast<size_t>(value)] : value);
    std::ranges::stable_sort(keys, {}, [](const auto &entry) { return entry.first; });
    std::ranges::copy(absent,
                      std::ranges::transform(keys, rows.begin(), [](const auto &entry) { return entry.second; }).out);
}

Table chooseColumns(const Table &table, std::string_view patterns, Diagnostics &diagnostics)
{
    std::vector<Column> alphabetical = table.columns;
    std::ranges::sort(alphabetical, {}, [](const Column &column) { return column.spec.id; });
    Table chosen = table;
    chosen.columns.resize(std::min<size_t>(1, table.columns.size()));
    for (const std::string_view wildcard : split(patterns, ",")) {
        if (!std::ranges::all_of(
                wildcard, [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '*' || c == '?'; })) {
            diagnostics.warn(
                {}, fmt::format("The column pattern “{}” is invalid: use letters, digits, _, * and ?.", wildcard));
            continue;
        }
        const Pattern pattern(replaced(replaced(wildcard, "?", "."), "*", ".*"));
        bool matched = false;
        for (const Column &column : alphabetical) {
            if (!pattern.matchWhole(column.spec.id))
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
    const Table result = table.select(std::move(rows));
    return query.columns ? chooseColumns(result, *query.columns, diagnostics) : result;
}

} // namespace layerscope
