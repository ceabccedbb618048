#include "core/io/archive.h"

#include "core/io/decoding.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace layerscope {
namespace {

/// libarchive over one of our sources. Exceptions wait in m_failure while C code is on the stack.
class ArchiveReader
{
public:
    explicit ArchiveReader(const InputFile &file)
        : m_path(file.path()), m_source(decompressed(file.openStored(), file.path()))
    {
        if (!m_archive)
            throw std::bad_alloc();
        archive_read_support_format_tar(m_archive.get());
        archive_read_support_format_zip(m_archive.get());
        m_damaged = archive_read_open2(m_archive.get(), this, nullptr, readBlock, skipBytes, nullptr) < ARCHIVE_WARN;
        rethrow();
    }

    archive_entry *next()
    {
        archive_entry *entry = nullptr;
        int status = ARCHIVE_FATAL;
        if (!m_damaged)
            status = archive_read_next_header(m_archive.get(), &entry);
        rethrow();
        m_damaged = status < ARCHIVE_WARN || m_source->endedEarly();
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return nullptr;
        return entry;
    }

    size_t read(char *buffer, size_t size)
    {
        const la_ssize_t result = archive_read_data(m_archive.get(), buffer, size);
        rethrow();
        if (result < 0)
            m_damaged = true;
        const auto count = static_cast<size_t>(std::max<la_ssize_t>(result, 0));
        m_expanded += count;
        checkExpansion(static_cast<uint64_t>(archive_filter_bytes(m_archive.get(), lastFilter)), m_expanded, m_path);
        return count;
    }

    /// Reads until the buffer is full or the member ends, and gives the number of bytes read.
    size_t fill(std::string &buffer)
    {
        size_t filled = 0;
        while (filled < buffer.size()) {
            const size_t count = read(buffer.data() + filled, buffer.size() - filled);
            if (count == 0)
                break;
            filled += count;
        }
        return filled;
    }

    bool damaged() const { return m_damaged; }

private:
    static constexpr size_t blockBytes = size_t(128) << 10;
    /// libarchive's number for the filter that takes the bytes as they are stored.
    static constexpr int lastFilter = -1;

    template <class Work>
    int64_t guarded(Work work)
    {
        try {
            return static_cast<int64_t>(work());
        } catch (...) {
            m_failure = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    static la_ssize_t readBlock(archive *, void *data, const void **block)
    {
        auto *self = static_cast<ArchiveReader *>(data);
        *block = self->m_block.data();
        return self->guarded([&] { return self->m_source->read(self->m_block.data(), self->m_block.size()); });
    }

    static la_int64_t skipBytes(archive *, void *data, la_int64_t count)
    {
        auto *self = static_cast<ArchiveReader *>(data);
        return self->guarded([&] { return self->m_source->skip(static_cast<uint64_t>(count)); });
    }

    void rethrow()
    {
        if (m_failure)
            std::rethrow_exception(std::exchange(m_failure, {}));
    }

    std::string m_path;
    ByteSourcePtr m_source;
    std::vector<char> m_block = std::vector<char>(blockBytes);
    std::unique_ptr<archive, decltype(&archive_read_free)> m_archive{archive_read_new(), archive_read_free};
    std::exception_ptr m_failure;
    uint64_t m_expanded = 0;
    bool m_damaged = false;
};

/// The start of a member is kept from the listing, so recognising files costs no further pass over the archive.
struct Member {
    InputFile archive;
    size_t index;
    uint64_t size;
    std::string head;
    bool headIsAll;
};

class MemberSource : public ByteSource
{
public:
    explicit MemberSource(std::shared_ptr<const Member> member) : m_member(std::move(member)) {}

    size_t readSome(char *buffer, size_t size) override
    {
        size_t count = 0;
        if (m_at < m_member->head.size())
            count = m_member->head.copy(buffer, size, m_at);
        else if (!m_member->headIsAll)
            count = reader().read(buffer, size);
        m_at += count;
        return count;
    }

    double progress() const override
    {
        return std::min(1.0, static_cast<double>(m_at) / static_cast<double>(m_member->size + 1));
    }
    bool endedEarly() const override { return m_reader && m_reader->damaged(); }

private:
    ArchiveReader &reader()
    {
        if (!m_reader) {
            m_reader = std::make_unique<ArchiveReader>(m_member->archive);
            for (size_t i = 0; i <= m_member->index; ++i) {
                if (!m_reader->next())
                    throw FileError(m_member->archive.path(), "changed while it was being read.");
            }
            // The head has been given out already, so the reader steps over it.
            std::string head(m_member->head.size(), '\0');
            m_reader->fill(head);
        }
        return *m_reader;
    }

    std::shared_ptr<const Member> m_member;
    std::unique_ptr<ArchiveReader> m_reader;
    uint64_t m_at = 0;
};

std::string nameOf(archive_entry *entry, size_t index)
{
    if (const char *name = archive_entry_pathname_utf8(entry))
        return validUtf8(name);
    if (const char *name = archive_entry_pathname(entry))
        return validUtf8(name);
    return fmt::format("member {}", index);
}

} // namespace

bool looksLikeArchive(std::string_view head)
{
    constexpr std::string_view zipMagic = "PK\x03\x04";
    constexpr std::string_view tarMagic = "ustar";
    constexpr size_t tarMagicAt = 257;
    if (head.starts_with(zipMagic))
        return true;
    return head.size() > tarMagicAt + tarMagic.size() && head.substr(tarMagicAt).starts_with(tarMagic);
}

std::vector<InputFile> archiveMembers(const InputFile &archive, Diagnostics &diagnostics, const Task &task)
{
    constexpr size_t headSize = size_t(160) << 10;
    size_t headBudget = 256 * limits::mebibyte;
    std::vector<InputFile> members;
    ArchiveReader reader(archive);
    for (size_t index = 0; archive_entry *entry = reader.next(); ++index) {
        task.check();
        if (index == limits::folderEntries) {
            diagnostics.warn(archive.path(), fmt::format("Only the first {} entries were looked at.",
                                                         withThousands(limits::folderEntries)));
            break;
        }
        const std::string name = nameOf(entry, index);
        if (archive_entry_filetype(entry) != AE_IFREG || contains(name, "__MACOSX/"))
            continue;
        const std::string path = archive.path() + std::filesystem::path("/" + name).lexically_normal().string();
        if (archive_entry_is_encrypted(entry)) {
            diagnostics.warn(path, "It is encrypted, and was left out.");
            continue;
        }
        std::string head(std::min(headSize, headBudget), '\0');
        const size_t filled = reader.fill(head);
        const bool headIsAll = filled < head.size();
        headBudget -= filled;
        const auto size = static_cast<uint64_t>(std::max(archive_entry_size(entry), static_cast<la_int64_t>(filled)));
        auto member = std::make_shared<const Member>(Member{
            .archive = archive, .index = index, .size = size, .head = head.substr(0, filled), .headIsAll = headIsAll});
        members.emplace_back(path, archive.pathOnDisk(), size,
                             [member] { return std::make_unique<MemberSource>(member); });
    }
    if (reader.damaged())
        diagnostics.warn(archive.path(), "The archive is cut short or damaged; the files before that point were read.");
    return members;
}

} // namespace layerscope
