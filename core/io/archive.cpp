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
        const int status = m_damaged ? ARCHIVE_FATAL : archive_read_next_header(m_archive.get(), &entry);
        rethrow();
        m_damaged = status < ARCHIVE_WARN || m_source->endedEarly();
        return status == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : nullptr;
    }

    size_t read(char *buffer, size_t size)
    {
        const la_ssize_t count = archive_read_data(m_archive.get(), buffer, size);
        rethrow();
        m_damaged |= count < 0;
        m_expanded += static_cast<uint64_t>(std::max<la_ssize_t>(count, 0));
        checkExpansion(static_cast<uint64_t>(archive_filter_bytes(m_archive.get(), -1)), m_expanded, m_path);
        return static_cast<size_t>(std::max<la_ssize_t>(count, 0));
    }

    bool damaged() const { return m_damaged; }

private:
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
    std::vector<char> m_block = std::vector<char>(1 << 17);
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
            std::string known(m_member->head.size(), '\0');
            for (size_t got = 1, at = 0; got > 0 && at < known.size(); at += got)
                got = m_reader->read(known.data() + at, known.size() - at);
        }
        return *m_reader;
    }

    std::shared_ptr<const Member> m_member;
    std::unique_ptr<ArchiveReader> m_reader;
    uint64_t m_at = 0;
};

} // namespace

bool looksLikeArchive(std::string_view head)
{
    return head.starts_with("PK\x03\x04") || (head.size() > 262 && head.substr(257).starts_with("ustar"));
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
        const char *rawName =
            archive_entry_pathname_utf8(entry) ? archive_entry_pathname_utf8(entry) : archive_entry_pathname(entry);
        const std::string name = rawName ? validUtf8(rawName) : fmt::format("member {}", index);
        if (archive_entry_filetype(entry) != AE_IFREG || contains(name, "__MACOSX/"))
            continue;
        const std::string path = archive.path() + std::filesystem::path("/" + name).lexically_normal().string();
        if (archive_entry_is_encrypted(entry)) {
            diagnostics.warn(path, "It is encrypted, and was left out.");
            continue;
        }
        std::string head(std::min(headSize, headBudget), '\0');
        size_t filled = 0;
        for (size_t got = 1; got > 0 && filled < head.size(); filled += got)
            got = reader.read(head.data() + filled, head.size() - filled);
        const bool headIsAll = filled < head.size();
        headBudget -= filled;
        const auto size = static_cast<uint64_t>(std::max(archive_entry_size(entry), static_cast<la_int64_t>(filled)));
        auto member = std::make_shared<const Member>(Member{archive, index, size, head.substr(0, filled), headIsAll});
        members.emplace_back(path, archive.pathOnDisk(), size,
                             [member] { return std::make_unique<MemberSource>(member); });
    }
    if (reader.damaged())
        diagnostics.warn(archive.path(), "The archive is cut short or damaged; the files before that point were read.");
    return members;
}

} // namespace layerscope
