#include "core/readers/nsight/engine.h"

#include "core/readers/common/engine/layers.h"
#include "core/readers/common/engine/measures.h"
#include "core/readers/common/engine/origins.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/table/columns.h"

namespace layerscope::nsight {

using tensorrt::EngineLayer;

Engine::Engine(tensorrt::LayerList list) : m_list(std::move(list))
{
    for (size_t i = 0; i < m_list.layers.size(); ++i)
        m_byName.try_emplace(m_list.layers[i].name, i);
    // The range of one of Myelin's kernels may lack its number.
    static const Pattern myelinNumber(R"(_myl\d+_\d+$)");
    for (size_t i = 0; i < m_list.layers.size(); ++i)
        m_byName.try_emplace(myelinNumber.removeAll(m_list.layers[i].name), i);
}

const EngineLayer *Engine::entryOf(std::string_view range) const
{
    const std::optional<size_t> place = lookUp(m_byName, range);
    return place ? &m_list.layers[*place] : nullptr;
}

size_t Engine::matchesAmong(const std::set<std::string> &ranges) const
{
    return static_cast<size_t>(
        std::ranges::count_if(ranges, [this](const std::string &range) { return entryOf(range) != nullptr; }));
}

Table Engine::describe(const std::set<LayerId> &layers, const std::set<LayerId> &holders,
                       const std::optional<OnnxModel> &model, Profile &profile) const
{
    tensorrt::OriginFinder origins(profile, model);
    TableBuilder builder;
    for (const LayerId id : profile.network.layers.ids()) {
        builder.addRow();
        if (!layers.contains(id))
            continue;
        Layer &layer = profile.network.layers[id];
        const EngineLayer bare{.name = layer.name};
        const EngineLayer *entry = entryOf(layer.name);
        Layer described = tensorrt::toLayer(entry ? *entry : bare);
        described.device = layer.device;
        described.processor = layer.processor;
        if (holders.contains(id)) {
            // Its origins are those of the layers inside it.
            described.evidence = Evidence::ReadFromName;
            described.isOpaque = false;
            described.placingNames = tensorrt::cleanedPiecesOf(layer.name);
        } else {
            origins.describe(entry ? *entry : bare, described);
        }
        layer = std::move(described);
        if (entry)
            tensorrt::addMeasures(*entry, builder);
        builder.set(col::originSource, tensorrt::originSourceOf(layer));
    }
    addGraph(layers, holders, profile);
    return builder.finish();
}

void Engine::addGraph(const std::set<LayerId> &layers, const std::set<LayerId> &holders, Profile &profile) const
{
    std::map<const EngineLayer *, Ref> subjects;
    for (const LayerId id : layers) {
        if (!holders.contains(id))
            subjects.try_emplace(entryOf(profile.network.layers[id].name), profile.id, id);
    }
    if (layers.empty())
        return;
    GraphBuilder graph(profile.network.graph);
    const std::unordered_set<std::string> bindings(m_list.bindings.begin(), m_list.bindings.end());
    for (const EngineLayer &entry : m_list.layers)
        tensorrt::connect(graph, tensorrt::toLayer(entry), lookUp(subjects, &entry), bindings);
}

} // namespace layerscope::nsight
