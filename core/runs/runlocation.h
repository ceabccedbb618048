#pragma once

#include "core/readers/discovery.h"
#include "core/support/containers.h"

namespace layerscope {

/// Where a run lies, so that it can be found again another day. Its paths are absolute.
struct RunLocation {
    /// What to search. `-` is standard input, which cannot be read again.
    Names paths;
    /// The run's first file, which may lie in an archive, and RunSource::part.
    std::string file;
    size_t part = 0;
    /// Files were dropped on the run, so all the paths are its own.
    bool isJoined = false;

    bool isPiped() const { return hasElement(paths, "-"); }
    bool isSameRun(const RunLocation &other) const { return file == other.file && part == other.part; }
    bool operator==(const RunLocation &) const = default;
};

/// Without `.` and `..`. It does not look at the disk, so links stay as the user knows them.
std::string absolutePath(const std::string &path);
/// Whether the file is that path, or lies in that folder or archive. Both must be absolute.
bool liesIn(const std::string &file, const std::string &path);

/// For a run that was found in these paths. It keeps only those that the run needs.
RunLocation locationOf(const RunSource &run, const Names &paths);
std::optional<size_t> findRunAt(const Discovery &discovery, const RunLocation &location);

/// A run among those that were found with it, and once it has been read, the run itself.
struct FoundRun {
    std::shared_ptr<const Discovery> discovery = {};
    size_t index = 0;
    RunPtr run = {};
    Diagnostics diagnostics = {};

    const RunSource &source() const { return discovery->runs[index]; }
};

// These do only what `known` leaves to do. Both throw FileError.
FoundRun searchAt(const RunLocation &location, const Task &task, FoundRun known = {});
FoundRun loadAt(const RunLocation &location, const Task &task, FoundRun known = {});

/// Of the sizes and the first 16 MB of the run's files. It stays the same when they are moved or copied.
std::string fingerprintOf(const RunSource &run, const Task &task);

/// Finds a run that has moved, in the folder or file that the user has named: by its fingerprint, else by its file's
/// name, else as the only run there. Only the fingerprint can make it one of `others`. Throws FileError.
RunLocation locateIn(const std::string &path, const RunLocation &old, const std::string &fingerprint,
                     const std::vector<RunLocation> &others, const Task &task);
/// Where a run would be that has moved along with another. None if the move does not concern it.
std::optional<RunLocation> movedAlong(const RunLocation &run, const std::string &oldFile, const std::string &newFile);

} // namespace layerscope
