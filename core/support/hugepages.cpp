// Replaces operator new, to ask for huge pages for every large block. A trace's columns take hundreds of megabytes, and
// faulting those in 4 kB at a time is a tenth of its load time. Linux gives huge pages only on request, unless it has
// been set to always or never do so.

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#if defined(__has_feature)
#define LAYERSCOPE_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define LAYERSCOPE_SANITIZED 0
#endif

// The sanitizers have operators of their own.
#if defined(MADV_HUGEPAGE) && !LAYERSCOPE_SANITIZED

void *operator new(size_t size)
{
    constexpr size_t hugePage = size_t(2) << 20;
    void *block = std::malloc(size == 0 ? 1 : size);
    if (!block)
        throw std::bad_alloc();
    if (size >= 2 * hugePage) {
        const size_t toFirstPage = (hugePage - reinterpret_cast<uintptr_t>(block) % hugePage) % hugePage;
        madvise(static_cast<char *>(block) + toFirstPage, (size - toFirstPage) / hugePage * hugePage, MADV_HUGEPAGE);
    }
    return block;
}

void operator delete(void *block) noexcept
{
    std::free(block);
}

void operator delete(void *block, size_t) noexcept
{
    std::free(block);
}

#endif
