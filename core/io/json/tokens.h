#pragma once

#include "core/io/json/digits.h"
#include "core/io/json/jsonrepair.h"
#include "core/support/text.h"

#include <memory>

namespace layerscope {

/// Steps through the tokens of a JSON array, and checks all that it passes. Strings have been checked already, but for
/// their escapes. Functions that give a bool give false for invalid JSON, after which the cursor is of no use.
///
/// It is two pointers, so that it stays in registers: pass it by value to whatever is not inlined.
class JsonCursor
{
public:
    JsonCursor(const char *text, const uint32_t *token) : m_text(text), m_token(token) {}

    /// The first character of the next token.
    const char *here() const { return m_text + *m_token; }

    /// Whether every token has been passed. Ask only after the first, which has the same place as the end's mark.
    bool isAtEnd() const { return *m_token == 0; }

    /// Passes the next token if it is this one.
    bool take(char token)
    {
        if (*here() != token)
            return false;
        ++m_token;
        return true;
    }

    /// At an object. `visit` gets the first character of each key, with the cursor at its value, and must pass that.
    template <class Visit>
    bool forEachField(Visit visit)
    {
        ++m_token;
        if (take('}'))
            return true;
        do {
            const char *key = here() + 1;
            if (!take('"') || !take(':') || !visit(key))
                return false;
        } while (take(','));
        return take('}');
    }

    /// The same for an array.
    template <class Visit>
    bool forEachElement(Visit visit)
    {
        ++m_token;
        if (take(']'))
            return true;
        do {
            if (!visit())
                return false;
        } while (take(','));
        return take(']');
    }

    /// `depth` is the number of containers around the value.
    bool skipValue(size_t depth)
    {
        const char first = *here();
        if (first == '"') {
            ++m_token;
            return true;
        }
        if (isDigit(first))
            return skipNumber();
        m_token = afterOtherValue(*this, depth);
        return m_token != nullptr;
    }

    /// Passes a number or word, if it ends at `end`.
    bool takeScalarUpTo(const char *end)
    {
        if (end != m_text + m_token[1] && !isSpace(*end))
            return false;
        ++m_token;
        return true;
    }

    /// From `start` to the end of the last token that was passed.
    std::string_view textSince(const char *start) const
    {
        const char *end = here();
        while (static_cast<unsigned char>(end[-1]) <= ' ')
            --end;
        return {start, end};
    }

private:
    /// At a digit.
    bool skipNumber()
    {
        const char *start = here();
        const char *end = afterDigits(start);
        const bool hasLeadingZero = *start == '0' && end != start + 1;
        if (*end == '.' && isDigit(end[1]))
            end = afterDigits(end + 1);
        if (!hasLeadingZero && takeScalarUpTo(end))
            return true;
        m_token = afterRareScalar(*this);
        return m_token != nullptr;
    }

    // These give the token after the value, or null.
    static const uint32_t *afterOtherValue(JsonCursor at, size_t depth);
    static const uint32_t *afterRareScalar(JsonCursor at);

    const char *m_text;
    const uint32_t *m_token;
};

/// Finds where the tokens of a JSON array start, with simdjson's first stage. Its own ways to walk them take three
/// times as long as a JsonCursor, when everything has to be checked and little is kept.
class JsonTokens
{
public:
    /// Room that the text must have after its end.
    static constexpr size_t padding = 128;

    JsonTokens();
    ~JsonTokens();
    /// At the opening bracket. None unless the text is in brackets, is UTF-8, and has no broken string.
    std::optional<JsonCursor> scan(std::string_view array);

private:
    struct Scanner;
    std::unique_ptr<Scanner> m_scanner;
};

} // namespace layerscope
