#include "core/io/decoding.h"

#include "core/io/archivereader.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>

namespace layerscope {
namespace {

using Buffered = std::unique_ptr<BufferedSource>;
constexpr std::string_view gzipMagic = "\x1f\x8b";

constexpr std::string_view utf8Mark = "\xef\xbb\xbf";
constexpr std::string_view littleEndianMark = "\xff\xfe";
constexpr std::string_view bigEndianMark = "\xfe\xff";
constexpr size_t utf16UnitBytes = 2;
constexpr size_t utf16SampleBytes = 32;

/// pzstd starts with a frame that is to be skipped.
bool startsLikeZstd(std::string_view head)
{
    const bool isSkippable = !head.empty() && (head[0] & 0xF0) == 0x50 && head.substr(1).starts_with("\x2a\x4d\x18");
    return isSkippable || head.starts_with("\x28\xb5\x2f\xfd");
}

bool startsLikeXzOrBzip2(std::string_view head)
{
    // bzip2's own three letters could start a text, so the mark of its first block is checked too.
    const bool isBzip2 = head.starts_with("BZh") && head.size() > 4 && head.substr(4).starts_with("1AY&SY");
    return isBzip2 || head.starts_with("\3757zXZ");
}

class Decompressor : public ByteSource
{
public:
    Decompressor(Buffered source, std::string name) : m_source(std::move(source)), m_name(std::move(name)) {}

    size_t readSome(char *buffer, size_t size) override
    {
        constexpr size_t inputBlock = size_t(64) << 10;
        constexpr size_t leastInput = 16;
        constexpr size_t mostOutput = size_t(1) << 30; // ISA-L counts bytes in 32 bits.
        while (!m_done) {
            std::string_view input = m_source->peek(leastInput);
            if (input.size() < inputBlock / 4)
                input = m_source->peek(inputBlock);
            const Outcome outcome = step(input, buffer, std::min(size, mostOutput));
            m_source->skip(outcome.consumed);
            m_expanded += outcome.produced;
            checkExpansion(m_source->position(), m_expanded, m_name);
            if (outcome.failed || (outcome.consumed == 0 && outcome.produced == 0)) {
                m_done = true;
                m_endedEarly = outcome.failed || !m_betweenFrames;
            }
            if (outcome.produced > 0)
                return outcome.produced;
        }
        return 0;
    }

    double progress() const override { return m_source->progress(); }
    bool endedEarly() const override { return m_endedEarly || m_source->endedEarly(); }

protected:
    struct Outcome {
        size_t consumed = 0;
        size_t produced = 0;
        bool failed = false;
    };
    virtual Outcome step(std::string_view input, char *output, size_t size) = 0;

    bool m_betweenFrames = true;

private:
    Buffered m_source;
    std::string m_name;
    uint64_t m_expanded = 0;
    bool m_done = false;
    bool m_endedEarly = false;
};

class GzipSource : public Decompressor
{
public:
    using Decompressor::Decompressor;

private:
    Outcome step(std::string_view input, char *output, size_t size) override
    {
        if (m_betweenFrames) {
            if (!input.starts_with(gzipMagic)) {
                // Zeros after the last member are padding, not damage.
                const bool isPadding = input.find_first_not_of('\0') == std::string_view::npos;
                return {.failed = !isPadding};
            }
            isal_inflate_init(&m_state);
            m_state.crc_flag = ISAL_GZIP;
        }
        m_state.next_in = reinterpret_cast<uint8_t *>(const_cast<char *>(input.data()));
        m_state.avail_in = static_cast<uint32_t>(input.size());
        m_state.next_out = reinterpret_cast<uint8_t *>(output);
        m_state.avail_out = static_cast<uint32_t>(size);
        const int status = isal_inflate(&m_state);
        m_betweenFrames = m_state.block_state == ISAL_BLOCK_FINISH;
        return {.consumed = input.size() - m_state.avail_in,
                .produced = size - std::min<size_t>(size, m_state.avail_out),
                .failed = status != ISAL_DECOMP_OK};
    }

