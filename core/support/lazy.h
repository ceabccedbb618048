#pragma once

#include <mutex>
#include <optional>

namespace layerscope {

/// Computed by the first thread that asks; the others wait for it.
template <class T>
class Lazy
{
public:
    template <class Compute>
    const T &get(Compute compute)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_value)
            m_value.emplace(compute());
        return *m_value;
    }

private:
    std::mutex m_mutex;
    std::optional<T> m_value;
};

} // namespace layerscope
