#pragma once

#include "core/io/inputfile.h"

namespace layerscope {

/// Whether decompressed bytes start like a zip or tar archive.
bool looksLikeArchive(std::string_view head);

/// By its name alone. In a folder only these are opened: checkpoints, wheels and documents are zip files too.
bool isNamedAsArchive(std::string_view name);

/// The regular files of an archive, and its links to them. Their paths go on from the archive's, as if it were a
/// folder.
std::vector<InputFile> archiveMembers(const InputFile &archive, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope
