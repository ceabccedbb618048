// What ThreadSanitizer needs beside a Qt that was built without it.
#include <cstdarg>
#include <sched.h>

// NOLINTBEGIN(*-reserved-identifier,cert-*,readability-*): the sanitizer and libc fix these signatures.
extern "C" {

int __interceptor_clone(int (*function)(void *), void *stack, int flags, void *argument, int *parentId, void *storage,
                        int *childId);

const char *__tsan_default_options()
{
    return "ignore_noninstrumented_modules=1";
}

/// QProcess starts a child that shares our memory until it executes, which the sanitizer does not survive.
int clone(int (*function)(void *), void *stack, int flags, void *argument, ...) noexcept
{
    va_list more;
    va_start(more, argument);
    int *processFile = va_arg(more, int *);
    va_end(more);
    return __interceptor_clone(function, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, processFile, nullptr,
                               nullptr);
}
}
// NOLINTEND(*-reserved-identifier,cert-*,readability-*)
