#include "core/readers/discovery.h"

#include "core/io/archive.h"
#include "core/io/folderscan.h"
#include "core/io/standardinput.h"
#include "core/readers/digesthead.h"
#include "core/readers/neighbours.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace layerscope {
namespace {

namespace fs = std::filesystem;

struct Claim {
    const Reader *reader;
    Recognition recognition;
    bool isBorrowed = false;
};
using FilesByReader = std::map<const Reader *, RunFiles>;

/// The first reader that wants the file for itself, or else all that share it.
std::vector<Claim> claimsByHead(const Probe &probe)
{
    std::vector<Claim> claims;
    for (const Reader *reader : allReaders()) {
        const auto recognition = reader->recognise(probe);
        if (recognition && (recognition->shared || claims.empty()))
            claims.push_back({.reader = reader, .recognition = *recognition});
        if (!claims.empty() && !claims.front().recognition.shared)
            break;
    }
    return claims;
}

std::vector<Claim> ownersOf(const Probe &probe)
{
    std::vector<Claim> claims = claimsByHead(probe);
    if (!claims.empty())
        return claims;
    for (const Reader *reader : allReaders()) {
        if (const auto recognition = reader->recogniseBySearch(probe))
            return {{.reader = reader, .recognition = *recognition}};
    }
    return {};
}

std::vector<Claim> claimsOn(const Probe &probe)
{
    std::vector<Claim> claims = ownersOf(probe);
    if (claims.empty())
        return claims;
    for (const Reader *reader : allReaders()) {
        if (const std::optional<FileKind> kind = reader->borrow(probe))
            claims.push_back({.reader = reader, .recognition = {.kind = *kind, .shared = true}, .isBorrowed = true});
    }
    return claims;
}

/// Of the runs of one folder, leaves out those that only serve a run of another format.
void dropLenders(std::vector<RunSource> &runs)
{
    std::set<std::string> lent;
    std::set<const Reader *> borrowers;
    for (const RunSource &run : runs) {
        if (std::ranges::none_of(run.files, &RunFile::isBorrowed))
            continue;
        borrowers.insert(run.reader);
        for (const RunFile &entry : run.files)
            lent.insert(entry.file.path());
    }
    std::erase_if(runs, [&](const RunSource &run) {
        return !borrowers.contains(run.reader) &&
               std::ranges::all_of(run.files, [&](const RunFile &entry) { return lent.contains(entry.file.path()); });
    });
}

std::string supportedFormats()
{
    Names titles;
    for (const Reader *reader : allReaders()) {
        if (reader->info().id != digestFormat)
            titles.emplace_back(reader->info().title);
    }
    return "Layerscope reads profiles from: " + join(titles, ", ") +
           ". `layerscope formats` and the welcome page say how to record one.";
}

bool sameFile(const InputFile &a, const InputFile &b)
{
    std::error_code error;
    return a.path() == b.path() || fs::equivalent(a.path(), b.path(), error);
}

/// The deepest folder that holds all of these, which are absolute.
fs::path commonAncestor(const std::vector<fs::path> &folders)
{
    LAYERSCOPE_ASSERT(!folders.empty());
    fs::path top = folders.front();
    for (const fs::path &folder : folders) {
        while (top.has_relative_path() && *folder.lexically_relative(top).begin() == "..")
            top = top.parent_path();
    }
    return top;
}

class Finder
{
public:
    explicit Finder(const Task &task) : m_task(task) {}

    void addPath(const std::string &path)
    {
        std::error_code error;
        if (path == "-")
            addFile(standardInput(m_task));
        else if (fs::is_directory(path, error))
            addFolderTree(path);
        else
            addFile(InputFile::onDisk(path));
    }

    void addFile(const InputFile &file)
    {
        if (looksLikeArchive(Probe(file, true, m_task).head()) && !endsWithAny(file.name(), {".pt", ".pth", ".npz"})) {
            addArchive(file);
        } else if (std::ranges::none_of(m_named, [&](const InputFile &other) { return sameFile(file, other); })) {
            m_named.push_back(file);
        }
    }

