#include "core/readers/nsight/items.h"

#include "core/support/keyindex.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <map>

namespace layerscope::nsight {

namespace {

struct TableSpec {
    std::string_view name;
    /// What an item is named after.
    std::string_view namingColumn;
    Role role;
};

/// In the order of ItemTable.
constexpr std::array<TableSpec, 4> tableSpecs = {{{"CUPTI_ACTIVITY_KIND_KERNEL", "demangledName", Role::Kernel},
                                                  {"CUPTI_ACTIVITY_KIND_MEMCPY", "copyKind", Role::Memcpy},
                                                  {"CUPTI_ACTIVITY_KIND_MEMSET", "", Role::Memset},
                                                  {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "graphId", Role::Kernel}}};

const TableSpec &specOf(ItemTable table)
{
    return tableSpecs[static_cast<size_t>(table)];
}

std::string nameOfCopy(int64_t kind)
{
    static const std::map<int64_t, std::string_view> directions = {{1, "HtoD"}, {11, "HtoD"}, {2, "DtoH"}, {12, "DtoH"},
                                                                   {8, "DtoD"}, {13, "DtoD"}, {10, "PtoP"}};
    return directions.contains(kind) ? fmt::format("Memcpy {}", directions.at(kind)) : "Memcpy";
}

/// `key` is the value of the table's naming column, or -1 without one.
std::string nameOf(ItemTable table, int64_t key, const Texts &texts)
{
    switch (table) {
    case ItemTable::Kernels:
        return validUtf8(texts.find(key).value_or("(unnamed kernel)"));
    case ItemTable::Copies:
        return nameOfCopy(key);
    case ItemTable::Fills:
        return "Memset";
    case ItemTable::Graphs:
        break;
    }
    return key < 0 ? "CUDA graph" : fmt::format("CUDA graph {}", key);
}

class ItemReader
{
public:
    ItemReader(const Database &database, const Texts &texts) : m_database(database), m_texts(texts)
    {
        const size_t count = likelyItemCount(database);
        result.items.reserve(count);
        result.sources.reserve(count);
    }

    void read(ItemTable table)
    {
        enum : uint8_t { Start, End, Device, Stream, Correlation, Process, Naming, Node, RowId };
        KeyIndex keys;
        std::vector<StringId> names;
        Database::Rows rows =
            m_database.scan(specOf(table).name, {"start", "end", "deviceId", "streamId", "correlationId", "globalPid",
                                                 specOf(table).namingColumn, "graphNodeId", "rowid"});
        while (rows.next()) {
            const std::optional<Span> span = spanBetween(rows.integer(Start), rows.integer(End));
            if (!span) {
                ++result.badTimes;
                continue;
            }
            const int64_t key = rows.integer(Naming).value_or(-1);
            const size_t name = keys.indexOf(static_cast<uint64_t>(key));
            if (name == names.size())
                names.push_back(result.names.intern(nameOf(table, key, m_texts)));
            if (const int64_t node = rows.integer(Node).value_or(0); node != 0)
                result.graphNodes.emplace_back(result.items.size(), node);
            const DeviceItems::Stream stream{.process = GlobalId{rows.integer(Process).value_or(0)}.process(),
                                             .device = rows.integer(Device).value_or(0),
                                             .number = rows.integer(Stream).value_or(0)};
            result.items.push_back({.span = *span,
                                    .correlation = rows.integer(Correlation).value_or(0),
                                    .name = names[name],
                                    .stream = idOf(stream)});
            result.sources.push_back(
                {.rowid = static_cast<uint64_t>(rows.integer(RowId).value_or(0)) & ItemSource::mostRows,
                 .table = table});
        }
    }

    DeviceItems result;

private:
    TrackId idOf(const DeviceItems::Stream &stream)
    {
        TrackId &id = m_streams[stream];
        if (!id)
            id = result.streams.add(stream);
        return id;
    }

    const Database &m_database;
    const Texts &m_texts;
    std::map<DeviceItems::Stream, TrackId> m_streams;
};

} // namespace

size_t likelyItemCount(const Database &database)
{
    size_t count = 0;
    for (const TableSpec &table : tableSpecs)
        count += database.likelyRowCount(table.name);
    return count;
}

DeviceItems readDeviceItems(const Database &database, const Texts &texts)
{
    ItemReader reader(database, texts);
    for (const ItemTable table : {ItemTable::Kernels, ItemTable::Copies, ItemTable::Fills, ItemTable::Graphs})
        reader.read(table);
    return std::move(reader.result);
}

Role roleOf(ItemSource source)
{
    return specOf(source.table).role;
}

Fields detailsOf(ItemSource source, const Database &database)
{
    const TextList columns = {"bytes",
                              "gridX",
                              "gridY",
                              "gridZ",
                              "blockX",
                              "blockY",
                              "blockZ",
                              "registersPerThread",
                              "staticSharedMemory",
                              "dynamicSharedMemory",
                              "deviceId",
                              "contextId",
                              "streamId",
                              "correlationId",
                              "graphId",
                              "graphNodeId"};
    Database::Rows row = database.rowAt(specOf(source.table).name, source.rowid, columns);
    if (!row.next())
        return {};
    Fields fields;
    int place = 0;
    for (const std::string_view column : columns) {
        if (const std::optional<int64_t> value = row.integer(place))
            fields.push_back({.name = std::string(column), .value = std::to_string(*value)});
        ++place;
    }
    return fields;
}

} // namespace layerscope::nsight
