#pragma once

#include "core/runs/project.h"

namespace layerscope {

// A project as a `.layerscope` file. docs/projects.md describes the format.

inline constexpr std::string_view projectSuffix = ".layerscope";
inline constexpr int projectVersion = 1;

bool isNamedAsProject(std::string_view path);

/// Throws FileError for a file that is damaged, or of a later version.
Project readProject(const std::string &file);
/// What to write into that file: its paths are relative to the file's folder. Piped runs are left out.
std::string projectText(const Project &project, const std::string &file);

/// Such a file holds what this release would lose, so it must never be written over.
bool isOfLaterVersion(const std::string &file);

} // namespace layerscope
