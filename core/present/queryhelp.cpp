#include "core/present/queryhelp.h"

#include "core/support/containers.h"

namespace layerscope {

namespace {

enum class Needs : uint8_t { Nothing, DeviceItems, Launches, Steps, Modules, Origins };

struct Example {
    std::string_view title;
    /// The run must have this column of that table.
    std::string_view table;
    std::string_view column;
    Needs needs;
    std::string_view sql;
};

// Each joins on `run`, so it also holds over several runs.
constexpr std::array examples = std::to_array<Example>({
    {"Device time by operator", "events", "operator", Needs::Launches,
     "SELECT operator, count(*) AS items, sum(duration_us) AS device_us\n"
     "FROM events\n"
     "WHERE kind IN ('kernel', 'memcpy', 'memset')\n"
     "GROUP BY operator\n"
     "ORDER BY device_us DESC"},
    {"Kernels, with their spread", "events", "kind", Needs::DeviceItems,
     "SELECT name, sum(duration_us) AS total_us, count(*) AS calls,\n"
     "       median(duration_us) AS median_us, percentile(duration_us, 99) AS p99_us\n"
     "FROM events\n"
     "WHERE kind IN ('kernel', 'node')\n"
     "GROUP BY name\n"
     "ORDER BY total_us DESC"},
    {"Device time by block and pass", "events", "block", Needs::Modules,
     "SELECT block, pass, sum(duration_us) AS device_us\n"
     "FROM events\n"
     "WHERE kind IN ('kernel', 'memcpy', 'memset')\n"
     "GROUP BY block, pass\n"
     "ORDER BY device_us DESC"},
    {"Longest waits from launch to start", "events", "launch_id", Needs::Launches,
     "SELECT item.name, item.start_us - call.start_us AS wait_us, item.id, item.run\n"
     "FROM events AS item\n"
     "JOIN events AS call ON call.id = item.launch_id AND call.run = item.run\n"
     "ORDER BY wait_us DESC\n"
     "LIMIT 100"},
    {"Calculators by time", "calculators", "time_total", Needs::Nothing,
     "SELECT calculator, time_total AS total_us, completed\n"
     "FROM calculators\n"
     "ORDER BY total_us DESC"},
    {"Slowest frames", "frames", "latency_us", Needs::Nothing,
     "SELECT slowest, latency_us, input_timestamp\n"
     "FROM frames\n"
     "ORDER BY latency_us DESC\n"
     "LIMIT 100"},
    {"Layers by their busiest core", "layers", "max_core_cycles", Needs::Nothing,
     "SELECT name, max_core_cycles, cycles\n"
     "FROM layers\n"
     "ORDER BY max_core_cycles DESC"},
    {"Slowest layers", "layers", "avg_us", Needs::Nothing,
     "SELECT name, avg_us\n"
     "FROM layers\n"
     "ORDER BY avg_us DESC"},
    {"Layers by cycles", "layers", "cycles", Needs::Nothing,
     "SELECT name, cycles\n"
     "FROM layers\n"
     "ORDER BY cycles DESC"},
    {"Operators by host time", "operators", "host_self_us", Needs::Nothing,
     "SELECT name, host_self_us, calls\n"
     "FROM operators\n"
     "ORDER BY host_self_us DESC"},
    {"Calls far slower than usual", "events", "id", Needs::Nothing,
     "WITH usual AS (\n"
     "  SELECT run, name, median(duration_us) AS median_us FROM events GROUP BY run, name)\n"
     "SELECT name, duration_us - median_us AS excess_us, median_us, step, id, run\n"
     "FROM events JOIN usual USING (run, name)\n"
     "WHERE duration_us > 3 * median_us\n"
     "ORDER BY excess_us DESC\n"
     "LIMIT 100"},
    {"Events in each step", "events", "step", Needs::Steps,
     "SELECT step, count(*) AS events\n"
     "FROM events\n"
     "GROUP BY step"},
    {"Layers that hold several origins", "layers", "origins", Needs::Origins,
     "SELECT name, json_array_length(origins) AS fused, origins\n"
     "FROM layers\n"
     "WHERE fused > 1\n"
     "ORDER BY fused DESC"},
    {"Ranks, the latest first", "collectives", "last_rank", Needs::Nothing,
     "SELECT run, late_us, wait_us, rank\n"
     "FROM runs\n"
     "ORDER BY late_us DESC"},
    {"Who came last to the collectives", "collectives", "last_rank", Needs::Nothing,
     "SELECT last_rank, sum(wait_us) AS waited_us, count(*) AS times\n"
     "FROM collectives\n"
     "WHERE last_rank IS NOT NULL\n"
     "GROUP BY last_rank\n"
     "ORDER BY waited_us DESC"},
    {"All runs", "runs", "name", Needs::Nothing, "SELECT * FROM runs"},
});

bool has(const Profile &profile, Needs needs)
{
    const bool hasLaunches =
        std::ranges::any_of(profile.calls.items, [](const ItemCall &item) { return item.launch && item.owner; });
    switch (needs) {
    case Needs::DeviceItems:
        return !profile.calls.items.empty();
    case Needs::Launches:
        return hasLaunches;
    case Needs::Steps:
        return !profile.timeline.steps.empty();
    case Needs::Modules:
        return hasLaunches && !profile.network.layers.empty();
    case Needs::Origins:
        return !profile.network.origins.empty();
    case Needs::Nothing:
        break;
    }
    return true;
}

bool isOfWord(char c)
{
    return isLetter(c) || isDigit(c) || c == '_';
}

Names wordsOf(std::string_view query)
{
    std::string text = lowerCase(query);
    std::ranges::replace_if(text, std::not_fn(isOfWord), ' ');
    const std::vector<std::string_view> words = splitWords(text);
    return {words.begin(), words.end()};
}

} // namespace

std::vector<QueryExample> examplesFor(const std::vector<TableSchema> &schema, const Profile &profile)
{
    std::vector<QueryExample> found;
    for (const Example &example : examples) {
        const auto table = std::ranges::find(schema, example.table, &TableSchema::name);
        const auto isWanted = [&](const ColumnSpec &column) { return column.id.key() == example.column; };
        if (table != schema.end() && std::ranges::any_of(table->columns, isWanted) && has(profile, example.needs))
            found.push_back({.title = std::string(example.title), .sql = std::string(example.sql)});
    }
    return found;
}

Names completionsFor(std::string_view query, std::string_view word, const std::vector<TableSchema> &schema)
{
    const bool followsAlias = stripPrefix(word, ".");
    const std::string start = lowerCase(word);
    const Names words = wordsOf(query);
    const auto isNamed = [&](const TableSchema &table) { return table.name != start && hasElement(words, table.name); };
    const bool namesAny = std::ranges::any_of(schema, isNamed);
    Names found;
    const auto offer = [&](std::string_view name, const std::string &text) {
        if (lowerCase(name).starts_with(start))
            appendUnique(found, text);
    };
    const auto offerColumns = [&](const TableSchema &table) {
        for (const ColumnSpec &column : table.columns)
            offer(column.id.key(), sqlName(column.id.key()));
    };
    for (const TableSchema &table : schema) {
        if (isNamed(table))
            offerColumns(table);
    }
    if (!followsAlias) {
        for (const TableSchema &table : schema)
            offer(table.name, table.name);
        for (const std::string &keyword : sqlWords())
            offer(keyword, keyword);
    }
    if (!namesAny)
        std::ranges::for_each(schema, offerColumns);
    return found;
}

} // namespace layerscope
