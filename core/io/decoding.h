#pragma once

#include "core/io/bytesource.h"

namespace layerscope {

/// Whether the bytes start like gzip or zstd.
bool isCompressed(std::string_view head);

/// Undoes gzip or zstd, if the bytes start like either. `name` is for messages.
ByteSourcePtr decompressed(ByteSourcePtr source, const std::string &name);

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Anything else passes unchanged.
ByteSourcePtr asUtf8(ByteSourcePtr source);

/// Refuses compressed data that expands beyond any real profile.
void checkExpansion(uint64_t stored, uint64_t expanded, const std::string &name);

} // namespace layerscope
