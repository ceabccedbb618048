#pragma once

#include <numeric>
#include <optional>
#include <vector>

namespace layerscope {

/// A measure that a profile may lack. Absent is never 0.
using Number = std::optional<double>;
using Numbers = std::vector<double>;

/// Adds what is there; the sum stays absent until something is.
inline void accumulate(Number &sum, Number part)
{
    if (part)
        sum = sum.value_or(0) + *part;
}

/// Absent unless the divisor is above 0.
inline Number quotient(Number dividend, Number divisor)
{
    if (!dividend || !divisor || *divisor <= 0)
        return std::nullopt;
    return *dividend / *divisor;
}

inline Number scaled(Number value, double factor)
{
    if (!value)
        return std::nullopt;
    return *value * factor;
}

inline Number percentOf(Number part, Number whole)
{
    return scaled(quotient(part, whole), 100);
}

/// Absent for an empty list.
inline Number sumOf(const Numbers &list)
{
    if (list.empty())
        return std::nullopt;
    return std::accumulate(list.begin(), list.end(), 0.0);
}

} // namespace layerscope
