#include "core/io/outputfile.h"

#include "core/support/errors.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

namespace layerscope {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string &path, const std::string &cause)
{
    throw FileError(path, "cannot be written: " + cause);
}

std::error_code lastError()
{
    return {errno, std::generic_category()};
}

void checkTarget(const std::string &path, const Names &inputs)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::exists(status))
        return;
    for (const std::string &input : inputs) {
        if (fs::equivalent(path, input, error))
            throw FileError(path, "is one of the profile's own files, which are never written to.");
    }
    if (fs::is_directory(status))
        refuse(path, "it is a folder");
    if (!fs::is_regular_file(status))
        refuse(path, "it is not a regular file");
    // Renaming would replace it all the same.
    if (access(path.c_str(), W_OK) != 0)
        refuse(path, lastError().message());
}

std::error_code writeNewFile(const fs::path &path, std::string_view bytes)
{
    std::FILE *file = std::fopen(path.c_str(), "wbx");
    if (!file)
        return lastError();
    std::error_code error;
    // Without the sync, a power cut could leave the final name on an empty file.
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0 ||
        fsync(fileno(file)) != 0)
        error = lastError();
    if (std::fclose(file) != 0 && !error)
        error = lastError();
    return error;
}

} // namespace

void writeFile(const std::string &path, std::string_view bytes, const Names &inputs)
{
    checkTarget(path, inputs);
    std::error_code ignored;
    // A link stays a link, and what it points at is replaced.
    const fs::path target = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (!fs::is_directory(target.parent_path(), ignored))
        refuse(path, "its folder does not exist");
    // Processes on several hosts may write into one folder, so their ids would not tell them apart.
    std::random_device random;
    const fs::path unfinished =
        target.parent_path() / fmt::format(".layerscope-{:08x}{:08x}{}", random(), random(), unfinishedSuffix);
    std::error_code error = writeNewFile(unfinished, bytes);
    if (!error && fs::exists(target, ignored))
        fs::permissions(unfinished, fs::status(target, ignored).permissions(), ignored);
    if (!error)
        fs::rename(unfinished, target, error);
    if (error) {
        fs::remove(unfinished, ignored);
        refuse(path, error.message());
    }
}

} // namespace layerscope
