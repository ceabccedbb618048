#pragma once

#include "core/analysis/scope.h"

namespace layerscope {

/// Those of one list of a profile's calls that count in a scope, with their times in it.
template <class Call>
class Counted
{
public:
    /// All of them as they are, without a copy.
    explicit Counted(const std::vector<Call> &all) : m_all(&all) {}

    /// `all` is a copy of the profile's list, with times for the scope.
    Counted(const std::vector<Call> &all, const std::vector<bool> &counts)
    {
        const auto count = static_cast<size_t>(std::count(counts.begin(), counts.end(), true));
        m_some.reserve(count);
        m_indexes.reserve(count);
        for (size_t index = 0; index < all.size(); ++index) {
            if (counts[index]) {
                m_some.push_back(all[index]);
                m_indexes.push_back(static_cast<uint32_t>(index));
            }
        }
    }

    const std::vector<Call> &calls() const { return m_all ? *m_all : m_some; }
    auto begin() const { return calls().begin(); }
    auto end() const { return calls().end(); }

    /// By its place in the profile's list; null if it does not count.
    const Call *find(size_t index) const
    {
        if (m_all)
            return &(*m_all)[index];
        const auto found = std::ranges::lower_bound(m_indexes, index);
        if (found == m_indexes.end() || *found != index)
            return nullptr;
        return &m_some[found - m_indexes.begin()];
    }

    /// Where the call at this place of calls() stands in the profile's list.
    size_t indexInProfile(size_t place) const { return m_all ? place : m_indexes[place]; }

private:
    const std::vector<Call> *m_all = nullptr;
    std::vector<Call> m_some;
    std::vector<uint32_t> m_indexes;
};

/// A call counts if it ran in scope, or if something that it launched did.
struct CountedCalls {
    Counted<LayerCall> layers;
    Counted<OperatorCall> operators;
    Counted<ItemCall> items;
};

CountedCalls countCalls(const Profile &profile, const Scope &scope, const ScopeFilter &filter);

} // namespace layerscope
