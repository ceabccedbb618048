#include "core/io/json/jsonrepair.h"

#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace layerscope {
namespace {

using Outcome = JsonRepair::Outcome;
constexpr size_t npos = std::string_view::npos;
constexpr size_t looseStringReach = size_t(64) << 10;

// The lengths of the escapes: a letter, a UTF-16 unit, and a surrogate pair of two units.
constexpr size_t letterEscapeLength = 2;
constexpr size_t unitEscapeLength = 6;
constexpr size_t pairEscapeLength = 2 * unitEscapeLength;

/// The UTF-16 unit of the escape that `text` starts with.
std::optional<char32_t> unicodeEscape(std::string_view text)
{
    if (text.size() < unitEscapeLength || !text.starts_with("\\u"))
        return std::nullopt;
    uint32_t unit = 0;
    const char *end = text.data() + unitEscapeLength;
    const std::from_chars_result parsed = std::from_chars(&text[2], end, unit, 16);
    if (parsed.ptr != end)
        return std::nullopt;
    return unit;
}

bool isHighSurrogate(char32_t unit)
{
    return (unit & 0xFC00) == 0xD800;
}

bool isLowSurrogate(char32_t unit)
{
    return (unit & 0xFC00) == 0xDC00;
}

char32_t joinSurrogates(char32_t high, char32_t low)
{
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/// What a backslash and this letter stand for.
char unescapedLetter(char letter)
{
    constexpr std::string_view letters = "bfnrt";
    constexpr std::string_view controls = "\b\f\n\r\t";
    const size_t index = letters.find(letter);
    return index == npos ? letter : controls[index];
}

/// Removes the digits that `text` starts with, and says how many there were.
size_t stripDigits(std::string_view &text)
{
    size_t count = 0;
    while (count < text.size() && isDigit(text[count]))
        ++count;
    text.remove_prefix(count);
    return count;
}

class Repairer
{
public:
    Repairer(std::string_view text, std::string &out, JsonFaults &faults, std::span<const LooseString> loose)
        : m_text(text), m_out(out), m_faults(faults), m_loose(loose)
    {}

    JsonRepair run()
    {
        const Outcome outcome = value(0, {});
        return {.outcome = outcome, .end = m_at};
    }

private:
    void copyCharacter()
    {
        m_out += m_text[m_at];
        ++m_at;
    }

    /// Steps over commas and space, and counts the commas.
    size_t skipCommas()
    {
        size_t commas = 0;
        while (skipSpace() && m_text[m_at] == ',') {
            ++commas;
            ++m_at;
        }
        return commas;
    }

    /// Says whether any text is left.
    bool skipSpace()
    {
        while (m_at < m_text.size() && isSpace(m_text[m_at]))
            ++m_at;
        return m_at < m_text.size();
    }

    Outcome value(size_t depth, std::string_view key)
    {
        if (!skipSpace())
            return Outcome::Truncated;
        const char first = m_text[m_at];
        if (first == '{' || first == '[') {
            if (depth >= limits::jsonDepth)
                return Outcome::TooDeep;
            return container(depth + 1, first == '{');
        }
        if (first != '"')
            return word();
        const auto loose = std::ranges::find(m_loose, key, &LooseString::key);
        if (loose == m_loose.end())
            return string(npos, false);
        const size_t end = looseEnd(*loose);
        return string(end, end != npos && loose->literal);
    }

    Outcome container(size_t depth, bool isObject)
    {
        const char closer = isObject ? '}' : ']';
        copyCharacter();
        Outcome outcome = Outcome::Complete;
        for (size_t count = 0; outcome == Outcome::Complete; ++count) {
            const size_t gap = m_at;
            const size_t commas = skipCommas();
            if (m_at == m_text.size()) {
                outcome = Outcome::Truncated;
                break;
            }
            const bool closes = m_text[m_at] == closer;
            const size_t needed = count > 0 && !closes ? 1 : 0;
            if (commas > needed)
                m_faults.add(JsonFault::SpareComma, gap);
            if (closes) {
                ++m_at;
                break;
            }
            if (commas < needed)
                outcome = Outcome::Invalid;
            else
                outcome = entry(depth, isObject, count > 0);
        }
        m_out += closer;
        return outcome;
    }

    /// Copies an element or a member. A broken one is taken back, unless it is a container: its whole part is kept.
    Outcome entry(size_t depth, bool isObject, bool needsComma)
    {
        const size_t mark = m_out.size();
        if (needsComma)
            m_out += ',';
        std::string_view key;
        Outcome outcome = Outcome::Complete;
        if (isObject)
            outcome = keyAndColon(key);
        else if (m_text[m_at] == '}')
            outcome = Outcome::Invalid;
        const size_t valueMark = m_out.size();
        if (outcome == Outcome::Complete)
            outcome = value(depth, key);
        const bool closedInPart = m_out.size() > valueMark && (m_out[valueMark] == '{' || m_out[valueMark] == '[');
        if (outcome != Outcome::Complete && !closedInPart)
            m_out.resize(mark);
        return outcome;
    }

    Outcome keyAndColon(std::string_view &key)
    {
        if (m_text[m_at] != '"')
            return Outcome::Invalid;
        const size_t start = m_at + 1;
        if (string(npos, false) != Outcome::Complete)
            return Outcome::Truncated;
        key = m_text.substr(start, m_at - 1 - start);
        if (!skipSpace())
            return Outcome::Truncated;
        if (m_text[m_at] != ':')
            return Outcome::Invalid;
        copyCharacter();
        return Outcome::Complete;
    }

    Outcome word()
    {
        const size_t end = m_text.find_first_of(",}] \t\r\n\"{[:", m_at);
        if (end == npos)
            return Outcome::Truncated;
        if (contains("\"{[:", m_text.substr(end, 1)))
            return Outcome::Invalid;
        const std::string_view token = m_text.substr(m_at, end - m_at);
        if (isJsonNumber(token) || isAnyOf(token, {"true", "false", "null"})) {
            m_out += token;
        } else {
            m_faults.add(JsonFault::BareWord, m_at);
            m_out += "null";
        }
        m_at = end;
        return Outcome::Complete;
    }

    /// The place of the quote that ends the loose string at m_at, or npos.
    size_t looseEnd(const LooseString &loose) const
    {
        const std::string_view reach = m_text.substr(m_at + 1, looseStringReach);
        if (loose.nextKey.empty()) {
            const size_t quote = before(reach, "\n").rfind('"');
            return quote == npos ? npos : m_at + 1 + quote;
        }
        for (size_t quote = reach.find('"'); quote != npos; quote = reach.find('"', quote + 1)) {
            std::string_view rest = reach.substr(quote + 1);
            if (!stripPrefix(rest, ","))
                continue;
            rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
            if (!stripPrefix(rest, "\""))
                continue;
            if (rest.starts_with(loose.nextKey) && rest.substr(loose.nextKey.size()).starts_with('"'))
                return m_at + 1 + quote;
        }
        return npos;
    }

    /// `end` is the place of the closing quote, where a rule has found it.
    Outcome string(size_t end, bool literal)
    {
        const auto isPlain = [](char c) { return static_cast<signed char>(c) >= ' ' && c != '"' && c != '\\'; };
        const bool endIsKnown = end != npos;
        const std::string_view text = endIsKnown ? m_text.substr(0, end + 1) : m_text;
        const std::string_view beforeEnd = m_text.substr(0, end);
        copyCharacter();
        while (true) {
            const size_t from = m_at;
            while (m_at < text.size() && isPlain(text[m_at]))
                ++m_at;
            m_out.append(text, from, m_at - from);
            if (m_at >= text.size())
                return Outcome::Truncated;
            if (text[m_at] == '"' && (!endIsKnown || m_at == end)) {
                copyCharacter();
                return Outcome::Complete;
            }
            m_at += specialCharacter(beforeEnd.substr(m_at), literal);
        }
    }

    /// Copies or mends the character or escape that `rest` starts with, and gives the number of bytes used.
    size_t specialCharacter(std::string_view rest, bool literal)
    {
        const auto mend = [&](JsonFault fault, std::string_view replacement) {
            m_faults.add(fault, m_at);
            m_out += replacement;
            return size_t(1);
        };
        const auto c = static_cast<unsigned char>(rest[0]);
        if (c == '"')
            return mend(JsonFault::UnescapedText, "\\\"");
        if (c < ' ')
            return mend(JsonFault::ControlCharacter, fmt::format("\\u{:04x}", c));
        if (c == '\\' && literal)
            return mend(JsonFault::UnescapedText, "\\\\");
        const size_t length = c == '\\' ? jsonEscapeLength(rest) : utf8SequenceLength(rest);
        if (length == 0 && c == '\\')
            return mend(JsonFault::BadEscape, "\\\\");
        if (length == 0)
            return mend(JsonFault::BadUtf8, replacementCharacter);
        m_out += rest.substr(0, length);
        return length;
    }

    std::string_view m_text;
    std::string &m_out;
    JsonFaults &m_faults;
    std::span<const LooseString> m_loose;
    size_t m_at = 0;
};

} // namespace

void JsonFaults::add(JsonFault fault, uint64_t offset)
{
    Tally &tally = m_kinds[static_cast<size_t>(fault)];
    if (tally.count == 0)
        tally.first = offset;
    ++tally.count;
}

void JsonFaults::merge(const JsonFaults &other, uint64_t base)
{
    for (size_t kind = 0; kind < m_kinds.size(); ++kind) {
        if (m_kinds[kind].count == 0)
            m_kinds[kind].first = base + other.m_kinds[kind].first;
        m_kinds[kind].count += other.m_kinds[kind].count;
    }
}

bool JsonFaults::any() const
{
    return std::ranges::any_of(m_kinds, [](const Tally &tally) { return tally.count > 0; });
}

void JsonFaults::report(const std::string &file, Diagnostics &diagnostics) const
{
    constexpr std::array messages = {
        "Invalid JSON: spare or missing commas were passed over",
        "Invalid JSON: bare words such as nan, and missing values, were read as absent",
        "Invalid JSON: raw control characters in strings were kept",
        "Invalid JSON: bytes that are not UTF-8 were replaced",
        "Invalid JSON: backslashes that start no escape were kept",
        "Invalid JSON: unescaped quotes or backslashes in names were taken as text",
        "Invalid JSON: events that could not be repaired were left out",
        "The file is cut short; everything complete before the cut was read, so totals may be too low",
        "Invalid JSON: damaged text outside the data was ignored",
    };
    for (size_t kind = 0; kind < m_kinds.size(); ++kind) {
        const auto [count, first] = m_kinds[kind];
        if (count > 0)
            diagnostics.warn(file,
                             fmt::format("{} ({}, first at byte {}).", messages[kind], counted(count, "time"), first));
    }
}

JsonRepair repairJsonValue(std::string_view text, std::string &out, JsonFaults &faults,
                           std::span<const LooseString> loose)
{
    return Repairer(text, out, faults, loose).run();
}

bool isJsonNumber(std::string_view token)
{
    if (token.starts_with('-'))
        token.remove_prefix(1);
    const bool startsWithZero = token.starts_with('0');
    const size_t wholeDigits = stripDigits(token);
    if (wholeDigits == 0 || (startsWithZero && wholeDigits > 1))
        return false;
    if (token.empty())
        return true;
    if (token.starts_with('.')) {
        token.remove_prefix(1);
        if (stripDigits(token) == 0)
            return false;
    }
    if (token.starts_with('e') || token.starts_with('E')) {
        token.remove_prefix(1);
        if (token.starts_with('+') || token.starts_with('-'))
            token.remove_prefix(1);
        if (stripDigits(token) == 0)
            return false;
    }
    return token.empty();
}

size_t jsonEscapeLength(std::string_view text)
{
    if (text.size() >= letterEscapeLength && contains("\"\\/bfnrt", text.substr(1, 1)))
        return letterEscapeLength;
    const auto unit = unicodeEscape(text);
    if (!unit || isLowSurrogate(*unit))
        return 0;
    if (!isHighSurrogate(*unit))
        return unitEscapeLength;
    const auto second = unicodeEscape(text.substr(unitEscapeLength));
    if (second && isLowSurrogate(*second))
        return pairEscapeLength;
    return 0;
}

void appendUnescaped(std::string &out, std::string_view escaped)
{
    for (size_t at = escaped.find('\\'); at != npos; at = escaped.find('\\')) {
        out += escaped.substr(0, at);
        escaped.remove_prefix(at);
        const size_t length = jsonEscapeLength(escaped);
        const char32_t unit = unicodeEscape(escaped).value_or(0);
        if (length == pairEscapeLength) {
            const char32_t second = unicodeEscape(escaped.substr(unitEscapeLength)).value_or(0);
            appendUtf8(out, joinSurrogates(unit, second));
        } else if (length == unitEscapeLength) {
            appendUtf8(out, unit);
        } else if (length == letterEscapeLength) {
            out += unescapedLetter(escaped[1]);
        } else {
            out += '\\';
        }
        escaped.remove_prefix(std::max<size_t>(length, 1));
    }
    out += escaped;
}

} // namespace layerscope
