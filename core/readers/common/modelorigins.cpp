#include "core/readers/common/modelorigins.h"

#include <fmt/format.h>

namespace layerscope {

ModelOrigins::ModelOrigins(const OnnxModel &model, Profile &profile) : m_profile(profile), m_index(profile)
{
    std::vector<std::pair<const OnnxNode *, OriginId>> added;
    for (const OnnxNode &node : model.nodes) {
        if (node.type == "Constant" || (node.inSubgraph && node.name.empty()))
            continue;
        // An unnamed node is called as ONNX Runtime calls it, so that their runs line up.
        const OriginId id = m_index.named(node.name.empty() ? fmt::format("{}_{}", node.type, node.place) : node.name);
        Origin &origin = profile.network.origins[id];
        origin.type = node.type;
        origin.index = id.index();
        origin.fields = node.fields();
        for (const std::string &output : node.outputs) {
            const StringId tensor = m_tensors.intern(output);
            m_writers.resize(m_tensors.size());
            m_writers[tensor] = {.node = id, .isFirstOutput = &output == &node.outputs.front()};
        }
        added.emplace_back(&node, id);
    }
    m_sources.resize(profile.network.origins.size());
    m_firstSources.resize(m_sources.size());
    m_users.resize(m_sources.size());
    for (const auto &[node, id] : added)
        connect(*node, id);
}

void ModelOrigins::connect(const OnnxNode &node, OriginId id)
{
    for (const std::string &input : node.inputs) {
        const OriginId source = writerOf(input);
        if (!source)
            continue;
        m_sources[id].push_back(source);
        if (&input == &node.inputs.front())
            m_firstSources[id] = source;
        std::vector<OriginId> &users = m_users[source];
        const bool readsItTwice = !users.empty() && users.back() == id;
        if (m_writers[m_tensors.find(input)].isFirstOutput && !readsItTwice)
            users.push_back(id);
    }
}

OriginId ModelOrigins::writerOf(std::string_view tensor) const
{
    const StringId id = m_tensors.find(tensor);
    return id && !tensor.empty() ? m_writers[id].node : OriginId();
}

void ModelOrigins::linkLayers() const
{
    linkLayersThroughOrigins(m_profile, m_sources);
}

bool ModelOrigins::checkFit(const InputFile &model) const
{
    size_t named = 0;
    size_t found = 0;
    for (const Layer &layer : m_profile.network.layers) {
        // A name that a log has cut can match nothing.
        if (layer.inserted || (layer.origins.empty() && layer.name.ends_with("...")))
            continue;
        ++named;
        found += layer.origins.empty() ? 0 : 1;
    }
    // Any two models may share a name such as `output`.
    if (found * 4 >= named)
        return true;
    m_profile.diagnostics.warn(model.path(),
                               fmt::format("Only {} of the profile's {} name a node of this model, so it is probably "
                                           "another one. Take it away to see the names in the profile.",
                                           found, counted(named, "layer")));
    return false;
}

} // namespace layerscope
