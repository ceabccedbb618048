#include "core/io/decoding.h"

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
constexpr std::string_view zstdMagic = "\x28\xb5\x2f\xfd";

class Decompressor : public ByteSource
{
public:
    Decompressor(Buffered source, std::string name) : m_source(std::move(source)), m_name(std::move(name)) {}

    size_t readSome(char *buffer, size_t size) override
    {
        constexpr size_t inputBlock = size_t(64) << 10;
        while (!m_done) {
            std::string_view input = m_source->peek(16);
            if (input.size() < inputBlock / 4)
                input = m_source->peek(inputBlock);
            const Outcome outcome = step(input, buffer, std::min<size_t>(size, 1 << 30));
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
            if (!input.starts_with(gzipMagic))
                return {.failed = input.find_first_not_of('\0') != std::string_view::npos}; // Tapes pad with zeros.
            isal_inflate_init(&m_state);
            m_state.crc_flag = ISAL_GZIP;
        }
        m_state.next_in = reinterpret_cast<uint8_t *>(const_cast<char *>(input.data()));
        m_state.avail_in = static_cast<uint32_t>(input.size());
        m_state.next_out = reinterpret_cast<uint8_t *>(output);
        m_state.avail_out = static_cast<uint32_t>(size);
        const int status = isal_inflate(&m_state);
        m_betweenFrames = m_state.block_state == ISAL_BLOCK_FINISH;
        return {input.size() - m_state.avail_in, size - std::min<size_t>(size, m_state.avail_out),
                status != ISAL_DECOMP_OK};
    }

    inflate_state m_state{};
};

class ZstdSource : public Decompressor
{
public:
    using Decompressor::Decompressor;

private:
    Outcome step(std::string_view input, char *output, size_t size) override
    {
        if (!m_context)
            throw std::bad_alloc();
        if (input.empty() && m_betweenFrames)
            return {};
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output, size, 0};
        const size_t status = ZSTD_decompressStream(m_context.get(), &out, &in);
        m_betweenFrames = status == 0;
        return {in.pos, out.pos, ZSTD_isError(status) != 0};
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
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
        constexpr size_t unitBytes = 2;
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
        if (m_text.empty() && unread >= unitBytes) {
            m_text = replacementCharacter;
            m_source->skip(unitBytes);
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
    constexpr size_t sample = 32;
    for (size_t i = 0; i < sample && head.size() >= sample; i += 2) {
        const char c = head[i + 1 - zeroAt];
        if (head[i + zeroAt] != 0 || !(isSpace(c) || (c > ' ' && c < '\x7f')))
            return false;
    }
    return head.size() >= sample;
}

} // namespace

bool isCompressed(std::string_view head)
{
    return startsWithAny(head, {gzipMagic, zstdMagic});
}

ByteSourcePtr decompressed(ByteSourcePtr source, const std::string &name)
{
    auto buffered = std::make_unique<BufferedSource>(std::move(source));
    const std::string_view head = buffered->peek(zstdMagic.size());
    if (head.starts_with(gzipMagic))
        return std::make_unique<GzipSource>(std::move(buffered), name);
    if (head.starts_with(zstdMagic))
        return std::make_unique<ZstdSource>(std::move(buffered), name);
    return buffered;
}

ByteSourcePtr asUtf8(ByteSourcePtr source)
{
    auto buffered = std::make_unique<BufferedSource>(std::move(source));
    const std::string_view head = buffered->peek(32);
    const bool marked = startsWithAny(head, {"\xff\xfe", "\xfe\xff"});
    if (marked || looksLikeUtf16(head, 0) || looksLikeUtf16(head, 1)) {
        const bool bigEndian = head[0] == '\xfe' || head[0] == 0;
        buffered->skip(marked ? 2 : 0);
        return std::make_unique<Utf16Source>(std::move(buffered), bigEndian);
    }
    if (head.starts_with("\xef\xbb\xbf"))
        buffered->skip(3);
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
