#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text helpers that ignore the locale: a German or Turkish desktop must read the same numbers and names.
namespace layerscope {

using Names = std::vector<std::string>;
/// Texts written out at the place of a call.
using TextList = std::initializer_list<std::string_view>;

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}
constexpr bool isSpace(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}
constexpr bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr char toLower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

inline bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}
bool containsIgnoringCase(std::string_view text, std::string_view part);
bool containsAny(std::string_view text, TextList parts);
bool startsWithAny(std::string_view text, TextList prefixes);
bool endsWithAny(std::string_view text, TextList suffixes);
bool isAnyOf(std::string_view text, TextList choices);

/// Removes the prefix if it is there, and says whether it was.
bool stripPrefix(std::string_view &text, std::string_view prefix);
bool stripSuffix(std::string_view &text, std::string_view suffix);
std::string_view trimmed(std::string_view text);
/// The text before the first `marker`, or all of it.
std::string_view before(std::string_view text, std::string_view marker);
/// The text after the first `marker`, or nothing.
std::string_view after(std::string_view text, std::string_view marker);
/// The text after the last `marker`, or all of it.
std::string_view afterLast(std::string_view text, std::string_view marker);

std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
/// "host time", "MACs": a label as it is written inside a sentence.
std::string inSentence(std::string_view label);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::vector<std::string_view> splitWords(std::string_view text);
std::string join(const std::vector<std::string> &parts, std::string_view separator);
/// Leaves out the parts that are empty.
std::string joinNonEmpty(std::vector<std::string> parts, std::string_view separator);
/// "a, b, c and 4 more".
std::string joinSome(const std::vector<std::string> &parts, size_t shown);
/// "0–3, 7, 8" for ascending numbers.
std::string rangesText(const std::vector<int64_t> &numbers);
/// "1 layer", "1,200 layers".
std::string counted(size_t count, std::string_view noun);
std::string withThousands(int64_t number);

/// The whole text must be the number.
std::optional<int64_t> parseInteger(std::string_view text);
std::optional<uint64_t> parseUnsigned(std::string_view text);
/// Also takes `7.0` and `7e3`, as tools that hold every JSON number as a double write an integer back.
std::optional<int64_t> parseWholeNumber(std::string_view text);
/// The whole text must be a finite number.
std::optional<double> parseNumber(std::string_view text);
/// Absent unless the number is whole and fits.
std::optional<int64_t> asInteger(std::optional<double> number);

/// Orders "conv2" before "conv10", without regard to case.
bool naturalLess(std::string_view a, std::string_view b);

} // namespace layerscope
