#pragma once

#include "core/model/builders.h"
#include "core/readers/common/onnxmodel.h"

namespace layerscope {

/// Makes a model's nodes, but for its constants, the origins of a run that has none yet, and knows how they connect.
class ModelOrigins
{
public:
    ModelOrigins(const OnnxModel &model, Profile &profile);

    // Each gives none where there is no such node.
    OriginId named(std::string_view name) const { return m_index.find(name); }
    OriginId writerOf(std::string_view tensor) const;
    OriginId writerOfFirstInput(OriginId node) const { return m_firstSources[node]; }

    /// The nodes that read its first output.
    const std::vector<OriginId> &usersOf(OriginId node) const { return m_users[node]; }
    const std::string &typeOf(OriginId node) const { return m_profile.network.origins[node].type; }

    /// For a run that records no edges between its layers.
    void linkLayers() const;
    /// Says whether enough layers have one of the nodes, and warns if not.
    bool checkFit(const InputFile &model) const;

private:
    void connect(const OnnxNode &node, OriginId id);

    struct Writer {
        OriginId node;
        bool isFirstOutput = false;
    };

    Profile &m_profile;
    OriginIndex m_index;
    StringPool m_tensors;
    IdVector<StringId, Writer> m_writers;
    IdVector<OriginId, std::vector<OriginId>> m_sources;
    IdVector<OriginId, OriginId> m_firstSources;
    IdVector<OriginId, std::vector<OriginId>> m_users;
};

} // namespace layerscope
