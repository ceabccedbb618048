#include "core/io/trace/traceparser.h"

#include "core/io/json/jsonrepair.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <cstring>
#include <deque>
#include <limits>
#include <simdjson.h>

namespace layerscope {

namespace {

namespace ondemand = simdjson::ondemand;
static_assert(TraceParser::padding >= simdjson::SIMDJSON_PADDING);

// How deep a value lies: as a field of an event, or inside such a field.
constexpr size_t fieldDepth = 1;
constexpr size_t argumentDepth = 2;

/// `key` points at a key's first character; the padding makes it safe to compare past its end.
template <size_t size>
bool isKey(const char *key, const char (&name)[size])
{
    return std::memcmp(key, name, size - 1) == 0 && key[size - 1] == '"';
}

std::string_view withoutTrailingSpace(std::string_view token)
{
    while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ' && isSpace(token.back()))
        token.remove_suffix(1);
    return token;
}

bool isPlainNumber(std::string_view token)
{
    size_t at = 0;
    while (at < token.size() && isDigit(token[at]))
        ++at;
    // Most numbers are whole and positive, and need no further look.
    if (at == token.size() && at > 0 && (at == 1 || token[0] != '0'))
        return true;
    return isJsonNumber(token);
}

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

} // namespace

/// Its functions give false for invalid JSON. Those of simdjson give an error code, which is true for a failure.
class TraceParser::Walker
{
public:
    explicit Walker(std::span<const std::string_view> wanted) : m_wanted(wanted)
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
        if (m_parser.iterate(text.data(), text.size(), text.size() + padding).get(m_document))
            return false;
        ondemand::array list;
        if (m_document.get_array().get(list))
            return false;
        for (auto element : list) {
            ondemand::value value;
            if (element.get(value))
                return false;
            const char *start = value.raw_json_token().data();
            if (*start == '{') {
                if (!readEvent(value, offset + static_cast<uint64_t>(start - text.data())))
                    return false;
            } else if (!check(value, 0)) {
                return false;
            }
        }
        attachArguments();
        return m_document.current_location().error() == simdjson::OUT_OF_BOUNDS; // Nothing follows the array.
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

    template <class Visit>
    static bool forEachField(ondemand::value &value, Visit visit)
    {
        ondemand::object object;
        if (value.get_object().get(object))
            return false;
        for (auto entry : object) {
            ondemand::field field;
            if (std::move(entry).get(field) || !visit(field.key().raw(), field.value()))
                return false;
        }
        return true;
    }

    [[gnu::noinline, gnu::flatten]] bool checkContainer(ondemand::value &value, bool isObject, size_t depth)
    {
        if (depth >= limits::jsonDepth)
            return false;
        if (isObject)
            return forEachField(value, [&](const char *, ondemand::value &inner) { return check(inner, depth + 1); });
        ondemand::array list;
        if (value.get_array().get(list))
            return false;
        for (auto element : list) {
            ondemand::value inner;
            if (element.get(inner) || !check(inner, depth + 1))
                return false;
        }
        return true;
    }

    bool check(ondemand::value &value, size_t depth)
    {
        const std::string_view token = value.raw_json_token();
        const char first = *token.data();
        if (first == '"')
            return !value.get_raw_json_string().error();
        if (first == '{' || first == '[')
            return checkContainer(value, first == '{', depth);
        const std::string_view word = withoutTrailingSpace(token);
        if (first <= '9') // A digit or a minus sign, if it is valid.
            return isPlainNumber(word);
        return word == "true" || word == "false" || word == "null";
    }

    /// Gives a string's contents, still escaped, or another value's JSON. Null leaves `text` as it is.
    bool readRaw(ondemand::value &value, std::string_view &text, size_t depth = fieldDepth)
    {
        const std::string_view token = withoutTrailingSpace(value.raw_json_token());
        if (!check(value, depth))
            return false;
        if (token[0] == '"')
            text = token.substr(1, token.size() - 2);
        else if (token[0] == '{' || token[0] == '[')
            return textUpToHere(token.data(), text);
        else if (token[0] != 'n')
            text = token;
        return true;
    }

