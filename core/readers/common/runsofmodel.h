#pragma once

#include "core/readers/reader.h"

// For formats whose folder holds profiles, and perhaps the model that they are of.
namespace layerscope {

/// A folder's only profile is a run named after the folder; several are named by their stems.
std::vector<RunSource> runOfEach(const RunFiles &profiles, const std::string &folderName);

/// The only model serves all runs. Of several, a run takes the one with the stem of its first file, or none.
void addModels(const RunFiles &models, std::vector<RunSource> &runs, Diagnostics &diagnostics);

/// Those of the files that are of one of these kinds.
RunFiles filesOfKinds(const RunFiles &files, std::initializer_list<FileKind> kinds);

} // namespace layerscope
