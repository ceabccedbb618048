#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace layerscope {

/// A regular expression. RE2 runs in linear time, whereas std::regex overflows the stack on long names.
class Pattern
{
public:
    /// Group 0 is the whole match.
    using Groups = std::vector<std::string_view>;

    explicit Pattern(std::string_view expression);

    /// An expression that matches just this text.
    static std::string quoted(std::string_view text);

    std::optional<std::string> error() const;
    bool foundIn(std::string_view text) const;
    std::optional<Groups> search(std::string_view text) const;
    std::optional<Groups> matchWhole(std::string_view text) const;
    std::string removeAll(std::string_view text) const;

private:
    std::optional<Groups> match(std::string_view text, bool whole) const;

    std::shared_ptr<const re2::RE2> m_expression;
};

} // namespace layerscope