    Discovery finish(const std::string &subject, bool withCompanions)
    {
        withCompanions = withCompanions && std::ranges::none_of(m_named, &std::string::empty, &InputFile::pathOnDisk);
        if (!m_named.empty()) {
            FilesByReader files = recognise(m_named, true);
            if (withCompanions && m_named.size() == 1)
                addCompanions(m_named.front(), files);
            formRuns(owningFolder(m_named.front().path()), files);
            if (withCompanions)
                addNeighbours(files);
        }
        arrangeRuns();
        if (m_result.runs.empty())
            refuse(subject);
        return std::move(m_result);
    }

private:
    void addFolderTree(const std::string &path)
    {
        const FilesByFolder folders = scanFolder(path, Reach::Subfolders, m_result.diagnostics, m_task);
        const bool isNew = std::ranges::none_of(folders, [this](const auto &entry) {
            return m_foldersDone.contains(fs::path(entry.first).lexically_normal());
        });
        const size_t knownBefore = m_knownFiles + m_innerArchives.size();
        addFolders(folders);
        if (isNew && m_knownFiles + m_innerArchives.size() == knownBefore)
            m_result.diagnostics.note(path, "No profile that Layerscope can read is in this folder.");
    }

    void addArchive(const InputFile &archive)
    {
        FilesByFolder members;
        for (const InputFile &member : archiveMembers(archive, m_result.diagnostics, m_task))
            members[owningFolder(member.path())].push_back(member);
        addFolders(members);
    }

    void arrangeRuns()
    {
        m_neighbourhood.lendTo(m_result.runs);
        for (const auto &[reader, strays] : m_strays)
            reader->adoptStrays(strays, m_result.runs, m_result.diagnostics);
        dropDigestsOfPresentTraces(m_result.runs, m_result.diagnostics);
        if (m_result.runs.size() > 1)
            separateNames();
        std::ranges::stable_sort(m_result.runs, naturalLess, &RunSource::name);

        std::set<std::string> names;
        for (const RunSource &run : m_result.runs)
            names.insert(run.name);
        for (const InputFile &archive : m_innerArchives)
            addRunsOf(archive, names);
    }

    /// An archive in a folder is often a copy of what lies beside it, so its runs take neither the names nor the place
    /// of those.
    void addRunsOf(const InputFile &archive, std::set<std::string> &names)
    {
        if (m_archiveDepth == limits::archiveDepth)
            return m_result.diagnostics.warn(archive.path(), "An archive inside so many others is not opened.");
        Finder inner(m_task);
        inner.m_archiveDepth = m_archiveDepth + 1;
        try {
            inner.addArchive(archive);
        } catch (const FileError &failure) {
            m_result.diagnostics.warn(failure.file(), failure.cause());
        }
        inner.arrangeRuns();
        appendAll(m_result.diagnostics, inner.m_result.diagnostics);
        appendAll(m_refusals, inner.m_refusals);
        for (RunSource &run : inner.m_result.runs) {
            if (names.contains(run.name))
                run.name = unusedName(fmt::format("{}/{}", validUtf8(archive.name()), run.name), names);
            names.insert(run.name);
            m_result.runs.push_back(std::move(run));
        }
    }

    static std::string unusedName(const std::string &base, const std::set<std::string> &used)
    {
        std::string name = base;
        for (int twin = 2; used.contains(name); ++twin)
            name = fmt::format("{} ({})", base, twin);
        return name;
    }

    void addFolders(const FilesByFolder &folders)
    {
        for (const auto &[folder, files] : folders) {
            const bool isNew = m_foldersDone.insert(fs::path(folder).lexically_normal()).second;
            if (isNew)
                formRuns(folder, recognise(files, false));
        }
    }

    FilesByReader recognise(const std::vector<InputFile> &files, bool named)
    {
        FilesByReader result;
        for (const InputFile &file : files) {
            m_task.check();
            try {
                recogniseFile(file, named, result);
            } catch (const FileError &failure) {
                m_result.diagnostics.warn(failure.file(), failure.cause());
            }
        }
        return result;
    }

    void recogniseFile(const InputFile &file, bool named, FilesByReader &result)
    {
        const Probe probe(file, named, m_task);
        if (!named && isNamedAsArchive(file.name()) && looksLikeArchive(probe.head())) {
            m_innerArchives.push_back(file);
            m_otherFiles.push_back(file.name());
            return;
        }
        const std::vector<Claim> claims = claimsOn(probe);
        if (claims.empty() && named) {
            if (probe.head().empty())
                m_result.diagnostics.warn(file.path(), "It is empty.");
            else
                m_result.diagnostics.warn(file.path(), "It is no profile that Layerscope knows. " + supportedFormats());
            return;
        }
        if (claims.empty() || claims.front().recognition.shared)
            m_otherFiles.push_back(file.name());
        for (const auto &[reader, recognition, isBorrowed] : claims) {
            m_knownFiles += recognition.refusal.empty() ? 1 : 0;
            if (recognition.refusal.empty())
                result[reader].push_back({.file = file, .kind = recognition.kind, .isBorrowed = isBorrowed});
            else if (named)
                m_result.diagnostics.warn(file.path(), recognition.refusal);
            else
                m_refusals.warn(file.path(), recognition.refusal);
        }
    }

