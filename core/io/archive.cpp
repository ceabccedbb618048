#include "core/io/archive.h"

#include "core/io/archivereader.h"
#include "core/io/decoding.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

namespace layerscope {
namespace {

namespace fs = std::filesystem;
using Entry = ArchiveReader::Entry;

/// An archive's bytes less its outer compression, from any place on.
///
/// To reach a place in a .tar.gz, all before it must be decompressed. Once that has cost as much as three passes over
/// the whole, it is unpacked into a temporary file. So opening one run needs no disk, and opening all stays linear.
class Unpacked
{
public:
    explicit Unpacked(InputFile archive) : m_archive(std::move(archive)) {}

    const std::string &path() const { return m_archive.path(); }
    void noteEntryAt(uint64_t offset) { m_lastOffset = offset; }

    ByteSourcePtr openAt(uint64_t offset, const Task &task)
    {
        ByteSourcePtr source = open(offset, task);
        skipInSteps(*source, offset, task);
        return source;
    }

private:
    ByteSourcePtr open(uint64_t offset, const Task &task)
    {
        const std::scoped_lock lock(m_mutex);
        m_skipped += offset;
        if (!m_copy && m_skipped > 3 * m_lastOffset && !canSeek(task)) {
            const ByteSourcePtr whole = decompressed(m_archive.openStored(task), path());
            m_copy.emplace(*whole, path(), Task{.stop = task.stop});
        }
        if (m_copy)
            return InputFile::onDisk(m_copy->path()).openStored(task);
        return decompressed(m_archive.openStored(task), path());
    }

    bool canSeek(const Task &task) const { return m_archive.isPlainOnDisk(task); }

    InputFile m_archive;
    uint64_t m_lastOffset = 0;
    std::mutex m_mutex;
    uint64_t m_skipped = 0;
    std::optional<LocalFile> m_copy;
};

/// The start of a member is kept from the listing, so recognising files costs no further pass over the archive.
struct Member {
    std::shared_ptr<Unpacked> archive;
    ArchiveReader::Content content;
    Entry entry;
    std::string head;
    bool headIsAll;
    bool isCut;
};

class MemberSource : public ByteSource
{
public:
    MemberSource(std::shared_ptr<const Member> member, Task task) : m_member(std::move(member)), m_task(std::move(task))
    {}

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
        return std::min(1.0, static_cast<double>(m_at) / static_cast<double>(m_member->entry.size + 1));
    }
    bool endedEarly() const override { return m_member->isCut || (m_reader && !m_reader->entryFault().empty()); }

private:
    ArchiveReader &reader()
    {
        if (!m_reader) {
            Unpacked &archive = *m_member->archive;
            m_reader = std::make_unique<ArchiveReader>(archive.openAt(m_member->entry.offset, m_task),
                                                       m_member->content, archive.path());
            const std::optional<Entry> entry = m_reader->next();
            if (!entry || entry->name != m_member->entry.name)
                throw FileError(archive.path(), "changed while it was being read.");
            m_reader->readUpTo(m_member->head.size()); // That has been given out already.
        }
        return *m_reader;
    }

    std::shared_ptr<const Member> m_member;
    Task m_task;
    std::unique_ptr<ArchiveReader> m_reader;
    uint64_t m_at = 0;
};

class Lister
{
public:
    Lister(const InputFile &archive, Diagnostics &diagnostics, const Task &task)
        : m_archive(archive), m_diagnostics(diagnostics), m_task(task), m_unpacked(std::make_shared<Unpacked>(archive)),
          m_reader(decompressed(archive.openStored(task), archive.path()), ArchiveReader::Content::TarOrZip,
                   archive.path())
    {}

    std::vector<InputFile> run()
    {
        size_t count = 0;
        while (const std::optional<Entry> entry = m_reader.next()) {
            m_task.check();
            if (++count > limits::folderEntries) {
                warn(fmt::format("Only the first {} entries were looked at.", withThousands(limits::folderEntries)));
                break;
            }
            if (entry->type == Entry::Type::Other || contains(entry->name, "__MACOSX/"))
                continue;
            if (entry->type == Entry::Type::File)
                addFile(*entry);
            else
                m_links.push_back(*entry);
        }
        std::ranges::for_each(m_links, [this](const Entry &link) { addLink(link); });
        if (m_reader.hasSkippedDamage())
            warn("A header in the archive is damaged, and its file was left out. The others were read.");
        if (m_reader.endedEarly())
            warn("The archive is cut short or damaged; the files before that point were read.");
        return std::move(m_files);
    }

private:
    void warn(std::string message) { m_diagnostics.warn(m_archive.path(), std::move(message)); }

    std::string pathOf(const std::string &name) const
    {
        return m_archive.path() + fs::path("/" + name).lexically_normal().string();
    }

    void add(const std::string &path, const std::shared_ptr<const Member> &member)
    {
        m_members[path] = member;
        m_files.emplace_back(path, m_archive.pathOnDisk(), member->entry.size,
                             [member](const Task &task) { return std::make_unique<MemberSource>(member, task); });
    }

    void addFile(Entry entry)
    {
        constexpr size_t headSize = size_t(160) << 10;
        const std::string path = pathOf(entry.name);
        if (entry.isEncrypted)
            return m_diagnostics.warn(path, "It is encrypted, and was left out.");
        const size_t wanted = std::min(headSize, m_headBudget);
        std::string head = m_reader.readUpTo(wanted);
        if (head.empty() && !m_reader.entryFault().empty())
            return m_diagnostics.warn(
                path, fmt::format("It cannot be unpacked, and was left out ({}).", m_reader.entryFault()));
        m_headBudget -= head.size();
        m_unpacked->noteEntryAt(entry.offset);
        entry.size = std::max<uint64_t>(entry.size, head.size());
        const bool headIsAll = head.size() < wanted;
        add(path, shared(Member{.archive = m_unpacked,
                                .content = m_reader.content(),
                                .entry = std::move(entry),
                                .head = std::move(head),
                                .headIsAll = headIsAll,
                                .isCut = !m_reader.entryFault().empty()}));
    }

    /// A link never leads out of the archive.
    void addLink(const Entry &link)
    {
        fs::path target = link.linkTarget;
        if (link.type == Entry::Type::SymbolicLink)
            target = fs::path(link.name).parent_path() / target;
        if (const auto member = lookUp(m_members, pathOf(target.string())))
            add(pathOf(link.name), *member);
        else
            m_diagnostics.warn(pathOf(link.name),
                               "It is a link to something that is no file of the archive, and was left out.");
    }

    const InputFile &m_archive;
    Diagnostics &m_diagnostics;
    const Task &m_task;
    std::shared_ptr<Unpacked> m_unpacked;
    ArchiveReader m_reader;
    size_t m_headBudget = 256 * limits::mebibyte;
    std::vector<InputFile> m_files;
    std::map<std::string, std::shared_ptr<const Member>> m_members;
    std::vector<Entry> m_links;
};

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

bool isNamedAsArchive(std::string_view name)
{
    return endsWithAny(withoutCompressionSuffix(lowerCase(name)), {".zip", ".tar", ".tgz", ".txz", ".tbz2", ".tzst"});
}

std::vector<InputFile> archiveMembers(const InputFile &archive, Diagnostics &diagnostics, const Task &task)
{
    return Lister(archive, diagnostics, task).run();
}

} // namespace layerscope
