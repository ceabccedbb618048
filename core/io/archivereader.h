#pragma once

#include "core/io/bytesource.h"

#include <exception>
#include <optional>
#include <vector>

struct archive;

namespace layerscope {

/// libarchive over one of our sources.
class ArchiveReader
{
public:
    enum class Content : uint8_t {
        TarOrZip,
        /// These two may also start at any entry of an archive.
        Tar,
        Zip,
        /// One entry: the source itself, less its xz or bzip2 compression.
        CompressedStream,
    };

    struct Entry {
        enum class Type : uint8_t { File, HardLink, SymbolicLink, Other };

        std::string name;
        Type type = Type::Other;
        std::string linkTarget = {};
        bool isEncrypted = false;
        uint64_t size = 0;
        /// Where its header starts in the source.
        uint64_t offset = 0;
    };

    /// `path` is for messages.
    ArchiveReader(ByteSourcePtr source, Content content, std::string path);

    /// Steps over damaged headers. None at the end, or where nothing further can be read.
    std::optional<Entry> next();
    /// From the current entry; 0 at its end or at damage.
    size_t read(char *buffer, size_t size);
    /// Less than `size` only at the entry's end or at damage.
    std::string readUpTo(size_t size);

    /// Tar or Zip, once there has been an entry.
    Content content() const;
    double progress() const { return m_source->progress(); }
    /// Why the current entry could not be read to its end; empty if it could.
    const std::string &entryFault() const { return m_entryFault; }
    bool hasSkippedDamage() const { return m_hasSkippedDamage; }
    bool endedEarly() const { return m_isBroken || m_source->endedEarly(); }

private:
    template <class Work>
    int64_t guarded(Work work);
    void rethrow();

    std::string m_path;
    ByteSourcePtr m_source;
    std::vector<char> m_block;
    std::unique_ptr<archive, int (*)(archive *)> m_archive;
    /// Exceptions wait here while C code is on the stack.
    std::exception_ptr m_failure;
    uint64_t m_expanded = 0;
    std::string m_entryFault;
    bool m_hasSkippedDamage = false;
    bool m_isBroken = false;
};

} // namespace layerscope
