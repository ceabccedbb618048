#include "core/support/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace layerscope {

namespace {

struct Character {
    char32_t code;
    /// 0 if the bytes are no valid sequence.
    size_t length;
};

Character firstCharacter(std::string_view text)
{
    utf8proc_int32_t code = 0;
    const auto *bytes = reinterpret_cast<const utf8proc_uint8_t *>(text.data());
    const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &code);
    if (length <= 0)
        return {.code = 0xFFFD, .length = 0};
    return {.code = static_cast<char32_t>(code), .length = static_cast<size_t>(length)};
}

/// Calls visit(code, bytes).
template <class Visit>
void forEachCharacter(std::string_view text, Visit visit)
{
    while (!text.empty()) {
        const auto [code, length] = firstCharacter(text);
        visit(code, length > 0 ? text.substr(0, length) : replacementCharacter);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
}

/// A terminal takes the C1 controls as commands, and the overrides of direction reverse the text that follows.
bool steersDisplay(char32_t code)
{
    return (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

bool isContinuation(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

std::string_view firstCharacters(std::string_view text, size_t count)
{
    size_t end = 0;
    for (size_t taken = 0; taken < count; ++taken) {
        ++end;
        while (end < text.size() && isContinuation(text[end]))
            ++end;
    }
    return text.substr(0, end);
}

std::string_view lastCharacters(std::string_view text, size_t count)
{
    size_t start = text.size();
    for (size_t taken = 0; taken < count; ++taken) {
        --start;
        while (start > 0 && isContinuation(text[start]))
            --start;
    }
    return text.substr(start);
}

} // namespace

size_t utf8SequenceLength(std::string_view text)
{
    return firstCharacter(text).length;
}

void appendUtf8(std::string &text, char32_t character)
{
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string validUtf8(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    forEachCharacter(text, [&](char32_t, std::string_view bytes) { result += bytes; });
    return result;
}

std::string printable(std::string_view text)
{
    constexpr char32_t controlPictures = 0x2400;
    std::string result;
    result.reserve(text.size());
    forEachCharacter(text, [&](char32_t code, std::string_view bytes) {
        const bool hasNoPicture = steersDisplay(code) || code == 0xFFFE || code == 0xFFFF;
        if (code < ' ')
            appendUtf8(result, controlPictures + code);
        else if (hasNoPicture)
            result += replacementCharacter;
        else
            result += bytes;
    });
    return result;
}

std::string withJsonEscapesForControls(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    forEachCharacter(text, [&](char32_t code, std::string_view bytes) {
        if (steersDisplay(code))
            result += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
        else
            result += bytes;
    });
    return result;
}

size_t displayWidth(std::string_view text)
{
    size_t width = 0;
    forEachCharacter(text, [&](char32_t code, std::string_view) {
        width += static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)));
    });
    return width;
}

std::string elideMiddle(std::string_view text, size_t maxCharacters)
{
    const size_t characters = text.size() - static_cast<size_t>(std::ranges::count_if(text, isContinuation));
    if (characters <= maxCharacters)
        return std::string(text);
    const size_t kept = std::max<size_t>(maxCharacters, 1) - 1;
    return std::string(firstCharacters(text, kept - kept / 2)).append("…").append(lastCharacters(text, kept / 2));
}

} // namespace layerscope
