#include "core/io/inputfile.h"

#include "core/io/decoding.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <streambuf>

namespace layerscope {
namespace {

namespace fs = std::filesystem;

class FileSource : public ByteSource
{
public:
    explicit FileSource(std::string path) : m_path(std::move(path))
    {
        std::error_code error;
        m_size = fs::file_size(m_path, error); // Also fails for a pipe, which would block below.
        if (!error) {
            m_descriptor = ::open(m_path.c_str(), O_RDONLY | O_CLOEXEC);
            if (m_descriptor < 0)
                error = {errno, std::generic_category()};
        }
        if (error)
            throw FileError(m_path, "cannot be opened: " + error.message());
    }
    FileSource(const FileSource &) = delete;
    FileSource &operator=(const FileSource &) = delete;
    ~FileSource() override { ::close(m_descriptor); }

    size_t readSome(char *buffer, size_t size) override
    {
        const size_t count = readAhead(0, buffer, size);
        m_at += count;
        return count;
    }

    bool canReadAhead() const override { return true; }

    size_t readAhead(int64_t distance, char *buffer, size_t size) const override
    {
        size_t filled = 0;
        while (filled < size) {
            const ssize_t count =
                ::pread(m_descriptor, buffer + filled, size - filled, static_cast<off_t>(m_at + distance + filled));
            if (count == 0)
                break;
            if (count > 0)
                filled += static_cast<size_t>(count);
            else if (errno != EINTR)
                throw FileError(m_path, "cannot be read: " + std::generic_category().message(errno));
        }
        return filled;
    }

    uint64_t skip(uint64_t count) override
    {
        count = std::min(count, m_size - std::min(m_size, m_at));
        m_at += count;
        return count;
    }

    double progress() const override
    {
        return std::min(1.0, static_cast<double>(m_at) / static_cast<double>(m_size + 1));
    }

private:
    std::string m_path;
    int m_descriptor = -1;
    uint64_t m_size = 0;
    uint64_t m_at = 0;
};

class StreamSource : public ByteSource
{
public:
    explicit StreamSource(std::streambuf &stream) : m_stream(stream) {}

    size_t readSome(char *buffer, size_t size) override
    {
        return static_cast<size_t>(m_stream.sgetn(buffer, static_cast<std::streamsize>(size)));
    }
    double progress() const override { return 0; }

private:
    std::streambuf &m_stream;
};

/// A text that changes when the file's size or time does.
std::string stampOf(const std::string &path)
{
    if (path.empty())
        return {};
    std::error_code error;
    return fmt::format("{} {}", fs::file_size(path, error),
                       fs::last_write_time(path, error).time_since_epoch().count());
}

bool isPlainAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80 && c != '\x1b'; });
}

/// The place of the character that ends the first line: an LF, or a CR that no LF follows. There is none if the text
/// stops before that is certain, since a CR at its very end may be half of a CRLF.
size_t endOfFirstLine(std::string_view text)
{
    const auto isBreak = [](char c) { return c == '\n' || c == '\r'; };
    const auto firstBreak = static_cast<size_t>(std::ranges::find_if(text, isBreak) - text.begin());
    const size_t afterReturns = text.find_first_not_of('\r', firstBreak);
    if (afterReturns == std::string_view::npos || text[afterReturns] == '\n')
        return afterReturns;
    return firstBreak;
}

} // namespace

InputFile::InputFile(std::string path, std::string pathOnDisk, uint64_t storedSize, Opener opener)
    : m_path(std::move(path)), m_pathOnDisk(std::move(pathOnDisk)), m_storedSize(storedSize),
      m_opener(std::move(opener)), m_stamp(stampOf(m_pathOnDisk))
{}

InputFile InputFile::onDisk(const std::string &path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error)
        throw FileError(path, "cannot be opened: " + error.message());
    if (!fs::is_regular_file(status))
        throw FileError(path, "is not a regular file. To read a pipe, give it as standard input, with the path -.");
    return {path, path, fs::file_size(path, error),
            [path](const Task &) { return std::make_unique<FileSource>(path); }};
}

