#include "core/io/archivereader.h"

#include "core/io/decoding.h"
#include "core/support/unicode.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <utility>

namespace layerscope {
namespace {

constexpr size_t blockBytes = size_t(32) << 10;

/// libarchive gives names in the character set of the thread's locale, and drops those that this cannot spell.
class Utf8Locale
{
public:
    Utf8Locale() : m_previous(uselocale(utf8())) {}
    Utf8Locale(const Utf8Locale &) = delete;
    Utf8Locale &operator=(const Utf8Locale &) = delete;
    ~Utf8Locale() { uselocale(m_previous); }

private:
    static locale_t utf8()
    {
        static auto *const locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return locale;
    }

    locale_t m_previous;
};

std::string textOf(const char *text)
{
    return text ? validUtf8(text) : std::string();
}

ArchiveReader::Entry entryOf(archive_entry *header, int64_t offset)
{
    using Type = ArchiveReader::Entry::Type;
    ArchiveReader::Entry entry{.name = textOf(archive_entry_pathname(header)),
                               .isEncrypted = archive_entry_is_encrypted(header) != 0,
                               .size = static_cast<uint64_t>(std::max<int64_t>(0, archive_entry_size(header))),
                               .offset = static_cast<uint64_t>(offset)};
    if (const char *target = archive_entry_hardlink(header)) {
        entry.type = Type::HardLink;
        entry.linkTarget = textOf(target);
    } else if (archive_entry_filetype(header) == AE_IFLNK) {
        entry.type = Type::SymbolicLink;
        entry.linkTarget = textOf(archive_entry_symlink(header));
    } else if (archive_entry_filetype(header) == AE_IFREG) {
        entry.type = Type::File;
    }
    return entry;
}

} // namespace

template <class Work>
int64_t ArchiveReader::guarded(Work work)
{
    try {
        return static_cast<int64_t>(work());
    } catch (...) {
        m_failure = std::current_exception();
        return ARCHIVE_FATAL;
    }
}

void ArchiveReader::rethrow()
{
    if (m_failure)
        std::rethrow_exception(std::exchange(m_failure, {}));
}

ArchiveReader::ArchiveReader(ByteSourcePtr source, Content content, std::string path)
    : m_path(std::move(path)), m_source(std::move(source)), m_block(blockBytes),
      m_archive(archive_read_new(), archive_read_free)
{
    if (!m_archive)
        throw std::bad_alloc();
    if (content == Content::CompressedStream) {
        archive_read_support_filter_xz(m_archive.get());
        archive_read_support_filter_bzip2(m_archive.get());
        archive_read_support_format_raw(m_archive.get());
    } else if (content == Content::TarOrZip) {
        archive_read_support_format_tar(m_archive.get());
        archive_read_support_format_zip_streamable(m_archive.get());
    } else if (content == Content::Tar) {
        archive_read_support_format_tar(m_archive.get());
    } else {
        archive_read_support_format_zip_streamable(m_archive.get());
    }

    const auto readBlock = [](archive *, void *data, const void **block) -> la_ssize_t {
        auto *self = static_cast<ArchiveReader *>(data);
        *block = self->m_block.data();
        return self->guarded([&] { return self->m_source->read(self->m_block.data(), self->m_block.size()); });
    };
    const auto skipBytes = [](archive *, void *data, la_int64_t count) -> la_int64_t {
        auto *self = static_cast<ArchiveReader *>(data);
        return self->guarded([&] { return self->m_source->skip(static_cast<uint64_t>(count)); });
    };
    m_isBroken = archive_read_open2(m_archive.get(), this, nullptr, readBlock, skipBytes, nullptr) < ARCHIVE_WARN;
    rethrow();
}

std::optional<ArchiveReader::Entry> ArchiveReader::next()
{
    const Utf8Locale locale;
    m_entryFault.clear();
    while (!m_isBroken) {
        archive_entry *header = nullptr;
        const int status = archive_read_next_header(m_archive.get(), &header);
        rethrow();
        if (status == ARCHIVE_EOF)
            break;
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
            return entryOf(header, archive_read_header_position(m_archive.get()));
        if (status == ARCHIVE_FATAL)
            m_isBroken = true;
        else
            m_hasSkippedDamage = true;
    }
    return std::nullopt;
}

size_t ArchiveReader::read(char *buffer, size_t size)
{
    if (m_isBroken || !m_entryFault.empty())
        return 0;
    const la_ssize_t result = archive_read_data(m_archive.get(), buffer, size);
    rethrow();
    if (result < 0) {
        m_entryFault = textOf(archive_error_string(m_archive.get()));
        if (m_entryFault.empty())
            m_entryFault = "it is damaged";
        m_isBroken = result == ARCHIVE_FATAL;
        return 0;
    }
    // libarchive's number for the filter that takes the bytes as they are stored.
    constexpr int lastFilter = -1;
    m_expanded += static_cast<uint64_t>(result);
    checkExpansion(static_cast<uint64_t>(archive_filter_bytes(m_archive.get(), lastFilter)), m_expanded, m_path);
    return static_cast<size_t>(result);
}

std::string ArchiveReader::readUpTo(size_t size)
{
    std::string bytes(size, '\0');
    size_t filled = 0;
    while (filled < size) {
        const size_t count = read(bytes.data() + filled, size - filled);
        if (count == 0)
            break;
        filled += count;
    }
    return bytes.substr(0, filled);
}

ArchiveReader::Content ArchiveReader::content() const
{
    const bool isZip = (archive_format(m_archive.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    return isZip ? Content::Zip : Content::Tar;
}

} // namespace layerscope
