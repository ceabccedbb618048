#pragma once

#include <cstddef>
#include <functional>

namespace layerscope {

/// Those that this process may use.
size_t coreCount();

/// Calls work(0) to work(count - 1) on up to `threads` threads, this one included, and rethrows the first exception.
void parallelFor(size_t count, const std::function<void(size_t)> &work, size_t threads = coreCount());

} // namespace layerscope
