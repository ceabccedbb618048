#include "core/runs/runlocation.h"

#include "core/readers/openedrun.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

#include <fmt/format.h>
#include <isa-l/crc.h>

#include <filesystem>

namespace layerscope {

namespace {

namespace fs = std::filesystem;

bool exists(const std::string &path)
{
    std::error_code error;
    return fs::exists(path, error);
}

/// A companion that was dropped on the run need not be one that a search would give it.
void addJoinedFiles(RunSource &run, const Names &paths, const Task &task)
{
    for (const std::string &path : paths) {
        const auto isOwn = [&](const RunFile &entry) { return liesIn(absolutePath(entry.file.path()), path); };
        if (std::ranges::any_of(run.files, isOwn))
            continue;
        const InputFile file = InputFile::onDisk(path);
        const Probe probe(file, true, task);
        std::optional<Recognition> recognition = run.reader->recognise(probe);
        if (!recognition)
            recognition = run.reader->recogniseBySearch(probe);
        if (recognition)
            run.files.push_back({.file = file, .kind = recognition->kind});
    }
}

uint32_t checksumOf(std::string_view bytes)
{
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char *>(bytes.data()), bytes.size());
}

} // namespace

bool liesIn(const std::string &file, const std::string &path)
{
    return file == path || file.starts_with(path.ends_with('/') ? path : path + "/");
}

std::string absolutePath(const std::string &path)
{
    if (path == "-")
        return path;
    std::error_code error;
    const fs::path whole = fs::absolute(path, error).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

RunLocation locationOf(const RunSource &run, const Names &paths)
{
    RunLocation location{.paths = {}, .file = absolutePath(run.files.front().file.path()), .part = run.part};
    std::ranges::transform(paths, std::back_inserter(location.paths), absolutePath);
    // Files that were named one by one belong together, as the ranks of a job do.
    if (location.isPiped() || hasElement(location.paths, location.file))
        return location;
    Names needed;
    std::ranges::copy_if(location.paths, std::back_inserter(needed), [&](const std::string &path) {
        return std::ranges::any_of(
            run.files, [&](const RunFile &entry) { return liesIn(absolutePath(entry.file.pathOnDisk()), path); });
    });
    if (!needed.empty())
        location.paths = std::move(needed);
    return location;
}

std::optional<size_t> findRunAt(const Discovery &discovery, const RunLocation &location)
{
    const auto isWanted = [&](const RunFile &entry) { return absolutePath(entry.file.path()) == location.file; };
    std::optional<size_t> holder;
    for (size_t i = 0; i < discovery.runs.size(); ++i) {
        const RunSource &run = discovery.runs[i];
        if (run.part != location.part)
            continue;
        if (isWanted(run.files.front()))
            return i;
        // A companion that has come since may stand ahead of the file.
        if (!holder && std::ranges::any_of(run.files, isWanted))
            holder = i;
    }
    return holder;
}

FoundRun searchAt(const RunLocation &location, const Task &task, FoundRun known)
{
    if (known.discovery)
        return known;
    const FileError gone(location.file, "it is no longer there. Locate it in the Runs list.");
    Names paths;
    std::ranges::copy_if(location.paths, std::back_inserter(paths), exists);
    if (paths.empty())
        throw FileError(gone);
    Discovery discovery = discoverRuns(paths, task);
    const std::optional<size_t> index = findRunAt(discovery, location);
    if (!index)
        throw FileError(gone);
    if (!location.isJoined)
        return {.discovery = shared(std::move(discovery)), .index = *index};
    RunSource run = discovery.runs[*index];
    addJoinedFiles(run, paths, task);
    return {.discovery = shared(Discovery{.runs = {run}, .diagnostics = {}})};
}

FoundRun loadAt(const RunLocation &location, const Task &task, FoundRun known)
{
    FoundRun found = searchAt(location, task, std::move(known));
    if (found.run)
        return found;
    OpenedRun opened = openRun(*found.discovery, found.index, task);
    found.run = std::move(opened.run);
    found.diagnostics = std::move(opened.diagnostics);
    return found;
}

std::string fingerprintOf(const RunSource &run, const Task &task)
{
    constexpr size_t checkedBytes = 16 * limits::mebibyte;
    uint64_t size = 0;
    // A sum, so that the order of the files does not count.
    uint32_t checksum = 0;
    for (const RunFile &entry : run.files) {
        task.check();
        std::string head;
        entry.file.openStored(task)->append(head, std::min<uint64_t>(checkedBytes, entry.file.storedSize()));
        size += entry.file.storedSize();
        checksum += checksumOf(head);
    }
    return fmt::format("{}:{:08x}", size, checksum);
}

RunLocation locateIn(const std::string &path, const RunLocation &old, const std::string &fingerprint,
                     const std::vector<RunLocation> &others, const Task &task)
{
    const Discovery discovery = discoverRuns(Names{path}, task);
    const fs::path oldName = fs::path(old.file).filename();
    std::vector<const RunSource *> candidates;
    const RunSource *found = nullptr;
    for (const RunSource &run : discovery.runs) {
        const RunLocation location = locationOf(run, {path});
        const bool isTaken =
            std::ranges::any_of(others, [&](const RunLocation &other) { return other.isSameRun(location); });
        if (run.part == old.part && (!found || !isTaken) && fingerprintOf(run, task) == fingerprint)
            found = &run;
        if (!isTaken &&
            (discovery.runs.size() == 1 || (run.part == old.part && fs::path(location.file).filename() == oldName)))
            candidates.push_back(&run);
    }
    if (!found && candidates.size() == 1)
        found = candidates.front();
    if (!found)
        throw FileError(
            path,
            fmt::format(
                "it holds {}, but none that is clearly “{}” and not in the list already. Choose that run's own folder.",
                counted(discovery.runs.size(), "run"), oldName.string()));
    const RunLocation location = locationOf(*found, {path});
    // The user may have named a folder far above the run's own.
    const std::optional<RunLocation> moved = movedAlong(old, old.file, location.file);
    return moved && moved->isSameRun(location) && std::ranges::all_of(moved->paths, exists) ? *moved : location;
}

std::optional<RunLocation> movedAlong(const RunLocation &run, const std::string &oldFile, const std::string &newFile)
{
    fs::path from = oldFile;
    fs::path to = newFile;
    while (from.has_filename() && from.filename() == to.filename()) {
        from = from.parent_path();
        to = to.parent_path();
    }
    if (!liesIn(run.file, from))
        return std::nullopt;
    const auto move = [&](std::string &path) {
        if (liesIn(path, from))
            path = absolutePath(to / fs::path(path).lexically_relative(from));
    };
    RunLocation moved = run;
    move(moved.file);
    std::ranges::for_each(moved.paths, move);
    const auto holdsRun = [&](const std::string &path) { return liesIn(moved.file, path); };
    if (std::ranges::any_of(run.paths, [&](const std::string &path) { return liesIn(run.file, path); }) &&
        std::ranges::none_of(moved.paths, holdsRun))
        moved.paths = {to};
    return moved;
}

} // namespace layerscope
