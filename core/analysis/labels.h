#pragma once

#include "core/model/profile.h"

#include <unordered_map>

namespace layerscope {

/// The short names of one run, for the window and for pictures. Unlike shortName(), it sees the whole run, so it can
/// name a layer after its origins, and keep apart what would read the same.
class Labels
{
public:
    explicit Labels(const Profile &profile);

    const std::string &ofLayer(LayerId layer) const { return m_layers[layer]; }
    /// For an operator, a kernel or any other event.
    std::string ofName(StringId name) const;
    /// For anything but a block: see labelOf() in core/analysis/blocks/blocknames.h.
    std::string of(Ref ref) const;

private:
    void labelItems();

    const Profile &m_profile;
    IdVector<LayerId, std::string> m_layers;
    std::unordered_map<StringId, std::string> m_items;
};

/// The run's name; but its folder's, where the file is called `0`, `run_metadata` or the like.
std::string labelOfRun(const std::string &name, const std::string &file);
std::string labelOfRun(const RunInfo &info);

/// What the steps call themselves, such as 6 for `ProfilerStep#6`. Where they have no rising numbers, 0, 1, 2 and so
/// on.
std::vector<int64_t> stepNumbersOf(const Profile &profile);

} // namespace layerscope
