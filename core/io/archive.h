#pragma once

#include "core/io/inputfile.h"

namespace layerscope {

/// Whether decompressed bytes start like a zip or tar archive.
bool looksLikeArchive(std::string_view head);

/// The regular files of an archive, read in place. Their paths go on from the archive's, as if it were a folder.
std::vector<InputFile> archiveMembers(const InputFile &archive, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope
