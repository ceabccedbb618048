#include "core/io/trace/traceevent.h"

#include "core/support/limits.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope {

namespace {

/// The decimals of a microsecond that make whole nanoseconds.
constexpr int nanoDecimals = 3;
constexpr int64_t greatestExponent = 400;

/// Any spelling of a number: the digits are placed by the point and the exponent.
std::optional<Nanos> parseAnyMicros(std::string_view text)
{
    text = trimmed(text);
    const bool negative = stripPrefix(text, "-");
    const size_t exponentAt = text.find_first_of("eE");
    std::optional<int64_t> exponent = 0;
    if (exponentAt != std::string_view::npos) {
        std::string_view power = text.substr(exponentAt + 1);
        stripPrefix(power, "+");
        exponent = parseInteger(power);
    }
    const std::string_view mantissa = text.substr(0, exponentAt);
    const std::string digits = std::string(before(mantissa, ".")).append(after(mantissa, "."));
    if (!exponent || *exponent > greatestExponent || *exponent < -greatestExponent)
        return std::nullopt;
    if (digits.empty() || !std::ranges::all_of(digits, isDigit))
        return std::nullopt;
    const int64_t wholeDigits = std::ssize(before(mantissa, ".")) + *exponent + nanoDecimals;
    const auto digitAt = [&](int64_t at) {
        if (at < 0 || at >= std::ssize(digits))
            return 0;
        return digits[at] - '0';
    };
    Nanos value = 0;
    for (int64_t at = 0; at < wholeDigits; ++at) {
        if (value >= limits::timeNanos / 10)
            return std::nullopt;
        value = value * 10 + digitAt(at);
    }
    if (digitAt(wholeDigits) >= 5)
        ++value;
    return negative ? -value : value;
}

} // namespace

std::optional<Nanos> parseMicros(std::string_view text)
{
    // Nearly every time is up to 16 digits and up to 3 decimals.
    constexpr size_t mostDigits = 16;
    uint64_t value = 0;
    size_t at = 0;
    for (; at < text.size() && isDigit(text[at]); ++at)
        value = value * 10 + static_cast<uint64_t>(text[at] - '0');
    if (at == 0 || at > mostDigits)
        return parseAnyMicros(text);
    if (at < text.size() && (text[at] != '.' || text.size() - at > 1 + nanoDecimals))
        return parseAnyMicros(text);
    for (size_t decimal = at + 1; decimal < at + 1 + nanoDecimals; ++decimal) {
        const char digit = decimal < text.size() ? text[decimal] : '0';
        if (!isDigit(digit))
            return parseAnyMicros(text);
        value = value * 10 + static_cast<uint64_t>(digit - '0');
    }
    if (value >= limits::timeNanos)
        return std::nullopt;
    return static_cast<Nanos>(value);
}

} // namespace layerscope