    /// Adds the files of other kinds that would be in the lone file's run if its whole folder were opened.
    void addCompanions(const InputFile &lone, FilesByReader &files)
    {
        if (std::ranges::none_of(files, [](const auto &entry) {
                return entry.first->info().hasCompanions && !entry.second.front().isBorrowed;
            }))
            return;
        const std::string folder = owningFolder(lone.path());
        Finder neighbours(m_task);
        Diagnostics ignored;
        FilesByFolder listing = scanFolder(folder, Reach::OwnFiles, ignored, m_task);
        std::vector<InputFile> candidates = {lone};
        for (const auto &entry : listing)
            std::ranges::copy_if(entry.second, std::back_inserter(candidates),
                                 [&](const InputFile &file) { return !sameFile(file, lone); });
        FilesByReader all = neighbours.recognise(candidates, false);
        for (auto &[reader, own] : files) {
            if (own.front().isBorrowed)
                continue;
            const FileKind kind = own.front().kind;
            std::set<std::string> taken = {lone.path()};
            for (const RunSource &run : reader->formRuns(folderName(folder), all[reader], ignored)) {
                if (std::ranges::none_of(run.files,
                                         [&](const RunFile &entry) { return entry.file.path() == lone.path(); }))
                    continue;
                for (const RunFile &entry : run.withSharedFiles()) {
                    if (entry.kind == kind)
                        continue;
                    const bool isNew = taken.insert(entry.file.path()).second;
                    if (isNew)
                        own.push_back(entry);
                }
            }
        }
    }

    void addNeighbours(const FilesByReader &named)
    {
        for (const auto &[reader, files] : named) {
            std::set<std::string> searched;
            for (const RunFile &entry : files) {
                const bool isNew = searched.insert(fs::path(entry.file.path()).parent_path().string()).second;
                if (isNew)
                    m_neighbourhood.add(reader, Finder(m_task).recognise(
                                                    possibleNeighbours(*reader, entry.file, m_task), false)[reader]);
            }
        }
    }

    void formRuns(const std::string &folder, const FilesByReader &files)
    {
        std::vector<RunSource> ofFolder;
        for (const Reader *reader : allReaders()) {
            const RunFiles *own = pointerTo(files, reader);
            if (!own)
                continue;
            m_neighbourhood.add(reader, *own);
            std::vector<RunSource> runs = reader->formRuns(folderName(folder), *own, m_result.diagnostics);
            m_task.check();
            if (runs.empty())
                appendAll(m_strays[reader], *own);
            for (RunSource &run : runs) {
                run.reader = reader;
                run.folder = folder;
                run.name = validUtf8(run.name);
                ofFolder.push_back(std::move(run));
            }
        }
        dropLenders(ofFolder);
        appendAll(m_result.runs, ofFolder);
    }

    /// Runs of one name are told apart by their folders, and failing that by a number.
    void separateNames()
    {
        std::map<std::string, std::vector<size_t>> byName;
        for (size_t i = 0; i < m_result.runs.size(); ++i)
            byName[m_result.runs[i].name].push_back(i);
        const Names folders = relativeFoldersOf(m_result.runs);
        std::set<std::string> used;
        for (const auto &[name, runs] : byName) {
            for (const size_t i : runs) {
                std::string base = name;
                if (runs.size() > 1 && folders[i] != ".")
                    base = fmt::format("{}/{}", validUtf8(folders[i]), name);
                m_result.runs[i].name = unusedName(base, used);
                used.insert(m_result.runs[i].name);
            }
        }
    }

    [[noreturn]] void refuse(const std::string &subject)
    {
        appendAll(m_result.diagnostics, m_refusals);
        const auto reason = std::ranges::find(m_result.diagnostics, Severity::Warning, &Diagnostic::severity);
        if (reason != m_result.diagnostics.end())
            throw FileError(reason->file, reason->message);
        constexpr size_t filesShown = 4;
        std::string found = "it holds no files";
        if (!m_otherFiles.empty()) {
            found = fmt::format("no profile is among {} ({})", counted(m_otherFiles.size(), "file"),
                                joinSome(m_otherFiles, filesShown));
        }
        throw FileError(subject, fmt::format("{}. {}", found, supportedFormats()));
    }

