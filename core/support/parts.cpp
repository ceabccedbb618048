#include "core/support/parts.h"

#include <sys/mman.h>

#include <cstdint>

namespace layerscope {

void touchPages([[maybe_unused]] void *start, [[maybe_unused]] size_t bytes)
{
#ifdef MADV_POPULATE_WRITE
    constexpr size_t piece = size_t(2) << 20;
    const size_t toFirstPiece = (piece - reinterpret_cast<uintptr_t>(start) % piece) % piece;
    if (bytes < toFirstPiece + 2 * piece)
        return;
    // A kernel before 5.14 refuses, and then provides the pages as they are written.
    parallelFor((bytes - toFirstPiece) / piece, [&](size_t i) {
        madvise(static_cast<char *>(start) + toFirstPiece + i * piece, piece, MADV_POPULATE_WRITE);
    });
#endif
}

} // namespace layerscope
