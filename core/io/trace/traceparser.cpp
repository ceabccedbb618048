#include "core/io/trace/traceparser.h"

#include "core/support/errors.h"
#include "core/support/limits.h"

#include <deque>
#include <limits>

namespace layerscope {

namespace {

// How deep a value lies: as a field of an event, or inside such a field.
constexpr size_t fieldDepth = 1;
constexpr size_t argumentDepth = 2;

/// `key` points at a key's first character; the padding makes it safe to compare past its end.
template <size_t size>
bool isKey(const char *key, const char (&name)[size])
{
    return std::memcmp(key, name, size - 1) == 0 && key[size - 1] == '"';
}

/// A key that is only known at run time. Its first 16 bytes are compared as two numbers.
class WantedKey
{
public:
    explicit WantedKey(std::string_view name) : m_quoted(std::string(name) + '"')
    {
        for (size_t i = 0; i < std::min(m_quoted.size(), headBytes); ++i) {
            m_head[i / 8] |= uint64_t(static_cast<uint8_t>(m_quoted[i])) << i % 8 * 8;
            m_mask[i / 8] |= uint64_t(0xFF) << i % 8 * 8;
        }
    }

    bool isAt(const char *key) const
    {
        if ((eightBytesAt(key) & m_mask[0]) != m_head[0] || (eightBytesAt(key + 8) & m_mask[1]) != m_head[1])
            return false;
        return m_quoted.size() <= headBytes || std::memcmp(key, m_quoted.data(), m_quoted.size()) == 0;
    }

private:
    static constexpr size_t headBytes = 16;
    std::array<uint64_t, 2> m_head = {};
    std::array<uint64_t, 2> m_mask = {};
    std::string m_quoted;
};

bool escapesAreValid(std::string_view text)
{
    for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at)) {
        const size_t length = jsonEscapeLength(text.substr(at));
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/// Gives a string's contents, still escaped, or another value's JSON. Null leaves `text` as it is.
bool readRaw(JsonCursor &at, std::string_view &text, size_t depth = fieldDepth)
{
    const char *start = at.here();
    if (!at.skipValue(depth))
        return false;
    const std::string_view value = at.textSince(start);
    if (*start == '"')
        text = {value.data() + 1, value.size() - 2};
    else if (*start != 'n')
        text = value;
    return true;
}

/// Nearly every time is up to 16 digits and up to 3 decimals. Anything else is left where it is.
bool takeUsualMicros(JsonCursor &at, uint64_t &nanos)
{
    constexpr size_t mostDigits = 16;
    constexpr size_t nanoDecimals = 3;
    const char *start = at.here();
    const char *end = afterDigits(start);
    const auto digits = static_cast<size_t>(end - start);
    if (digits == 0 || digits > mostDigits || (*start == '0' && digits > 1))
        return false;
    nanos = valueOfDigitsAt(start, digits) * powersOfTen[nanoDecimals];
    if (*end == '.') {
        const uint64_t fraction = eightBytesAt(end + 1);
        const size_t decimals = leadingDigits(fraction);
        if (decimals == 0 || decimals > nanoDecimals)
            return false;
        nanos += valueOfDigits(fraction, decimals) * powersOfTen[nanoDecimals - decimals];
        end += 1 + decimals;
    }
    return nanos < limits::timeNanos && at.takeScalarUpTo(end);
}

/// `time` is left empty if the value is no time.
bool readMicros(JsonCursor &at, std::optional<Nanos> &time)
{
    if (uint64_t nanos = 0; takeUsualMicros(at, nanos)) {
        time = static_cast<Nanos>(nanos);
        return true;
    }
    std::string_view text;
    const bool isValid = readRaw(at, text);
    time = parseMicros(text);
    return isValid;
}

bool readStart(JsonCursor &at, TraceEvent &event)
{
    const bool isValid = readMicros(at, event.time);
    if (!event.time)
        event.badTime = true;
    return isValid;
}

bool readDuration(JsonCursor &at, TraceEvent &event)
{
    std::optional<Nanos> length;
    const bool isValid = readMicros(at, length);
    if (!length || *length < 0 || *length > limits::durationNanos)
        event.badTime = true;
    event.duration = length.value_or(0);
    return isValid;
}

bool readFlag(JsonCursor &at, std::string_view meaningTrue, bool &result)
{
    std::string_view text;
    const bool isValid = readRaw(at, text);
    result = text == meaningTrue;
    return isValid;
}

bool readPhase(JsonCursor &at, TraceEvent &event)
{
    const char *value = at.here();
    const bool isOneCharacter = value[0] == '"' && value[1] != '"' && value[1] != '\\' && value[2] == '"';
    event.phase = isOneCharacter ? value[1] : '\0';
    return at.skipValue(fieldDepth);
}

} // namespace

/// Its functions give false for invalid JSON.
class TraceParser::Walker
{
public:
    explicit Walker(std::span<const std::string_view> wanted) : m_wanted(wanted.begin(), wanted.end())
    {
        LAYERSCOPE_ASSERT(wanted.size() <= std::numeric_limits<uint32_t>::digits);
        for (size_t i = 0; i < wanted.size(); ++i)
            m_wantedByInitial[static_cast<uint8_t>(wanted[i][0])] |= 1U << i;
    }

