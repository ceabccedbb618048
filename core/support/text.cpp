#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace layerscope {
namespace {

constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

bool isContinuation(char c)
{
    return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}

char32_t decode(std::string_view sequence)
{
    const auto first = static_cast<unsigned char>(sequence[0]);
    if (sequence.size() == 1)
        return first;
    char32_t character = first & (0x7FU >> sequence.size());
    for (const char c : sequence.substr(1))
        character = character << 6 | (static_cast<unsigned char>(c) & 0x3FU);
    return character;
}

template <class Visit>
void forEachCharacter(std::string_view text, Visit visit)
{
    while (!text.empty()) {
        const size_t length = utf8SequenceLength(text);
        const std::string_view sequence = length ? text.substr(0, length) : replacementCharacter;
        visit(decode(sequence), sequence);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
}

template <class T>
std::optional<T> parseWhole(std::string_view text)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string_view takeDigits(std::string_view &text)
{
    const auto length = static_cast<size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    std::string_view digits = text.substr(0, length);
    text.remove_prefix(length);
    while (digits.size() > 1 && digits.front() == '0')
        digits.remove_prefix(1);
    return digits;
}

} // namespace

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    return part.empty() || !std::ranges::search(text, part, {}, toLower, toLower).empty();
}

bool containsAny(std::string_view text, Words parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool startsWithAny(std::string_view text, Words prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool endsWithAny(std::string_view text, Words suffixes)
{
    return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return text.ends_with(suffix); });
}

bool isAnyOf(std::string_view text, Words choices)
{
    return std::ranges::find(choices, text) != choices.end();
}

bool stripPrefix(std::string_view &text, std::string_view prefix)
{
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool stripSuffix(std::string_view &text, std::string_view suffix)
{
    if (!text.ends_with(suffix))
        return false;
    text.remove_suffix(suffix.size());
    return true;
}

std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view before(std::string_view text, std::string_view marker)
{
    return text.substr(0, text.find(marker));
}

std::string_view after(std::string_view text, std::string_view marker)
{
    const size_t at = text.find(marker);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

std::string_view afterLast(std::string_view text, std::string_view marker)
{
    const size_t at = text.rfind(marker);
    return at == std::string_view::npos ? text : text.substr(at + marker.size());
}

std::string lowerCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), toLower);
    return result;
}

std::string upperCase(std::string_view text)
{
    std::string result(text);
    for (char &c : result) {
        if (c >= 'a' && c <= 'z')
            c = static_cast<char>(c - ('a' - 'A'));
    }
    return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator)
{
    std::vector<std::string_view> parts;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + separator.size());
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> splitWords(std::string_view text)
{
    std::vector<std::string_view> words;
    for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size())))
        words.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
    return words;
}

std::string join(const std::vector<std::string> &parts, std::string_view separator)
{
    std::string result;
    for (size_t i = 0; i < parts.size(); ++i)
        result.append(i ? separator : "").append(parts[i]);
    return result;
}

std::string joinSome(const std::vector<std::string> &parts, size_t shown)
{
    if (parts.size() <= shown)
        return join(parts, ", ");
    return join({parts.begin(), parts.begin() + static_cast<ptrdiff_t>(shown)}, ", ") + " and " +
           withThousands(static_cast<int64_t>(parts.size() - shown)) + " more";
}

std::string counted(size_t count, std::string_view noun)
{
    return withThousands(static_cast<int64_t>(count)).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string withThousands(int64_t number)
{
    const std::string digits = std::to_string(number);
    std::string result;
    for (size_t i = 0; i < digits.size(); ++i) {
        if (i > 0 && isDigit(digits[i - 1]) && (digits.size() - i) % 3 == 0)
            result += ',';
        result += digits[i];
    }
    return result;
}

std::optional<int64_t> parseInteger(std::string_view text)
{
    return parseWhole<int64_t>(text);
}

std::optional<double> parseNumber(std::string_view text)
{
    const auto value = parseWhole<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

size_t utf8SequenceLength(std::string_view text)
{
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80)
        return 1;
    const size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC2 || first > 0xF4 || text.size() < length ||
        !std::ranges::all_of(text.substr(1, length - 1), isContinuation))
        return 0;
    const char32_t c = decode(text.substr(0, length));
    const bool overlong = (length == 3 && c < 0x800) || (length == 4 && c < 0x10000);
    return overlong || c > 0x10FFFF || (c >= 0xD800 && c < 0xE000) ? 0 : length;
}

void appendUtf8(std::string &text, char32_t character)
{
    const unsigned tail = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(tail == 0 ? character : (0xFF80U >> tail) | character >> (6 * tail));
    for (unsigned i = tail; i-- > 0;)
        text += static_cast<char>(0x80U | (character >> (6 * i) & 0x3FU));
}

std::string validUtf8(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    forEachCharacter(text, [&](char32_t, std::string_view sequence) { result += sequence; });
    return result;
}

std::string printable(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    forEachCharacter(text, [&](char32_t c, std::string_view sequence) {
        if (c < 0x20)
            appendUtf8(result, 0x2400 + c); // Unicode's pictures of the control characters
        else if ((c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF)
            result += replacementCharacter;
        else
            result += sequence;
    });
    return result;
}

size_t displayWidth(std::string_view text)
{
    size_t width = 0;
    forEachCharacter(text, [&](char32_t c, std::string_view) {
        const bool wide = (c >= 0x2E80 && c <= 0xA4CF) || (c >= 0xAC00 && c <= 0xD7A3) ||
                          (c >= 0xF900 && c <= 0xFAFF) || (c >= 0xFF00 && c <= 0xFF60) || c >= 0x1F300;
        const bool combining = c >= 0x300 && c <= 0x36F;
        width += wide ? 2 : combining ? 0 : 1;
    });
    return width;
}

std::string elideMiddle(std::string_view text, size_t maxCharacters)
{
    if (text.size() - static_cast<size_t>(std::ranges::count_if(text, isContinuation)) <= maxCharacters)
        return std::string(text);
    size_t headEnd = 0;
    size_t tailStart = text.size();
    for (size_t kept = 0; kept + 1 < maxCharacters; ++kept) {
        if (kept % 2 == 0)
            while (++headEnd < text.size() && isContinuation(text[headEnd])) {
            }
        else
            while (--tailStart > 0 && isContinuation(text[tailStart])) {
            }
    }
    return std::string(text.substr(0, headEnd)).append("…").append(text.substr(tailStart));
}

bool naturalLess(std::string_view a, std::string_view b)
{
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view x = takeDigits(a);
            const std::string_view y = takeDigits(b);
            if (x != y)
                return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (toLower(a[0]) != toLower(b[0])) {
            return static_cast<unsigned char>(toLower(a[0])) < static_cast<unsigned char>(toLower(b[0]));
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && !b.empty();
}

} // namespace layerscope
