#pragma once

#include "core/io/inputfile.h"

#include <map>

namespace layerscope {

/// Regular files by the folder whose runs they can belong to, each list in order of path.
using FilesByFolder = std::map<std::string, std::vector<InputFile>>;

enum class Reach : uint8_t {
    /// The folder, and the subfolders that belong to it.
    OwnFiles,
    /// The folder, and all that lie directly in it.
    OneDown,
    Subfolders,
};

/// Skips pipes, devices and link loops, and stops with a warning at limits::folderEntries.
FilesByFolder scanFolder(const std::string &folder, Reach reach, Diagnostics &diagnostics, const Task &task);

/// The file's folder; but files in `export/` and `debug/` belong to the parent of that.
std::string owningFolder(const std::string &file);
std::string folderName(const std::string &folder);

} // namespace layerscope
