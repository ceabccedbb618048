#pragma once

#include "core/io/bytesource.h"

namespace layerscope {

inline constexpr size_t longestCompressionMagic = 10;
/// Whether the bytes start like gzip, zstd, xz or bzip2.
bool isCompressed(std::string_view head);

/// Undoes any of those. `name` is for messages.
ByteSourcePtr decompressed(ByteSourcePtr source, const std::string &name);

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Anything else passes unchanged.
ByteSourcePtr asUtf8(ByteSourcePtr source);

/// Refuses compressed data that expands beyond any real profile.
void checkExpansion(uint64_t stored, uint64_t expanded, const std::string &name);

} // namespace layerscope
