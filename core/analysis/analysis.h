#pragma once

#include "core/analysis/scope.h"

#include <array>
#include <mutex>

namespace layerscope {

/// The tables of one run in one scope. Each is computed when first asked for, and any thread may ask.
class Analysis
{
public:
    /// Throws UsageError if the scope does not fit the run.
    Analysis(ProfilePtr profile, const Scope &scope);

    const Profile &profile() const { return *m_profile; }
    const ProfilePtr &sharedProfile() const { return m_profile; }
    const Scope &scope() const { return m_scope; }
    const Metric &metric() const { return m_profile->metrics[m_scope.metric]; }
    bool counts(Nanos time) const { return m_filter.counts(time); }
    bool counts(EventId event) const { return m_filter.counts(m_profile->events.start[event]); }
    bool counts(const ItemCall &item) const
    {
        return m_scope.isWhole() || m_filter.counts(m_profile->launchTime(item));
    }

    const Table &table(TableId id) const;
    /// As `layers`, but row n is always layer n, even one that did not run in scope.
    const Table &layerCosts() const;
    /// Row n has the columns of node n of the profile's tree.
    const Table &nodeCosts() const;
    /// Most pressing first.
    const Findings &findings() const;

    /// Whether the run can fill the table, without computing the large ones.
    bool offers(TableId id) const;
    /// Why a table has no rows, and what would fill it.
    std::string whyEmpty(TableId id) const;

private:
    template <class T>
    struct Lazy {
        std::mutex mutex;
        std::optional<T> value;
    };
    template <class T, class Compute>
    static const T &get(Lazy<T> &lazy, Compute compute);
    Table compute(TableId id) const;

    ProfilePtr m_profile;
    Scope m_scope;
    ScopeFilter m_filter;
    mutable std::array<Lazy<Table>, static_cast<size_t>(TableId::Tree) + 1> m_tables;
    mutable Lazy<Table> m_layerCosts;
    mutable Lazy<Table> m_nodeCosts;
    mutable Lazy<Findings> m_findings;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// An Analysis with all that views need already computed, so that the GUI thread never waits for it.
AnalysisPtr analyse(const ProfilePtr &profile, const Scope &scope = {}, const Task &task = {});

} // namespace layerscope
