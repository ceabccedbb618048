#include "core/readers/pytorch/callsites.h"

#include "core/readers/pytorch/names.h"
#include "core/support/alignment.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"

#include <fmt/format.h>

namespace layerscope::pytorch {
namespace {

std::string_view withoutGraphPrefix(std::string_view kernel)
{
    if (kernel.starts_with("graph_") && parseInteger(before(after(kernel, "_"), "_")))
        return after(after(kernel, "_"), "_");
    return kernel;
}

bool liesInEvaluation(const Profile &profile, const Parents &parents, EventId event)
{
    while (event && !isBackwardNode(profile.strings[profile.timeline.events.name[event]]))
        event = parents[event];
    return bool(event);
}

std::string someOf(const std::set<std::string> &names)
{
    constexpr size_t shown = 3;
    return joinSome({names.begin(), names.end()}, shown);
}

} // namespace

std::string operatorOfSite(std::string_view site)
{
    static const Pattern dispatched(R"((?:torch\.ops\.)?(\w+)\.(\w+)(?:\.\w+)?)");
    const std::string_view kernel = site.substr(0, site.rfind(':'));
    const auto match = dispatched.matchWhole(kernel);
    if (!match)
        return std::string(kernel);
    return fmt::format("{}::{}", (*match)[1] == "extern_kernels" ? "aten" : (*match)[1], (*match)[2]);
}

SiteFinder::SiteFinder(CompileLog log) : m_log(std::move(log))
{
    for (size_t graph = 0; graph < m_log.graphs.size(); ++graph)
        m_graphsByKey.try_emplace(m_log.graphs[graph].key, graph);
}

const SiteFinder::Alignment &SiteFinder::alignmentOf(size_t graph, const Profile &profile,
                                                     const std::vector<EventId> &children)
{
    const auto symbolOf = [this](std::string_view name) {
        return static_cast<uint32_t>(m_symbols.intern(withoutGraphPrefix(name)).index());
    };
    const auto nameOfChild = [&](size_t child) {
        return profile.strings[profile.timeline.events.name[children[child]]];
    };
    std::vector<uint32_t> ofChildren(children.size());
    for (size_t child = 0; child < children.size(); ++child)
        ofChildren[child] = symbolOf(nameOfChild(child));
    const auto [entry, isNew] = m_alignments.try_emplace({graph, ofChildren});
    if (!isNew)
        return entry->second;

    const std::vector<CallSite> &sites = m_log.graphs[graph].sites;
    std::vector<uint32_t> ofSites(sites.size());
    for (size_t site = 0; site < sites.size(); ++site)
        ofSites[site] = symbolOf(operatorOfSite(sites[site].name));
    entry->second = align(ofSites, ofChildren);

    std::vector<bool> siteIsPaired(sites.size());
    std::vector<bool> childIsPaired(children.size());
    for (const auto &[site, child] : entry->second) {
        siteIsPaired[site] = true;
        childIsPaired[child] = true;
    }
    for (size_t site = 0; site < sites.size(); ++site) {
        if (!siteIsPaired[site])
            m_sitesWithoutOperator.insert(sites[site].name);
    }
    for (size_t child = 0; child < children.size(); ++child) {
        if (!childIsPaired[child])
            m_operatorsWithoutSite.emplace(nameOfChild(child));
    }
    return entry->second;
}

std::map<EventId, SiteRef> SiteFinder::find(const Profile &profile, const Nesting &operators, const Parents &parents)
{
    if (m_log.graphs.empty())
        return {};
    const Events &events = profile.timeline.events;
    std::map<EventId, std::vector<EventId>> childrenOfCalls;
    for (const EventId event : operators.order()) {
        if (compiledGraphKey(profile.strings[events.name[event]]))
            childrenOfCalls[event] = {};
        else if (std::vector<EventId> *children = pointerTo(childrenOfCalls, parents[event]))
            children->push_back(event);
    }

    std::map<EventId, SiteRef> found;
    for (const auto &[call, children] : childrenOfCalls) {
        const std::string_view key = compiledGraphKey(profile.strings[events.name[call]]).value();
        m_calledKeys.emplace(key);
        const std::optional<size_t> graph = lookUp(m_graphsByKey, key);
        if (!graph)
            continue;
        const bool isBackward = liesInEvaluation(profile, parents, call);
        for (const auto &[site, child] : alignmentOf(*graph, profile, children))
            found[children[child]] = {.graph = *graph, .site = site, .isBackward = isBackward};
    }
    return found;
}

void SiteFinder::reportLeftovers(const std::string &trace, Diagnostics &diagnostics) const
{
    std::map<std::string, bool> logIsUsed;
    for (const CompiledGraph &graph : m_log.graphs)
        logIsUsed[graph.log] = logIsUsed[graph.log] || m_calledKeys.contains(graph.key);
    for (const auto &[log, isUsed] : logIsUsed) {
        if (!isUsed)
            diagnostics.warn(log, "None of the graphs in this compile log ran in the trace: it is from another run.");
    }
    const auto unknown = static_cast<size_t>(
        std::ranges::count_if(m_calledKeys, [this](const std::string &key) { return !m_graphsByKey.contains(key); }));
    if (unknown > 0 && unknown < m_calledKeys.size())
        diagnostics.warn(trace, fmt::format("The compile log lacks {} of the {} that ran, whose kernels are no layers.",
                                            unknown, counted(m_calledKeys.size(), "compiled graph")));

    if (!m_sitesWithoutOperator.empty()) {
        std::string message =
            fmt::format("The trace has no operator for {} of the compile log: {}.",
                        counted(m_sitesWithoutOperator.size(), "call site"), someOf(m_sitesWithoutOperator));
        if (std::ranges::any_of(m_sitesWithoutOperator,
                                [](const std::string &site) { return site.starts_with("cpp_"); }))
            message += " On a CPU, set torch._inductor.config.cpp.enable_kernel_profile = True.";
        diagnostics.warn(trace, std::move(message));
    }
    if (!m_operatorsWithoutSite.empty())
        diagnostics.warn(trace,
                         fmt::format("These ran in a compiled graph, but fit no call site of the compile log, so "
                                     "they are no layers: {}.",
                                     someOf(m_operatorsWithoutSite)));
}

} // namespace layerscope::pytorch
