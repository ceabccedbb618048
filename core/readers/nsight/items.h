#pragma once

#include "core/model/profile.h"
#include "core/readers/nsight/rows.h"
#include "core/readers/nsight/texts.h"

namespace layerscope::nsight {

enum class ItemTable : uint8_t { Kernels, Copies, Fills, Graphs };

/// Where a device item lies in the export.
struct ItemSource {
    /// Far more than any export has.
    static constexpr int64_t mostRows = (int64_t(1) << 56) - 1;

    uint64_t rowid : 56;
    ItemTable table : 8;
};

/// The device's work, with names and streams that are its own. So it can be read while the host's is.
struct DeviceItems {
    struct Stream {
        GlobalId process;
        int64_t device = 0;
        int64_t number = 0;
        auto operator<=>(const Stream &) const = default;
    };
    struct Item {
        Span span;
        int64_t correlation;
        StringId name;
        TrackId stream;
    };

    StringPool names;
    IdVector<TrackId, Stream> streams;
    /// These two run in step.
    std::vector<Item> items;
    std::vector<ItemSource> sources;
    /// For the items of graphs that were traced by node: the place in `items`, and the `graphNodeId`.
    std::vector<std::pair<uint32_t, int64_t>> graphNodes;
    size_t badTimes = 0;
};

size_t likelyItemCount(const Database &database);
DeviceItems readDeviceItems(const Database &database, const Texts &texts);
Role roleOf(ItemSource source);
/// Its grid, its bytes and the like.
Fields detailsOf(ItemSource source, const Database &database);

} // namespace layerscope::nsight