    inflate_state m_state{};
};

class ZstdSource : public Decompressor
{
public:
    ZstdSource(Buffered source, std::string name) : Decompressor(std::move(source), std::move(name))
    {
        if (!m_context)
            throw std::bad_alloc();
        // `zstd --long` asks for a larger window than is allowed by default.
        ZSTD_DCtx_setParameter(m_context.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

private:
    Outcome step(std::string_view input, char *output, size_t size) override
    {
        if (input.empty() && m_betweenFrames)
            return {};
        ZSTD_inBuffer in{.src = input.data(), .size = input.size(), .pos = 0};
        ZSTD_outBuffer out{.dst = output, .size = size, .pos = 0};
        const size_t status = ZSTD_decompressStream(m_context.get(), &out, &in);
        m_betweenFrames = status == 0;
        return {.consumed = in.pos, .produced = out.pos, .failed = ZSTD_isError(status) != 0};
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class XzOrBzip2Source : public ByteSource
{
public:
    XzOrBzip2Source(Buffered source, std::string name)
        : m_reader(std::move(source), ArchiveReader::Content::CompressedStream, std::move(name)),
          m_hasEntry(m_reader.next().has_value())
    {}

    size_t readSome(char *buffer, size_t size) override { return m_hasEntry ? m_reader.read(buffer, size) : 0; }
    double progress() const override { return m_reader.progress(); }
    bool endedEarly() const override { return m_reader.endedEarly() || !m_reader.entryFault().empty(); }

private:
    ArchiveReader m_reader;
    bool m_hasEntry;
};

class Utf16Source : public ByteSource
{
public:
    Utf16Source(Buffered source, bool bigEndian)
        : m_source(std::move(source)), m_converter(iconv_open("UTF-8", bigEndian ? "UTF-16BE" : "UTF-16LE"))
    {
        if (reinterpret_cast<intptr_t>(m_converter) == -1)
            throw std::system_error(errno, std::generic_category(), "UTF-16 cannot be converted");
    }
    Utf16Source(const Utf16Source &) = delete;
    Utf16Source &operator=(const Utf16Source &) = delete;
    ~Utf16Source() override { iconv_close(m_converter); }

    size_t readSome(char *buffer, size_t size) override
    {
        if (m_given == m_text.size())
            decodeBlock();
        const size_t count = m_text.copy(buffer, size, m_given);
        m_given += count;
        return count;
    }

    double progress() const override { return m_source->progress(); }
    bool endedEarly() const override { return m_source->endedEarly(); }

private:
    void decodeBlock()
    {
        constexpr size_t block = size_t(64) << 10;
        const std::string_view input = m_source->peek(block);
        m_text.resize(2 * input.size());
        m_given = 0;

        char *from = const_cast<char *>(input.data());
        char *to = m_text.data();
        size_t unread = input.size();
        size_t room = m_text.size();
        iconv(m_converter, &from, &unread, &to, &room);
        m_text.resize(m_text.size() - room);
        m_source->skip(input.size() - unread);

        // iconv stops before half a surrogate pair, which then starts the next block.
        if (m_text.empty() && unread >= utf16UnitBytes) {
            m_text = replacementCharacter;
            m_source->skip(utf16UnitBytes);
        }
    }

    Buffered m_source;
    iconv_t m_converter;
    std::string m_text;
    size_t m_given = 0;
};

/// Without a mark, UTF-16 shows as ASCII with a zero beside every character.
bool looksLikeUtf16(std::string_view head, size_t zeroAt)
{
    if (head.size() < utf16SampleBytes)
        return false;
    for (size_t i = 0; i < utf16SampleBytes; i += utf16UnitBytes) {
        const char c = head[i + 1 - zeroAt];
        const bool isAsciiText = isSpace(c) || (c > ' ' && c < '\x7f');
        if (head[i + zeroAt] != 0 || !isAsciiText)
            return false;
    }
    return true;
}

} // namespace

bool isCompressed(std::string_view head)
{
    return head.starts_with(gzipMagic) || startsLikeZstd(head) || startsLikeXzOrBzip2(head);
}

ByteSourcePtr decompressed(ByteSourcePtr source, const std::string &name)
{
    auto buffered = std::make_unique<BufferedSource>(std::move(source));
    const std::string_view head = buffered->peek(longestCompressionMagic);
    if (head.starts_with(gzipMagic))
        return std::make_unique<GzipSource>(std::move(buffered), name);
    if (startsLikeXzOrBzip2(head))
        return std::make_unique<XzOrBzip2Source>(std::move(buffered), name);
    if (startsLikeZstd(head))
        return std::make_unique<ZstdSource>(std::move(buffered), name);
    return buffered;
}

ByteSourcePtr asUtf8(ByteSourcePtr source)
{
    auto buffered = std::make_unique<BufferedSource>(std::move(source));
    const std::string_view head = buffered->peek(utf16SampleBytes);
    const bool marked = startsWithAny(head, {littleEndianMark, bigEndianMark});
    if (marked || looksLikeUtf16(head, 0) || looksLikeUtf16(head, 1)) {
        const bool bigEndian = head.starts_with(bigEndianMark) || head[0] == 0;
        if (marked)
            buffered->skip(utf16UnitBytes);
        return std::make_unique<Utf16Source>(std::move(buffered), bigEndian);
    }
    if (head.starts_with(utf8Mark))
        buffered->skip(utf8Mark.size());
    return buffered;
}

void checkExpansion(uint64_t stored, uint64_t expanded, const std::string &name)
{
    if (expanded > limits::expansionAllowance && expanded / limits::expansionRatio > stored) {
        throw FileError(
            name, fmt::format("it expands more than {} times, which no profile does. If it is one, unpack it first.",
                              limits::expansionRatio));
    }
}

} // namespace layerscope
