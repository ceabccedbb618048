#pragma once

#include "core/support/text.h"

namespace layerscope {

/// A file has a name with this ending until it is complete. Only a process that is killed leaves one behind.
inline constexpr std::string_view unfinishedSuffix = ".part";

/// Writes the file whole or not at all, and never over one of `inputs`. Throws FileError.
void writeFile(const std::string &path, std::string_view bytes, const Names &inputs);

} // namespace layerscope
