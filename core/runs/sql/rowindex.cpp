#include "core/runs/sql/rowindex.h"

#include "core/table/writers.h"

#include <algorithm>

namespace layerscope {

namespace {

/// None if any is null, which equals nothing.
std::optional<uint32_t> hashOf(const std::vector<Value> &values)
{
    constexpr uint64_t mixer = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (const Value &value : values) {
        if (const std::string *text = value.text())
            hash ^= std::hash<std::string>()(*text);
        else if (const Number number = value.number())
            hash ^= std::hash<double>()(*number);
        else
            return std::nullopt;
        hash *= mixer;
    }
    return static_cast<uint32_t>(hash >> 32);
}

} // namespace

Value asSqlValue(Value value)
{
    if (const bool *flag = value.flag())
        return static_cast<int>(*flag);
    if (value.names() || value.numbers())
        return toJson(value);
    return value;
}

RowIndex::RowIndex(const std::vector<const Column *> &columns, size_t rowCount, const Task &task)
{
    std::vector<Value> values(columns.size());
    for (uint32_t row = 0; row < rowCount; ++row) {
        task.check();
        for (size_t i = 0; i < columns.size(); ++i)
            values[i] = asSqlValue(columns[i]->value(row));
        if (const std::optional<uint32_t> hash = hashOf(values))
            m_entries.push_back({.hash = *hash, .row = row});
    }
    std::ranges::sort(m_entries);
}

std::span<const RowIndex::Entry> RowIndex::find(const std::vector<Value> &values) const
{
    const std::optional<uint32_t> hash = hashOf(values);
    if (!hash)
        return {};
    return std::ranges::equal_range(m_entries, *hash, {}, &Entry::hash);
}

} // namespace layerscope
