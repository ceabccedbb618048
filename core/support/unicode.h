#pragma once

#include <string>
#include <string_view>

// UTF-8, through utf8proc. Every byte that belongs to no valid sequence counts as one U+FFFD.

namespace layerscope {

inline constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

/// The length of the valid sequence at the start of `text`, or 0.
size_t utf8SequenceLength(std::string_view text);
void appendUtf8(std::string &text, char32_t character);
std::string validUtf8(std::string_view text);

/// Valid UTF-8 in which control characters have become visible symbols; safe for terminals and XML.
std::string printable(std::string_view text);
/// For the text of a JSON string: the same value, but with nothing in it that could steer a terminal.
std::string withJsonEscapesForControls(std::string_view text);

/// Terminal cells that the text takes; East Asian characters take two.
size_t displayWidth(std::string_view text);

/// At most `maxCharacters`, of which the ellipsis is one.
std::string elideMiddle(std::string_view text, size_t maxCharacters);

} // namespace layerscope
