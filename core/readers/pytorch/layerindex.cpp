#include "core/readers/pytorch/layerindex.h"

#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::pytorch {
namespace {

/// Two logs may both have a compilation `0/0`, and one compilation several graphs.
std::string numbered(const std::string &name, std::map<std::string, size_t> &uses)
{
    const size_t use = ++uses[name];
    return use == 1 ? name : fmt::format("{} ({})", name, use);
}

} // namespace

LayerId LayerIndex::find(const LayerKey &key) const
{
    return lookUp(m_known, key).value_or(LayerId());
}

LayerId LayerIndex::of(const LayerKey &key)
{
    if (const LayerId known = find(key))
        return known;
    if (const auto *module = std::get_if<ModuleKey>(&key))
        m_network.layers.add({.name = module->name, .type = module->type, .moduleNaming = module->naming});
    else
        m_network.layers.add(layerOf(std::get<SiteRef>(key)));
    m_known[key] = m_keys.add(key);
    return m_known[key];
}

const LayerIndex::AddedCompilation &LayerIndex::add(size_t compilation)
{
    const auto [entry, isNew] = m_compilations.try_emplace(compilation);
    if (!isNew)
        return entry->second;
    entry->second = {.label = numbered(m_log.compilations[compilation].id, m_uses),
                     .firstOrigin = m_network.origins.size()};
    for (Origin origin : m_log.compilations[compilation].origins) {
        origin.name = entry->second.label + " " + origin.name;
        origin.compilation = compilation;
        m_network.origins.add(std::move(origin));
    }
    return entry->second;
}

Layer LayerIndex::layerOf(SiteRef ref)
{
    const CompiledGraph &graph = m_log.graphs[ref.graph];
    const CallSite &site = graph.sites[ref.site];
    const AddedCompilation &compilation = add(graph.compilation);
    Layer layer{
        .name = numbered(joinNonEmpty({compilation.label, ref.isBackward ? "backward" : "", site.name}, " "), m_uses),
        .type = contains(site.name, "_fused") ? "Fused kernel" : operatorOfSite(site.name)};
    for (const size_t origin : site.origins)
        layer.origins.emplace_back(compilation.firstOrigin + origin);

    // Its cost is never divided among lines. A fused kernel recomputes earlier operations on the way to its last one.
    if (!layer.origins.empty()) {
        layer.evidence = Evidence::Recorded;
        layer.position = m_network.origins[layer.origins.back()].position;
        return layer;
    }
    layer.originAdvice = "The compile log gives only the source lines of this kernel, as for all of a backward graph.";
    layer.lines = site.lines;
    if (!site.lines.empty())
        layer.position = site.lines.back();
    return layer;
}

} // namespace layerscope::pytorch
