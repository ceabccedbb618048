#pragma once

#include "core/io/bytesource.h"
#include "core/support/task.h"

#include <filesystem>

namespace layerscope {

/// An input as a plain file on disk, for a library that opens its files by name, as SQLite does.
class LocalFile
{
public:
    /// A file that can be used where it lies.
    explicit LocalFile(std::string path) : m_path(std::move(path)) {}

    /// Copies the bytes into a private temporary folder, which goes with this object. `name` is for messages.
    /// Throws FileError.
    LocalFile(ByteSource &source, const std::string &name, const Task &task);

    /// Only for reading: it may be the user's own file.
    const std::string &path() const { return m_path; }

private:
    struct RemoveFolder {
        void operator()(const std::filesystem::path *folder) const;
    };

    std::string m_path;
    std::unique_ptr<const std::filesystem::path, RemoveFolder> m_folder;
};

} // namespace layerscope
