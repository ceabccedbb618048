#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace layerscope {
namespace {

template <class T>
std::optional<T> parseWhole(std::string_view text)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

/// Removes the digits that `text` starts with, and gives them without leading zeros.
std::string_view takeDigits(std::string_view &text)
{
    const auto length = static_cast<size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    std::string_view digits = text.substr(0, length);
    text.remove_prefix(length);
    while (digits.size() > 1 && digits.front() == '0')
        digits.remove_prefix(1);
    return digits;
}

} // namespace

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    return part.empty() || !std::ranges::search(text, part, {}, toLower, toLower).empty();
}

bool containsAny(std::string_view text, TextList parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool startsWithAny(std::string_view text, TextList prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool endsWithAny(std::string_view text, TextList suffixes)
{
    return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return text.ends_with(suffix); });
}

bool isAnyOf(std::string_view text, TextList choices)
{
    return std::ranges::find(choices, text) != choices.end();
}

bool stripPrefix(std::string_view &text, std::string_view prefix)
{
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool stripSuffix(std::string_view &text, std::string_view suffix)
{
    if (!text.ends_with(suffix))
        return false;
    text.remove_suffix(suffix.size());
    return true;
}

std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view before(std::string_view text, std::string_view marker)
{
    return text.substr(0, text.find(marker));
}

std::string_view after(std::string_view text, std::string_view marker)
{
    const size_t at = text.find(marker);
    if (at == std::string_view::npos)
        return {};
    return text.substr(at + marker.size());
}

std::string_view afterLast(std::string_view text, std::string_view marker)
{
    const size_t at = text.rfind(marker);
    if (at == std::string_view::npos)
        return text;
    return text.substr(at + marker.size());
}

std::string lowerCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), toLower);
    return result;
}

std::string upperCase(std::string_view text)
{
    std::string result(text);
    for (char &c : result) {
        if (c >= 'a' && c <= 'z')
            c = static_cast<char>(c - ('a' - 'A'));
    }
    return result;
}

std::string inSentence(std::string_view label)
{
    const bool isAcronym = label.size() > 1 && toLower(label[1]) != label[1];
    std::string text(label);
    if (!isAcronym && !text.empty())
        text.front() = toLower(text.front());
    return text;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator)
{
    std::vector<std::string_view> parts;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + separator.size());
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> splitWords(std::string_view text)
{
    std::vector<std::string_view> words;
    text = trimmed(text);
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
        words.push_back(word);
        text = trimmed(text.substr(word.size()));
    }
    return words;
}

std::string join(const std::vector<std::string> &parts, std::string_view separator)
{
    std::string result;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0)
            result += separator;
        result += parts[i];
    }
    return result;
}

std::string joinNonEmpty(std::vector<std::string> parts, std::string_view separator)
{
    std::erase(parts, "");
    return join(parts, separator);
}

std::string joinSome(const std::vector<std::string> &parts, size_t shown)
{
    if (parts.size() <= shown)
        return join(parts, ", ");
    return join({parts.begin(), parts.begin() + static_cast<ptrdiff_t>(shown)}, ", ") + " and " +
           withThousands(static_cast<int64_t>(parts.size() - shown)) + " more";
}

std::string counted(size_t count, std::string_view noun)
{
    std::string text = withThousands(static_cast<int64_t>(count)).append(" ").append(noun);
    if (count != 1)
        text += 's';
    return text;
}

std::string withThousands(int64_t number)
{
    const std::string digits = std::to_string(number);
    std::string result;
    for (size_t i = 0; i < digits.size(); ++i) {
        if (i > 0 && isDigit(digits[i - 1]) && (digits.size() - i) % 3 == 0)
            result += ',';
        result += digits[i];
    }
    return result;
}

std::optional<int64_t> parseInteger(std::string_view text)
{
    return parseWhole<int64_t>(text);
}

std::optional<uint64_t> parseUnsigned(std::string_view text)
{
    return parseWhole<uint64_t>(text);
}

std::optional<int64_t> parseWholeNumber(std::string_view text)
{
    if (text.empty())
        return std::nullopt;
    if (const auto exact = parseInteger(text))
        return exact;
    return asInteger(parseNumber(text));
}

std::optional<int64_t> asInteger(std::optional<double> number)
{
    constexpr double integerLimit = 9e18; // A little less than 2^63.
    if (!number || std::abs(*number) >= integerLimit || *number != std::floor(*number))
        return std::nullopt;
    return static_cast<int64_t>(*number);
}

std::optional<double> parseNumber(std::string_view text)
{
    const auto value = parseWhole<double>(text);
    if (!value || !std::isfinite(*value))
        return std::nullopt;
    return value;
}

bool naturalLess(std::string_view a, std::string_view b)
{
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view digitsOfA = takeDigits(a);
            const std::string_view digitsOfB = takeDigits(b);
            if (digitsOfA.size() != digitsOfB.size())
                return digitsOfA.size() < digitsOfB.size();
            if (digitsOfA != digitsOfB)
                return digitsOfA < digitsOfB;
        } else if (toLower(a[0]) != toLower(b[0])) {
            return static_cast<unsigned char>(toLower(a[0])) < static_cast<unsigned char>(toLower(b[0]));
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && !b.empty();
}

std::string rangesText(const std::vector<int64_t> &numbers)
{
    Names parts;
    for (size_t first = 0; first < numbers.size();) {
        size_t last = first;
        while (last + 1 < numbers.size() && numbers[last + 1] - 1 == numbers[last])
            ++last;
        if (last < first + 2)
            last = first;
        parts.push_back(std::to_string(numbers[first]));
        if (last > first)
            parts.back() += "–" + std::to_string(numbers[last]);
        first = last + 1;
    }
    return join(parts, ", ");
}

} // namespace layerscope
