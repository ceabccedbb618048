#include "core/support/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace layerscope {

void stopHoardingMemory()
{
#ifdef __GLIBC__
    // Unless they are set, these grow until each thread keeps 64 MB.
    constexpr int largeBlock = 4 << 20;
    mallopt(M_MMAP_THRESHOLD, largeBlock);
    mallopt(M_TRIM_THRESHOLD, largeBlock);
#endif
}

void returnFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace layerscope
