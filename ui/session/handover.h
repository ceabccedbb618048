#pragma once

#include <functional>

// The two ways from one thread to another. Qt's own locks order them already, but ThreadSanitizer cannot see those, and
// would take all that is handed over for a race. So these also pass through an atomic, which it can see.
namespace layerscope {

/// Runs the action in the global thread pool. Call it on the GUI thread.
void runInPool(std::function<void()> action);

/// Runs the action from the GUI thread's event loop. Any thread may call it.
void runOnGuiThread(std::function<void()> action);

} // namespace layerscope
