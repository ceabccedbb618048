#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace layerscope {

/// Disjoint sets over 0..size-1. A set is named by its least member, so results keep the input's order.
class UnionFind
{
public:
    explicit UnionFind(size_t size) : m_parent(size) { std::iota(m_parent.begin(), m_parent.end(), size_t(0)); }

    size_t find(size_t member)
    {
        while (m_parent[member] != member) {
            m_parent[member] = m_parent[m_parent[member]]; // Halves the path for the next search.
            member = m_parent[member];
        }
        return member;
    }

    void join(size_t a, size_t b)
    {
        a = find(a);
        b = find(b);
        m_parent[std::max(a, b)] = std::min(a, b);
    }

    /// Every set, in order of its least member.
    std::vector<std::vector<size_t>> sets()
    {
        std::vector<std::vector<size_t>> result;
        std::vector<size_t> place(m_parent.size());
        for (size_t member = 0; member < m_parent.size(); ++member) {
            if (find(member) == member) {
                place[member] = result.size();
                result.emplace_back();
            }
            result[place[find(member)]].push_back(member);
        }
        return result;
    }

private:
    std::vector<size_t> m_parent;
};

} // namespace layerscope
