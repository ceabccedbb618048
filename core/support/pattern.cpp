#include "core/support/pattern.h"

#include <re2/re2.h>

namespace layerscope {

Pattern::Pattern(std::string_view expression)
    : m_expression(std::make_shared<re2::RE2>(std::string(expression), re2::RE2::Quiet))
{}

std::string Pattern::quoted(std::string_view text)
{
    return re2::RE2::QuoteMeta({text.data(), text.size()});
}

std::optional<std::string> Pattern::error() const
{
    if (m_expression->ok())
        return std::nullopt;
    return m_expression->error();
}

bool Pattern::foundIn(std::string_view text) const
{
    return re2::RE2::PartialMatch({text.data(), text.size()}, *m_expression);
}

std::optional<Pattern::Groups> Pattern::search(std::string_view text) const
{
    return match(text, false);
}

std::optional<Pattern::Groups> Pattern::matchWhole(std::string_view text) const
{
    return match(text, true);
}

std::string Pattern::removeAll(std::string_view text) const
{
    std::string result(text);
    re2::RE2::GlobalReplace(&result, *m_expression, "");
    return result;
}

std::optional<Pattern::Groups> Pattern::match(std::string_view text, bool whole) const
{
    const int count = m_expression->NumberOfCapturingGroups() + 1;
    std::vector<re2::StringPiece> pieces(static_cast<size_t>(count));
    const re2::RE2::Anchor anchor = whole ? re2::RE2::ANCHOR_BOTH : re2::RE2::UNANCHORED;
    if (!m_expression->Match({text.data(), text.size()}, 0, text.size(), anchor, pieces.data(), count))
        return std::nullopt;
    Groups groups;
    groups.reserve(pieces.size());
    for (const re2::StringPiece &piece : pieces)
        groups.emplace_back(piece.data(), piece.size());
    return groups;
}

} // namespace layerscope
