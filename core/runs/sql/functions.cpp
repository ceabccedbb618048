#include "core/runs/sql/functions.h"

#include "core/support/containers.h"
#include "core/support/pattern.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

namespace layerscope {

namespace {

struct Sample {
    std::vector<double> values;
    double percent = 50;
};

/// SQLite keeps one pointer for each group, which is null at first.
Sample **slotOf(sqlite3_context *context)
{
    return static_cast<Sample **>(sqlite3_aggregate_context(context, sizeof(void *)));
}

bool isNumber(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_INTEGER || sqlite3_value_type(value) == SQLITE_FLOAT;
}

void addValue(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const double percent = count == 1 ? 50 : sqlite3_value_double(arguments[1]);
    if ((count > 1 && !isNumber(arguments[1])) || percent < 0 || percent > 100)
        return sqlite3_result_error(context, "percentile(x, p) takes a p from 0 to 100", -1);
    if (!isNumber(arguments[0]))
        return;
    try {
        Sample **slot = slotOf(context);
        if (!slot)
            throw std::bad_alloc();
        if (!*slot) {
            *slot = new Sample{.values = {}, .percent = percent};
            if (percent > 0 && percent < 1)
                appendUnique<Diagnostic>(
                    *static_cast<Diagnostics *>(sqlite3_user_data(context)),
                    {.severity = Severity::Warning,
                     .file = {},
                     .message = "percentile(x, p) takes a p from 0 to 100: the median is 50, not 0.5."});
        }
        (*slot)->values.push_back(sqlite3_value_double(arguments[0]));
    } catch (const std::bad_alloc &) {
        sqlite3_result_error_nomem(context);
    }
}

std::unique_ptr<Sample> takeSample(sqlite3_context *context)
{
    Sample **slot = slotOf(context);
    return std::unique_ptr<Sample>(slot ? *slot : nullptr);
}

/// That of a sample, so one value has none.
void giveDeviation(sqlite3_context *context)
{
    const std::unique_ptr<Sample> sample = takeSample(context);
    if (!sample || sample->values.size() < 2)
        return;
    const auto count = static_cast<double>(sample->values.size());
    const double mean = std::reduce(sample->values.begin(), sample->values.end()) / count;
    double squares = 0;
    for (const double value : sample->values)
        squares += (value - mean) * (value - mean);
    sqlite3_result_double(context, std::sqrt(squares / (count - 1)));
}

std::string_view textOf(sqlite3_value *value)
{
    const auto *text = reinterpret_cast<const char *>(sqlite3_value_text(value));
    return {text, static_cast<size_t>(sqlite3_value_bytes(value))};
}

/// `text REGEXP pattern` calls this with the pattern first.
void search(sqlite3_context *context, int, sqlite3_value **arguments)
{
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL || sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    try {
        if (const auto *known = static_cast<const Pattern *>(sqlite3_get_auxdata(context, 0)))
            return sqlite3_result_int(context, known->foundIn(textOf(arguments[1])));
        auto pattern = std::make_unique<Pattern>(textOf(arguments[0]));
        if (const std::optional<std::string> error = pattern->error())
            return sqlite3_result_error(context, ("REGEXP: " + *error).c_str(), -1);
        sqlite3_result_int(context, pattern->foundIn(textOf(arguments[1])));
        sqlite3_set_auxdata(context, 0, pattern.release(), [](void *own) { delete static_cast<Pattern *>(own); });
    } catch (const std::bad_alloc &) {
        sqlite3_result_error_nomem(context);
    }
}

/// Between two values it interpolates, as NumPy does.
void giveQuantile(sqlite3_context *context)
{
    const std::unique_ptr<Sample> sample = takeSample(context);
    if (!sample || sample->values.empty())
        return;
    std::vector<double> &values = sample->values;
    std::ranges::sort(values);
    const double place = sample->percent / 100 * static_cast<double>(values.size() - 1);
    const auto below = static_cast<size_t>(place);
    const size_t above = std::min(below + 1, values.size() - 1);
    sqlite3_result_double(context, std::lerp(values[below], values[above], place - std::floor(place)));
}

} // namespace

void addFunctions(sqlite3 *database, Diagnostics &diagnostics)
{
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(database, "regexp", 2, flags, nullptr, search, nullptr, nullptr);
    sqlite3_create_function(database, "stddev", 1, flags, &diagnostics, nullptr, addValue, giveDeviation);
    sqlite3_create_function(database, "median", 1, flags, &diagnostics, nullptr, addValue, giveQuantile);
    sqlite3_create_function(database, "percentile", 2, flags, &diagnostics, nullptr, addValue, giveQuantile);
}

} // namespace layerscope
