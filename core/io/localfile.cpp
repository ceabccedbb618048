#include "core/io/localfile.h"

#include "core/support/errors.h"
#include "core/support/limits.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace layerscope {

namespace fs = std::filesystem;

LocalFile::LocalFile(ByteSource &source, const std::string &name, const Task &task)
{
    const auto failure = [&name](const std::error_code &error) {
        return FileError(name, "it cannot be unpacked into the temporary folder: " + error.message());
    };
    std::error_code error;
    std::string folder = (fs::temp_directory_path(error) / "layerscope-XXXXXX").string();
    if (error)
        throw failure(error);
    if (!mkdtemp(folder.data()))
        throw failure({errno, std::generic_category()});
    m_folder.reset(new fs::path(folder));
    m_path = (*m_folder / "input").string();

    std::ofstream copy(m_path, std::ios::binary);
    std::string block;
    while (copy) {
        block.clear();
        if (source.append(block, limits::mebibyte) == 0)
            break;
        task.report(source.progress());
        copy << block;
    }
    if (!copy.flush())
        throw failure({errno, std::generic_category()});
}

void LocalFile::RemoveFolder::operator()(const fs::path *folder) const
{
    std::error_code ignored;
    fs::remove_all(*folder, ignored);
    delete folder;
}

} // namespace layerscope
