#pragma once

#include "core/model/builders.h"
#include "core/readers/common/engine/layerfile.h"
#include "core/readers/common/onnxmodel.h"

namespace layerscope::tensorrt {

/// The names inside a layer's own, whether of nodes, tensors or weights.
Names cleanedPiecesOf(std::string_view name);

/// Finds the ONNX nodes behind engine layers, from their Metadata or else from their names.
class OriginFinder
{
public:
    /// With a model, all its nodes become origins.
    OriginFinder(Profile &profile, const std::optional<OnnxModel> &model);

    void describe(const EngineLayer &source, Layer &layer);

private:
    Names namesWithin(const EngineLayer &source) const;
    bool namesAnOrigin(std::string_view piece) const;
    /// The nodes on any path from `first` to `last`, without those two.
    std::vector<OriginId> between(OriginId first, OriginId last) const;

    OriginIndex m_index;
    bool m_hasModel;
    size_t m_modelNodeCount = 0;
    IdVector<OriginId, std::vector<OriginId>> m_producers;
    IdVector<OriginId, std::vector<OriginId>> m_consumers;
};

} // namespace layerscope::tensorrt
