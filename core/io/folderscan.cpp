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

} // namespace

FilesByFolder scanFolder(const std::string &folder, Reach reach, Diagnostics &diagnostics, const Task &task)
{
    FilesByFolder found;
    std::set<fs::path> visited;
    size_t entries = 0;
    // Breadth first, so that the limit cuts off the far corners of a huge tree and not its top.
    for (std::deque<std::pair<fs::path, size_t>> queue = {{folder, 0}};
         !queue.empty() && entries <= limits::folderEntries; queue.pop_front()) {
        const auto [current, depth] = queue.front();
        std::error_code error;
        if (!visited.insert(fs::canonical(current, error)).second)
            continue;
        std::vector<fs::directory_entry> listing;
        for (fs::directory_iterator it(current, error);
             !error && it != fs::directory_iterator() && ++entries <= limits::folderEntries; it.increment(error))
            listing.push_back(*it);
        if (error)
            diagnostics.warn(current.string(), "This folder cannot be listed: " + error.message());
        std::sort(listing.begin(), listing.end());
        for (const fs::directory_entry &entry : listing) {
            task.check();
            const std::string path = entry.path().string();
            if (entry.is_regular_file(error)) {
                try {
                    found[owningFolder(path)].push_back(InputFile::onDisk(path));
                } catch (const FileError &failure) {
                    diagnostics.warn(path, failure.cause());
                }
            } else if (entry.is_directory(error)) {
                const bool hidden = entry.path().filename().string().starts_with('.');
                if (reach == Reach::Subfolders ? hidden : depth > 0 || !belongsToParent(entry.path()))
                    continue;
                if (depth < limits::folderDepth)
                    queue.emplace_back(entry.path(), depth + 1);
                else
                    diagnostics.warn(path,
                                     fmt::format("Folders more than {} deep are not searched.", limits::folderDepth));
            } else if (reach == Reach::Subfolders) {
                diagnostics.note(path, "Skipped: it is a broken link, a pipe or a device.");
            }
        }
    }
    if (entries > limits::folderEntries) {
        diagnostics.warn(
            folder, fmt::format("The search stopped after {} files and folders. Open a folder nearer to the profile.",
                                withThousands(limits::folderEntries)));
    }
    return found;
}

std::string owningFolder(const std::string &file)
{
    const fs::path folder = fs::path(file).parent_path();
    const std::string owner = (belongsToParent(folder) ? folder.parent_path() : folder).string();
    return owner.empty() ? "." : owner;
}

std::string folderName(const std::string &folder)
{
    std::error_code error;
    const fs::path whole = fs::absolute(folder, error).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

} // namespace layerscope
