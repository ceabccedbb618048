#pragma once

#include "core/readers/reader.h"

namespace layerscope {

struct Discovery {
    /// In order of name, with `rank2` before `rank10`; no two have the same. Those of an archive that lay in a folder
    /// come last.
    std::vector<RunSource> runs;
    Diagnostics diagnostics;
};

/// Finds the runs in folders, archives and files, by content. `-` is standard input. Throws FileError if there is none.
Discovery discoverRuns(const std::vector<std::string> &paths, const Task &task = {});
/// The same for files that count as one folder, and bring no companions.
Discovery discoverRuns(const std::vector<InputFile> &files, const Task &task = {});

/// The run with these files added, if they are all companions that it lacks: a profile after its layer file, a model, a
/// capture. `open` is the run as it has been read.
std::optional<RunSource> joinedRun(const RunSource &run, const Profile &open, const std::vector<std::string> &paths,
                                   const Task &task = {});

/// The formats of the profile files directly in a folder, judged by the heads of its first files.
Names formatsInFolder(const std::string &folder, const Task &task);

/// Each run's folder, from the deepest one that holds them all; that itself is ".". There must be a run.
Names relativeFoldersOf(const std::vector<RunSource> &runs);
/// The files of all the runs that were found, which must not be written over.
Names filesOf(const Discovery &discovery);

} // namespace layerscope
