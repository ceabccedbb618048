#pragma once

namespace layerscope {

// glibc keeps freed memory for later, which does not suit a window that stays open after a large run is closed.

/// From now on, large blocks go back to the system as they are freed. Call it before any thread starts.
void stopHoardingMemory();
/// Gives back what small blocks have left free. It can take long.
void returnFreedMemory();

} // namespace layerscope
