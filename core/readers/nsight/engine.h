#pragma once

#include "core/model/profile.h"
#include "core/readers/common/engine/layerfile.h"
#include "core/readers/common/onnxmodel.h"
#include "core/table/table.h"

#include <map>
#include <set>

namespace layerscope::nsight {

/// A TensorRT engine's layer file, which describes the layers that the export has only the names of.
class Engine
{
public:
    /// The list is empty without a layer file.
    explicit Engine(tensorrt::LayerList list);

    /// Null if the file has none for this range.
    const tensorrt::EngineLayer *entryOf(std::string_view range) const;
    size_t matchesAmong(const std::set<std::string> &ranges) const;
    bool isKnown() const { return !m_list.layers.empty(); }

    /// Fills in the layers that are TensorRT's, and adds their origins and their graph. `holders` are those with others
    /// of the engine inside. Gives the figures of all layers: row n is layer n.
    Table describe(const std::set<LayerId> &layers, const std::set<LayerId> &holders,
                   const std::optional<OnnxModel> &model, Profile &profile) const;

private:
    void addGraph(const std::set<LayerId> &layers, const std::set<LayerId> &holders, Profile &profile) const;

    tensorrt::LayerList m_list;
    /// Places in the list.
    std::map<std::string, size_t, std::less<>> m_byName;
};

} // namespace layerscope::nsight
