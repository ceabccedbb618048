#pragma once

#include "core/io/bytesource.h"
#include "core/io/localfile.h"
#include "core/support/diagnostics.h"
#include "core/support/task.h"

#include <iosfwd>
#include <optional>

namespace layerscope {

/// A file on disk, in an archive or in memory, which can be opened any number of times, and only for reading.
class InputFile
{
public:
    using Opener = std::function<ByteSourcePtr(const Task &)>;

    /// `path` may go on inside an archive; `pathOnDisk` is then the archive's.
    InputFile(std::string path, std::string pathOnDisk, uint64_t storedSize, Opener opener);
    /// Throws FileError unless it is a regular file.
    static InputFile onDisk(const std::string &path);
    /// All that the stream holds, kept in a temporary file for as long as this or a copy lives.
    static InputFile fromStream(std::string name, std::streambuf &stream, const Task &task);
    static InputFile inMemory(std::string path, std::string bytes);

    const std::string &path() const { return m_path; }
    const std::string &pathOnDisk() const { return m_pathOnDisk; }
    std::string name() const;

    uint64_t storedSize() const { return m_storedSize; }
    bool changedOnDisk() const;

    /// Whether it lies on disk as it is: neither compressed nor in an archive.
    bool isPlainOnDisk(const Task &task) const;

    /// Reaching a member of an archive can take long, so the source may check the task.
    ByteSourcePtr openStored(const Task &task = {}) const { return m_opener(task); }
    /// Decompressed, and in UTF-8 if it was marked as text.
    ByteSourcePtr open(const Task &task = {}) const;
    /// Decompressed, and otherwise as stored. A plain file on disk is used in place, and anything else is copied.
    /// Warns if compressed data ends early.
    LocalFile asLocalFile(Diagnostics &diagnostics, const Task &task) const;

    /// Warns if compressed data ends early. Refuses more than limits::documentBytes.
    std::string readAll(Diagnostics &diagnostics, const Task &task) const;
    /// Gives each line without its ending and without terminal colour codes, as valid UTF-8.
    void forEachLine(Diagnostics &diagnostics, const Task &task,
                     const std::function<void(std::string_view)> &visit) const;
    void warnIfEndedEarly(const ByteSource &source, Diagnostics &diagnostics) const;

private:
    std::string m_path;
    std::string m_pathOnDisk;
    uint64_t m_storedSize;
    Opener m_opener;
    std::string m_stamp;
};

/// The name less `.gz`, `.zst`, `.xz` or `.bz2`.
std::string_view withoutCompressionSuffix(std::string_view name);
/// The name less that and its last extension.
std::string stemOf(std::string_view name);
std::string withoutColourCodes(std::string_view text);

} // namespace layerscope
