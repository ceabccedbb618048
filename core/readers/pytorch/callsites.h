#pragma once

#include "core/model/profile.h"
#include "core/readers/common/nesting.h"
#include "core/readers/pytorch/compilelog.h"

#include <map>
#include <set>

namespace layerscope::pytorch {

/// Names a call site of a CompileLog.
struct SiteRef {
    size_t graph = 0;
    size_t site = 0;
    /// It ran in an evaluation of the backward pass.
    bool isBackward = false;

    auto operator<=>(const SiteRef &) const = default;
};

/// `aten::addmm` for `extern_kernels.addmm:2`: what a trace calls the site's operator.
std::string operatorOfSite(std::string_view site);

/// Finds the call sites of compiled graphs among the operators of a trace, and of the traces of its captures.
class SiteFinder
{
public:
    explicit SiteFinder(CompileLog log);

    const CompileLog &log() const { return m_log; }
    /// `operators` has nested the operators and annotations into `parents`.
    std::map<EventId, SiteRef> find(const Profile &profile, const Nesting &operators, const Parents &parents);
    /// Warns of all that found no partner, in the logs and in the traces.
    void reportLeftovers(const std::string &trace, Diagnostics &diagnostics) const;

private:
    /// Pairs of a site and a child.
    using Alignment = std::vector<std::pair<size_t, size_t>>;
    const Alignment &alignmentOf(size_t graph, const Profile &profile, const std::vector<EventId> &children);

    CompileLog m_log;
    std::map<std::string, size_t, std::less<>> m_graphsByKey;
    StringPool m_symbols;
    /// By the graph and the symbols of its children, which seldom change from call to call.
    std::map<std::pair<size_t, std::vector<uint32_t>>, Alignment> m_alignments;

    std::set<std::string> m_calledKeys;
    std::set<std::string> m_sitesWithoutOperator;
    std::set<std::string> m_operatorsWithoutSite;
};

} // namespace layerscope::pytorch
