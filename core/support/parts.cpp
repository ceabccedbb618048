#include "core/support/parts.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace layerscope {

void UnusedPages::addBytes(std::span<char> bytes)
{
    constexpr size_t pieceBytes = size_t(512) << 10;
    if (bytes.size() < pieceBytes)
        return;
    const auto pageBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t firstPage = (pageBytes - reinterpret_cast<uintptr_t>(bytes.data()) % pageBytes) % pageBytes;
    for (size_t start = firstPage; start < bytes.size(); start += pieceBytes)
        m_pieces.push_back(bytes.subspan(start, std::min(pieceBytes, bytes.size() - start)));
}

void UnusedPages::touch() const
{
#ifdef MADV_POPULATE_WRITE
    // A kernel before 5.14 refuses, and then provides the pages as they are written.
    parallelFor(m_pieces.size(),
                [this](size_t i) { madvise(m_pieces[i].data(), m_pieces[i].size(), MADV_POPULATE_WRITE); });
#endif
}

} // namespace layerscope
