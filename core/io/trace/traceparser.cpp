#include "core/io/trace/traceparser.h"

#include "core/io/json/jsonrepair.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <cstring>
#include <deque>
#include <simdjson.h>

namespace layerscope {

namespace {

namespace ondemand = simdjson::ondemand;
static_assert(TraceParser::padding >= simdjson::SIMDJSON_PADDING);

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
    return (at == token.size() && at > 0 && (at == 1 || token[0] != '0')) || isJsonNumber(token);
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

class TraceParser::Walker
{
public:
    explicit Walker(std::span<const std::string_view> wanted) : m_wanted(wanted)
    {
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
        ondemand::array list;
        if ((m_hasEscapes && !escapesAreValid(text)) ||
            m_parser.iterate(text.data(), text.size(), text.size() + padding).get(m_document) ||
            m_document.get_array().get(list))
            return false;
        for (auto element : list) {
            ondemand::value value;
            if (element.get(value))
                return false;
            const char *start = value.raw_json_token().data();
            if (!(*start == '{' ? event(value, offset + static_cast<uint64_t>(start - text.data())) : check(value, 0)))
                return false;
        }
        size_t first = 0;
        for (size_t i = 0; i < events.size(); first = m_argumentEnds[i++])
            events[i].arguments = std::span(m_arguments).subspan(first, m_argumentEnds[i] - first);
        return m_document.current_location().error() == simdjson::OUT_OF_BOUNDS; // Nothing follows the array.
    }

    std::vector<TraceEvent> events;

private:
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
        return first <= '9' ? isPlainNumber(word) : word == "true" || word == "false" || word == "null";
    }

    /// Gives a string's contents, still escaped, or another value's JSON. Null leaves `text` as it is.
    bool raw(ondemand::value &value, std::string_view &text, size_t depth = 1)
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

    bool decoded(ondemand::value &value, std::string_view &text, size_t depth = 1)
    {
        const bool mayHaveEscapes = m_hasEscapes && *value.raw_json_token().data() == '"';
        if (!raw(value, text, depth))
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

    bool arguments(ondemand::value &value, TraceEvent &event)
    {
        const char *start = value.raw_json_token().data();
        if (*start != '{')
            return raw(value, event.argumentText);
        const auto visit = [&](const char *key, ondemand::value &inner) {
            for (uint32_t left = m_wantedByInitial[static_cast<uint8_t>(*key)]; left; left &= left - 1) {
                const auto i = static_cast<uint8_t>(std::countr_zero(left));
                if (key[m_wanted[i].size()] == '"' && std::memcmp(key, m_wanted[i].data(), m_wanted[i].size()) == 0)
                    return decoded(inner, m_arguments.emplace_back(TraceEvent::Argument{i, {}}).value, 2);
            }
            return check(inner, 2);
        };
        return forEachField(value, visit) && textUpToHere(start, event.argumentText);
    }

    bool time(ondemand::value &value, TraceEvent &event, bool isDuration)
    {
        std::string_view text;
        if (!raw(value, text))
            return false;
        const std::optional<Nanos> nanos = parseMicros(text);
        event.badTime |= !nanos || (isDuration && (*nanos < 0 || *nanos > limits::durationNanos));
        if (isDuration)
            event.duration = nanos.value_or(0);
        else
            event.time = nanos;
        return true;
    }

    bool flag(ondemand::value &value, std::string_view meaningTrue, bool &result)
    {
        std::string_view text;
        const bool valid = raw(value, text);
        result = text == meaningTrue;
        return valid;
    }

    bool field(const char *key, ondemand::value &value, TraceEvent &event)
    {
        if (isKey(key, "ph")) {
            std::string_view text;
            const bool isString = *value.raw_json_token().data() == '"';
            const bool valid = raw(value, text);
            event.phase = isString && text.size() == 1 ? text[0] : '\0';
            return valid;
        }
        if (isKey(key, "name")) {
            const bool valid = raw(value, event.name);
            if (m_hasEscapes && contains(event.name, "\\")) {
                event.literalName = event.name;
                unescape(event.name);
            }
            return valid;
        }
        if (isKey(key, "ts") || isKey(key, "dur"))
            return time(value, event, *key == 'd');
        if (isKey(key, "args"))
            return arguments(value, event);
        std::string_view *text = isKey(key, "cat")                           ? &event.category
                                 : isKey(key, "pid")                         ? &event.pid
                                 : isKey(key, "tid")                         ? &event.tid
                                 : isKey(key, "id") || isKey(key, "bind_id") ? &event.id
                                 : isKey(key, "scope")                       ? &event.scope
                                                                             : nullptr;
        return text ? decoded(value, *text) : rareField(key, value, event);
    }

    [[gnu::noinline]] bool rareField(const char *key, ondemand::value &value, TraceEvent &event)
    {
        if (isKey(key, "bp"))
            return flag(value, "e", event.bindsToEnclosing);
        if (isKey(key, "flow_in") || isKey(key, "flow_out"))
            return flag(value, "true", key[5] == 'i' ? event.flowIn : event.flowOut);
        if (!isKey(key, "id2") || *value.raw_json_token().data() != '{')
            return check(value, 1);
        return forEachField(value, [&](const char *reach, ondemand::value &id) {
            event.hasGlobalId = isKey(reach, "global");
            return decoded(id, event.id, 2);
        });
    }

    bool event(ondemand::value &value, uint64_t offset)
    {
        TraceEvent &result = events.emplace_back();
        result.offset = offset;
        if (!forEachField(value, [&](const char *key, ondemand::value &inner) { return field(key, inner, result); }))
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
