#include "core/runs/sql/functions.h"

#include <algorithm>
#include <cmath>
#include <memory>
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
        if (!*slot)
            *slot = new Sample{.values = {}, .percent = percent};
        (*slot)->values.push_back(sqlite3_value_double(arguments[0]));
    } catch (const std::bad_alloc &) {
        sqlite3_result_error_nomem(context);
    }
}

/// Between two values it interpolates, as NumPy does.
void giveQuantile(sqlite3_context *context)
{
    Sample **slot = slotOf(context);
    const std::unique_ptr<Sample> sample(slot ? *slot : nullptr);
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

void addStatistics(sqlite3 *database)
{
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(database, "median", 1, flags, nullptr, nullptr, addValue, giveQuantile);
    sqlite3_create_function(database, "percentile", 2, flags, nullptr, nullptr, addValue, giveQuantile);
}

} // namespace layerscope