    [[gnu::flatten]] bool parse(std::string_view text, uint64_t offset)
    {
        events.clear();
        m_arguments.clear();
        m_argumentEnds.clear();
        m_decoded.clear();
        m_hasEscapes = text.find('\\') != std::string_view::npos;
        if (m_hasEscapes && !escapesAreValid(text))
            return false;
        const std::optional<JsonCursor> start = m_tokens.scan(text);
        if (!start)
            return false;
        JsonCursor at = *start;
        const auto readElement = [&] {
            if (*at.here() != '{')
                return at.skipValue(0);
            return readEvent(at, offset + static_cast<uint64_t>(at.here() - text.data()));
        };
        if (!at.forEachElement(readElement))
            return false;
        attachArguments();
        return at.isAtEnd();
    }

    std::vector<TraceEvent> events;

private:
    /// This comes last, because m_arguments moves while it grows.
    void attachArguments()
    {
        size_t first = 0;
        for (size_t i = 0; i < events.size(); ++i) {
            events[i].arguments = std::span(m_arguments).subspan(first, m_argumentEnds[i] - first);
            first = m_argumentEnds[i];
        }
    }

    /// As readRaw(), but resolves a string's escapes.
    bool readDecoded(JsonCursor &at, std::string_view &text, size_t depth = fieldDepth)
    {
        const bool mayHaveEscapes = m_hasEscapes && *at.here() == '"';
        if (!readRaw(at, text, depth))
            return false;
        if (mayHaveEscapes)
            unescape(text);
        return true;
    }

    [[gnu::noinline]] void unescape(std::string_view &text)
    {
        if (contains(text, "\\")) {
            appendUnescaped(m_decoded.emplace_back(), text);
            text = m_decoded.back();
        }
    }

    bool readArgument(const char *key, JsonCursor &at)
    {
        for (uint32_t left = m_wantedByInitial[static_cast<uint8_t>(*key)]; left; left &= left - 1) {
            const auto i = static_cast<uint8_t>(std::countr_zero(left));
            if (m_wanted[i].isAt(key)) {
                TraceEvent::Argument &argument = m_arguments.emplace_back();
                argument.key = i;
                return readDecoded(at, argument.value, argumentDepth);
            }
        }
        return at.skipValue(argumentDepth);
    }

    bool readArguments(JsonCursor &at, TraceEvent &event)
    {
        const char *start = at.here();
        if (*start != '{')
            return readRaw(at, event.argumentText);
        if (!at.forEachField([&](const char *key) { return readArgument(key, at); }))
            return false;
        event.argumentText = at.textSince(start);
        return true;
    }

    bool readName(JsonCursor &at, TraceEvent &event)
    {
        const bool isValid = readRaw(at, event.name);
        if (m_hasEscapes && contains(event.name, "\\")) {
            event.literalName = event.name;
            unescape(event.name);
        }
        return isValid;
    }

    bool readField(const char *key, JsonCursor &at, TraceEvent &event)
    {
        if (isKey(key, "ph"))
            return readPhase(at, event);
        if (isKey(key, "cat"))
            return readDecoded(at, event.category);
        if (isKey(key, "name"))
            return readName(at, event);
        if (isKey(key, "pid"))
            return readDecoded(at, event.pid);
        if (isKey(key, "tid"))
            return readDecoded(at, event.tid);
        if (isKey(key, "ts"))
            return readStart(at, event);
        if (isKey(key, "dur"))
            return readDuration(at, event);
        if (isKey(key, "args"))
            return readArguments(at, event);
        return readRareField(key, at, event);
    }

    bool readRareField(const char *key, JsonCursor &at, TraceEvent &event)
    {
        if (isKey(key, "id") || isKey(key, "bind_id"))
            return readDecoded(at, event.id);
        if (isKey(key, "bp"))
            return readFlag(at, "e", event.bindsToEnclosing);
        if (isKey(key, "scope"))
            return readDecoded(at, event.scope);
        if (isKey(key, "flow_in"))
            return readFlag(at, "true", event.flowIn);
        if (isKey(key, "flow_out"))
            return readFlag(at, "true", event.flowOut);
        if (!isKey(key, "id2") || *at.here() != '{')
            return at.skipValue(fieldDepth);
        return at.forEachField([&](const char *reach) {
            event.hasGlobalId = isKey(reach, "global");
            event.hasLocalId = isKey(reach, "local");
            return readDecoded(at, event.id, argumentDepth);
        });
    }

    bool readEvent(JsonCursor &at, uint64_t offset)
    {
        TraceEvent &event = events.emplace_back(m_blank);
        event.offset = offset;
        if (!at.forEachField([&](const char *key) { return readField(key, at, event); }))
            return false;
        if (event.phase) {
            m_argumentEnds.push_back(m_arguments.size());
        } else {
            events.pop_back();
            m_arguments.resize(m_argumentEnds.empty() ? 0 : m_argumentEnds.back());
        }
        return true;
    }

    std::vector<WantedKey> m_wanted;
    /// For each first character, one bit for every key in m_wanted that starts with it.
    std::array<uint32_t, 256> m_wantedByInitial = {};
    /// Copying it is faster than the way in which GCC clears a new event.
    TraceEvent m_blank;
    JsonTokens m_tokens;
    std::vector<TraceEvent::Argument> m_arguments;
    std::vector<size_t> m_argumentEnds;
    std::deque<std::string> m_decoded;
    bool m_hasEscapes = false;
};

TraceParser::TraceParser(std::span<const std::string_view> wantedArguments)
    : m_walker(std::make_unique<Walker>(wantedArguments))
{}

TraceParser::~TraceParser() = default;

bool TraceParser::parse(std::string_view array, uint64_t offset)
{
    return m_walker->parse(array, offset);
}

std::span<TraceEvent> TraceParser::events()
{
    return m_walker->events;
}

} // namespace layerscope
