#include "core/analysis/collectivepart.h"

#include "core/support/text.h"

#include <array>

namespace layerscope {

namespace {

constexpr std::array<std::string_view, 7> kindNames = {"allreduce", "allgather", "reducescatter", "alltoall",
                                                       "broadcast", "barrier",   "other"};

} // namespace

std::string_view nameOf(CollectiveKind kind)
{
    return kindNames[static_cast<size_t>(kind)];
}

CollectiveKind collectiveKindIn(std::string_view name)
{
    const std::string bare = replaced(lowerCase(name), "_", "");
    const auto *found = std::ranges::find_if(kindNames, [&](std::string_view kind) { return contains(bare, kind); });
    if (found == kindNames.end())
        return CollectiveKind::Other;
    return static_cast<CollectiveKind>(found - kindNames.begin());
}

} // namespace layerscope