    const Task &m_task;
    Discovery m_result;
    std::set<fs::path> m_foldersDone;
    std::vector<InputFile> m_named;
    Neighbourhood m_neighbourhood;
    /// Those of folders that gave their reader no run.
    FilesByReader m_strays;
    std::vector<InputFile> m_innerArchives;
    size_t m_archiveDepth = 0;
    /// Known but unreadable files in folders, such as engines; they matter only if nothing else is there.
    Diagnostics m_refusals;
    Names m_otherFiles;
    size_t m_knownFiles = 0;
};

} // namespace

Discovery discoverRuns(const std::vector<std::string> &paths, const Task &task)
{
    Finder finder(task);
    for (const std::string &path : paths)
        finder.addPath(path);
    return finder.finish(joinSome(paths, 3), true);
}

Discovery discoverRuns(const std::vector<InputFile> &files, const Task &task)
{
    Finder finder(task);
    for (const InputFile &file : files)
        finder.addFile(file);
    return finder.finish(files.front().path(), false);
}

std::optional<RunSource> joinedRun(const RunSource &run, const Profile &open, const std::vector<std::string> &paths,
                                   const Task &task)
{
    const FormatInfo format = run.reader->info();
    RunSource joined = run;
    for (const std::string &path : paths) {
        std::error_code error;
        if (!(format.hasCompanions || format.drawsOnNeighbours) || !fs::is_regular_file(path, error))
            return std::nullopt;
        const InputFile file = InputFile::onDisk(path);
        const Probe probe(file, true, task);
        const std::vector<Claim> claims = claimsOn(probe);
        const auto claim = std::ranges::find(claims, run.reader, &Claim::reader);
        const bool isKnown =
            std::ranges::any_of(run.files, [&](const RunFile &entry) { return sameFile(entry.file, file); });
        if (isKnown || claim == claims.end() || !claim->recognition.refusal.empty())
            return std::nullopt;
        const FileKind kind = claim->recognition.kind;
        const bool isLacking = !run.files.first(kind) || claim->recognition.shared;
        if (format.drawsOnNeighbours ? !run.reader->takesDropped(open, probe, kind) : !isLacking)
            return std::nullopt;
        joined.files.push_back({.file = file, .kind = kind});
    }
    if (format.drawsOnNeighbours)
        return joined;
    Diagnostics ignored;
    const auto runs = run.reader->formRuns(run.name, joined.files, ignored);
    const bool staysOneRun =
        std::ranges::any_of(runs, [&](const RunSource &formed) { return formed.files.size() == joined.files.size(); });
    if (!staysOneRun)
        return std::nullopt;
    return joined;
}

Names formatsInFolder(const std::string &folder, const Task &task)
{
    constexpr size_t filesWorthAGlance = 64;
    Names titles;
    Diagnostics ignored;
    for (const auto &[owner, files] : scanFolder(folder, Reach::OwnFiles, ignored, task)) {
        for (size_t i = 0; i < std::min(files.size(), filesWorthAGlance); ++i) {
            try {
                for (const Claim &claim : ownersOf(Probe(files[i], false, task))) {
                    if (!claim.recognition.shared && claim.recognition.refusal.empty())
                        appendUnique(titles, std::string(claim.reader->info().title));
                }
            } catch (const FileError &) {
                continue; // Opening the folder will say why.
            }
        }
    }
    return titles;
}

Names relativeFoldersOf(const std::vector<RunSource> &runs)
{
    std::vector<fs::path> folders;
    for (const RunSource &run : runs) {
        std::error_code error;
        folders.push_back(fs::absolute(run.folder, error).lexically_normal());
    }
    const fs::path top = commonAncestor(folders);
    Names relative;
    for (const fs::path &folder : folders)
        relative.push_back(folder.lexically_relative(top).generic_string());
    return relative;
}

Names filesOf(const Discovery &discovery)
{
    Names files;
    std::set<const SharedFiles *> listed = {nullptr};
    for (const RunSource &run : discovery.runs) {
        const bool hasNewShared = listed.insert(run.shared.get()).second;
        for (const RunFile &entry : hasNewShared ? run.withSharedFiles() : run.files)
            files.push_back(entry.file.pathOnDisk());
    }
    return files;
}

} // namespace layerscope