    /// As readRaw(), but resolves a string's escapes.
    bool readDecoded(ondemand::value &value, std::string_view &text, size_t depth = fieldDepth)
    {
        const bool mayHaveEscapes = m_hasEscapes && *value.raw_json_token().data() == '"';
        if (!readRaw(value, text, depth))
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

    bool textUpToHere(const char *start, std::string_view &text)
    {
        const char *end = nullptr;
        if (m_document.current_location().get(end))
            return false;
        text = {start, end};
        return true;
    }

    bool readArguments(ondemand::value &value, TraceEvent &event)
    {
        const char *start = value.raw_json_token().data();
        if (*start != '{')
            return readRaw(value, event.argumentText);
        const auto visit = [&](const char *key, ondemand::value &inner) {
            for (uint32_t left = m_wantedByInitial[static_cast<uint8_t>(*key)]; left; left &= left - 1) {
                const auto i = static_cast<uint8_t>(std::countr_zero(left));
                if (key[m_wanted[i].size()] == '"' && std::memcmp(key, m_wanted[i].data(), m_wanted[i].size()) == 0) {
                    m_arguments.push_back({.key = i, .value = {}});
                    return readDecoded(inner, m_arguments.back().value, argumentDepth);
                }
            }
            return check(inner, argumentDepth);
        };
        return forEachField(value, visit) && textUpToHere(start, event.argumentText);
    }

    bool readTime(ondemand::value &value, TraceEvent &event, bool isDuration)
    {
        std::string_view text;
        if (!readRaw(value, text))
            return false;
        const std::optional<Nanos> nanos = parseMicros(text);
        if (!nanos || (isDuration && (*nanos < 0 || *nanos > limits::durationNanos)))
            event.badTime = true;
        if (isDuration)
            event.duration = nanos.value_or(0);
        else
            event.time = nanos;
        return true;
    }

    bool readFlag(ondemand::value &value, std::string_view meaningTrue, bool &result)
    {
        std::string_view text;
        const bool valid = readRaw(value, text);
        result = text == meaningTrue;
        return valid;
    }

    bool readPhase(ondemand::value &value, TraceEvent &event)
    {
        std::string_view text;
        const bool isString = *value.raw_json_token().data() == '"';
        const bool valid = readRaw(value, text);
        event.phase = isString && text.size() == 1 ? text[0] : '\0';
        return valid;
    }

    bool readName(ondemand::value &value, TraceEvent &event)
    {
        const bool valid = readRaw(value, event.name);
        if (m_hasEscapes && contains(event.name, "\\")) {
            event.literalName = event.name;
            unescape(event.name);
        }
        return valid;
    }

    /// Where the event keeps this key's value, if that is plain text.
    static std::string_view *textFieldOf(TraceEvent &event, const char *key)
    {
        if (isKey(key, "cat"))
            return &event.category;
        if (isKey(key, "pid"))
            return &event.pid;
        if (isKey(key, "tid"))
            return &event.tid;
        if (isKey(key, "id") || isKey(key, "bind_id"))
            return &event.id;
        if (isKey(key, "scope"))
            return &event.scope;
        return nullptr;
    }

    bool readField(const char *key, ondemand::value &value, TraceEvent &event)
    {
        if (isKey(key, "ph"))
            return readPhase(value, event);
        if (isKey(key, "name"))
            return readName(value, event);
        if (isKey(key, "ts") || isKey(key, "dur"))
            return readTime(value, event, isKey(key, "dur"));
        if (isKey(key, "args"))
            return readArguments(value, event);
        if (std::string_view *text = textFieldOf(event, key))
            return readDecoded(value, *text);
        return readRareField(key, value, event);
    }

    [[gnu::noinline]] bool readRareField(const char *key, ondemand::value &value, TraceEvent &event)
    {
        if (isKey(key, "bp"))
            return readFlag(value, "e", event.bindsToEnclosing);
        if (isKey(key, "flow_in"))
            return readFlag(value, "true", event.flowIn);
        if (isKey(key, "flow_out"))
            return readFlag(value, "true", event.flowOut);
        if (!isKey(key, "id2") || *value.raw_json_token().data() != '{')
            return check(value, fieldDepth);
        return forEachField(value, [&](const char *reach, ondemand::value &id) {
            event.hasGlobalId = isKey(reach, "global");
            event.hasLocalId = isKey(reach, "local");
            return readDecoded(id, event.id, argumentDepth);
        });
    }

    bool readEvent(ondemand::value &value, uint64_t offset)
    {
        TraceEvent &result = events.emplace_back();
        result.offset = offset;
        const auto visit = [&](const char *key, ondemand::value &inner) { return readField(key, inner, result); };
        if (!forEachField(value, visit))
            return false;
        if (result.phase) {
            m_argumentEnds.push_back(m_arguments.size());
        } else {
            events.pop_back();
            m_arguments.resize(m_argumentEnds.empty() ? 0 : m_argumentEnds.back());
        }
        return true;
    }

    std::span<const std::string_view> m_wanted;
    /// For each first character, one bit for every key in m_wanted that starts with it.
    std::array<uint32_t, 256> m_wantedByInitial = {};
    ondemand::parser m_parser;
    ondemand::document m_document;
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