InputFile InputFile::inMemory(std::string path, std::string bytes)
{
    const auto data = std::make_shared<const std::string>(std::move(bytes));
    return {std::move(path), {}, data->size(), [data](const Task &) { return memorySource(data); }};
}

InputFile InputFile::fromStream(std::string name, std::streambuf &stream, const Task &task)
{
    StreamSource source(stream);
    const auto copy = std::make_shared<const LocalFile>(source, name, task);
    return {std::move(name), {}, fs::file_size(copy->path()), [copy](const Task &) {
                return std::make_unique<FileSource>(copy->path());
            }};
}

std::string InputFile::name() const
{
    return fs::path(m_path).filename().string();
}

bool InputFile::changedOnDisk() const
{
    return stampOf(m_pathOnDisk) != m_stamp;
}

bool InputFile::isPlainOnDisk(const Task &task) const
{
    return m_path == m_pathOnDisk && !isCompressed(BufferedSource(openStored(task)).peek(longestCompressionMagic));
}

ByteSourcePtr InputFile::open(const Task &task) const
{
    return asUtf8(decompressed(openStored(task), m_path));
}

LocalFile InputFile::asLocalFile(Diagnostics &diagnostics, const Task &task) const
{
    if (isPlainOnDisk(task))
        return LocalFile(m_path);
    const ByteSourcePtr source = decompressed(openStored(task), m_path);
    LocalFile copy(*source, m_path, task);
    warnIfEndedEarly(*source, diagnostics);
    return copy;
}

std::string InputFile::readAll(Diagnostics &diagnostics, const Task &task) const
{
    const ByteSourcePtr source = open(task);
    std::string bytes;
    while (m_storedSize <= limits::documentBytes && bytes.size() <= limits::documentBytes) {
        if (source->append(bytes, 4 * limits::mebibyte) == 0) {
            warnIfEndedEarly(*source, diagnostics);
            return bytes;
        }
        task.report(source->progress());
    }
    throw FileError(m_path, "is larger than 2 GB, the limit for this kind of file.");
}

void InputFile::forEachLine(Diagnostics &diagnostics, const Task &task,
                            const std::function<void(std::string_view)> &visit) const
{
    const ByteSourcePtr source = open(task);
    std::string text;
    for (bool more = true; more;) {
        more = source->append(text, limits::mebibyte) > 0;
        task.report(source->progress());
        std::string_view rest = text;
        while (!rest.empty()) {
            const size_t end = endOfFirstLine(rest);
            if (end == std::string_view::npos && more)
                break;
            std::string_view line = rest.substr(0, end);
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            while (line.ends_with('\r'))
                line.remove_suffix(1);
            if (isPlainAscii(line))
                visit(line);
            else
                visit(validUtf8(withoutColourCodes(line)));
        }
        if (rest.size() > limits::recordBytes)
            throw FileError(m_path, "has a line longer than the limit of 64 MB.");
        text.erase(0, text.size() - rest.size());
    }
    warnIfEndedEarly(*source, diagnostics);
}

void InputFile::warnIfEndedEarly(const ByteSource &source, Diagnostics &diagnostics) const
{
    if (source.endedEarly())
        diagnostics.warn(m_path, "The compressed data is cut short or damaged; what came before that was read.");
}

std::string_view withoutCompressionSuffix(std::string_view name)
{
    for (const std::string_view suffix : {".gz", ".zst", ".xz", ".bz2"}) {
        if (stripSuffix(name, suffix))
            break;
    }
    return name;
}

std::string stemOf(std::string_view name)
{
    return fs::path(withoutCompressionSuffix(name)).stem().string();
}

std::string withoutColourCodes(std::string_view text)
{
    std::string result;
    for (size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
        result += text.substr(0, at);
        const size_t last = text.find_first_not_of("0123456789;?", at + 2);
        if (last == std::string_view::npos)
            return result;
        text.remove_prefix(last + 1);
    }
    result += text;
    return result;
}

} // namespace layerscope
