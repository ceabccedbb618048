#pragma once

#include "core/readers/pytorch/callsites.h"
#include "core/readers/pytorch/names.h"

#include <variant>

namespace layerscope::pytorch {

/// What makes a layer the same one in a trace and in the trace of its capture.
using LayerKey = std::variant<ModuleKey, SiteRef>;

/// Adds each module and call site to a network once. A call site brings the origins of its whole compilation.
class LayerIndex
{
public:
    LayerIndex(Network &network, const CompileLog &log) : m_network(network), m_log(log) {}

    LayerId of(const LayerKey &key);
    /// None if it has not been added.
    LayerId find(const LayerKey &key) const;
    const LayerKey &keyOf(LayerId layer) const { return m_keys[layer]; }

private:
    struct AddedCompilation {
        std::string label;
        size_t firstOrigin = 0;
    };

    const AddedCompilation &add(size_t compilation);
    Layer layerOf(SiteRef ref);

    Network &m_network;
    const CompileLog &m_log;
    std::map<LayerKey, LayerId> m_known;
    IdVector<LayerId, LayerKey> m_keys;
    std::map<size_t, AddedCompilation> m_compilations;
    /// How often each name has been given out.
    std::map<std::string, size_t> m_uses;
};

} // namespace layerscope::pytorch
