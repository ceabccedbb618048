#include "core/io/json/tokens.h"

#include "core/support/limits.h"

#include <simdjson.h>

namespace layerscope {

static_assert(JsonTokens::padding >= simdjson::SIMDJSON_PADDING);

const uint32_t *JsonCursor::afterRareScalar(JsonCursor at)
{
    const char *start = at.here();
    if (!isDigit(*start) && !isLetter(*start) && *start != '-')
        return nullptr;
    ++at.m_token;
    const std::string_view word = at.textSince(start);
    const bool isValid = isJsonNumber(word) || word == "true" || word == "false" || word == "null";
    return isValid ? at.m_token : nullptr;
}

[[gnu::flatten]] const uint32_t *JsonCursor::afterOtherValue(JsonCursor at, size_t depth)
{
    const char first = *at.here();
    if (first != '[' && first != '{')
        return afterRareScalar(at);
    if (depth >= limits::jsonDepth)
        return nullptr;
    const auto skipInner = [&](const char * = nullptr) { return at.skipValue(depth + 1); };
    const bool isValid = first == '[' ? at.forEachElement(skipInner) : at.forEachField(skipInner);
    // In a text that was cut inside a list, that list takes the closing bracket of the whole.
    return isValid && !at.isAtEnd() ? at.m_token : nullptr;
}

struct JsonTokens::Scanner {
    simdjson::dom::parser parser;
};

JsonTokens::JsonTokens() : m_scanner(std::make_unique<Scanner>()) {}

JsonTokens::~JsonTokens() = default;

std::optional<JsonCursor> JsonTokens::scan(std::string_view array)
{
    if (!array.starts_with('[') || !array.ends_with(']'))
        return std::nullopt;
    simdjson::dom::parser &parser = m_scanner->parser;
    if (parser.capacity() < array.size() && parser.allocate(array.size() + array.size() / 4))
        throw std::bad_alloc();
    auto &stages = *parser.implementation;
    if (stages.stage1(reinterpret_cast<const uint8_t *>(array.data()), array.size(), simdjson::stage1_mode::regular))
        return std::nullopt;
    // The opening bracket follows the closing one. Nothing may go on like that, so no walk can pass the end.
    stages.structural_indexes[stages.n_structural_indexes] = 0;
    return JsonCursor(array.data(), stages.structural_indexes.get());
}

} // namespace layerscope
