#include "core/io/folderscan.h"

#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

namespace layerscope {
namespace {

namespace fs = std::filesystem;

bool belongsToParent(const fs::path &folder)
{
    return isAnyOf(folder.filename().string(), {"export", "debug"});
}

/// Goes breadth first, so that the limit on entries cuts off the far corners of a huge tree and not its top.
class FolderScanner
{
public:
    FolderScanner(Reach reach, Diagnostics &diagnostics, const Task &task)
        : m_reach(reach), m_diagnostics(diagnostics), m_task(task)
    {}

    FilesByFolder scan(const std::string &top)
    {
        m_queue.push_back({.path = top, .depth = 0});
        while (!m_queue.empty() && !isOverLimit()) {
            const Folder folder = std::move(m_queue.front());
            m_queue.pop_front();
            visit(folder);
        }
        if (isOverLimit()) {
            m_diagnostics.warn(
                top, fmt::format("The search stopped after {} files and folders. Open a folder nearer to the profile.",
                                 withThousands(limits::folderEntries)));
        }
        return std::move(m_found);
    }

private:
    struct Folder {
        fs::path path;
        size_t depth;
    };

    bool isOverLimit() const { return m_entryCount > limits::folderEntries; }

    void visit(const Folder &folder)
    {
        // Links can lead to the same folder again.
        std::error_code error;
        const bool isNew = m_visited.insert(fs::canonical(folder.path, error)).second;
        if (!isNew)
            return;
        for (const fs::directory_entry &entry : sortedEntries(folder.path)) {
            m_task.check();
            if (entry.is_regular_file(error))
                addFile(entry.path().string());
            else if (entry.is_directory(error))
                addSubfolder(entry.path(), folder.depth);
            else if (m_reach == Reach::Subfolders)
                m_diagnostics.note(entry.path().string(), "Skipped: it is a broken link, a pipe or a device.");
        }
    }

    std::vector<fs::directory_entry> sortedEntries(const fs::path &folder)
    {
        std::vector<fs::directory_entry> entries;
        std::error_code error;
        for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error)) {
            ++m_entryCount;
            if (isOverLimit())
                break;
            entries.push_back(*it);
        }
        if (error)
            m_diagnostics.warn(folder.string(), "This folder cannot be listed: " + error.message());
        std::sort(entries.begin(), entries.end());
        return entries;
    }

    void addFile(const std::string &path)
    {
        try {
            m_found[owningFolder(path)].push_back(InputFile::onDisk(path));
        } catch (const FileError &failure) {
            m_diagnostics.warn(path, failure.cause());
        }
    }

    void addSubfolder(const fs::path &path, size_t parentDepth)
    {
        if (!isInReach(path, parentDepth))
            return;
        if (parentDepth < limits::folderDepth)
            m_queue.push_back({.path = path, .depth = parentDepth + 1});
        else
            m_diagnostics.warn(path.string(),
                               fmt::format("Folders more than {} deep are not searched.", limits::folderDepth));
    }

    bool isInReach(const fs::path &subfolder, size_t parentDepth) const
    {
        if (m_reach == Reach::OwnFiles)
            return parentDepth == 0 && belongsToParent(subfolder);
        const bool isHidden = subfolder.filename().string().starts_with('.');
        return !isHidden && (m_reach == Reach::Subfolders || parentDepth == 0);
    }

    Reach m_reach;
    Diagnostics &m_diagnostics;
    const Task &m_task;
    std::deque<Folder> m_queue;
    std::set<fs::path> m_visited;
    size_t m_entryCount = 0;
    FilesByFolder m_found;
};

} // namespace

FilesByFolder scanFolder(const std::string &folder, Reach reach, Diagnostics &diagnostics, const Task &task)
{
    return FolderScanner(reach, diagnostics, task).scan(folder);
}

std::string owningFolder(const std::string &file)
{
    fs::path folder = fs::path(file).parent_path();
    if (belongsToParent(folder))
        folder = folder.parent_path();
    return folder.empty() ? "." : folder.string();
}

std::string folderName(const std::string &folder)
{
    std::error_code error;
    fs::path whole = fs::absolute(folder, error).lexically_normal();
    if (!whole.has_filename()) // It ends in a slash.
        whole = whole.parent_path();
    return whole.filename().string();
}

} // namespace layerscope
