#include "app/arguments.h"

#include "core/support/containers.h"
#include "core/support/limits.h"

#include <QFile>
#include <QUrl>
#include <fmt/core.h>

namespace layerscope {
namespace {

std::string asPath(const std::string &word)
{
    const QUrl url = word.starts_with("file://") ? QUrl::fromEncoded(QByteArray::fromStdString(word)) : QUrl();
    return url.isLocalFile() ? QFile::encodeName(url.toLocalFile()).toStdString() : word;
}

} // namespace

Arguments::Arguments(const Names &words, const std::vector<OptionSpec> &known)
{
    bool onlyPaths = false;
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string &word = words[i];
        if (onlyPaths || !word.starts_with('-')) {
            m_paths.push_back(asPath(word));
            continue;
        }
        onlyPaths = word == "--";
        if (onlyPaths)
            continue;
        const std::string name(word == "--output" ? "-o" : before(word, "="));
        const auto option = std::ranges::find(known, name, &OptionSpec::name);
        if (option == known.end())
            throw UsageError("unknown option " + name);
        const bool isJoined = contains(word, "=");
        if (option->value.empty() ? isJoined : !isJoined && i + 1 == words.size())
            throw UsageError(option->value.empty() ? name + " takes no value"
                                                   : fmt::format("{} needs a value: {}", name, option->value));
        m_values[name].emplace_back(option->value.empty() || isJoined ? after(word, "=") : words[++i]);
    }
}

Names Arguments::all(std::string_view option) const
{
    return lookUp(m_values, option).value_or(Names());
}

std::optional<std::string> Arguments::value(std::string_view option) const
{
    return has(option) ? std::optional(all(option).back()) : std::nullopt;
}

std::string Arguments::required(std::string_view option) const
{
    if (!has(option))
        throw UsageError(fmt::format("{} is missing", option));
    return all(option).back();
}

std::optional<size_t> Arguments::count(std::string_view option) const
{
    if (!has(option))
        return std::nullopt;
    const int64_t number = parseInteger(required(option)).value_or(-1);
    if (number < 0)
        throw UsageError(fmt::format("{} takes a whole number, not “{}”", option, required(option)));
    return static_cast<size_t>(number);
}

std::optional<size_t> Arguments::choice(std::string_view option, const Names &choices) const
{
    if (!has(option))
        return std::nullopt;
    const auto found = std::ranges::find(choices, required(option));
    if (found == choices.end())
        throw UsageError(fmt::format("{} takes one of {}, not “{}”", option, join(choices, ", "), required(option)));
    return static_cast<size_t>(found - choices.begin());
}

std::optional<StepRange> Arguments::steps() const
{
    const size_t skipped = count("--skip-steps").value_or(0);
    const auto text = value("--steps");
    if (!text)
        return skipped ? std::optional(StepRange{skipped}) : std::nullopt;
    const int64_t first = parseInteger(before(*text, "-")).value_or(-1);
    const int64_t last =
        text->ends_with('-') ? INT64_MAX : parseInteger(contains(*text, "-") ? after(*text, "-") : *text).value_or(-1);
    if (first < 0 || last < first)
        throw UsageError(fmt::format("--steps takes A-B, counted from 0, not “{}”", *text));
    if (skipped > static_cast<size_t>(last))
        throw UsageError("--skip-steps leaves none of --steps");
    return StepRange{std::max(static_cast<size_t>(first), skipped),
                     last == INT64_MAX ? SIZE_MAX : static_cast<size_t>(last)};
}

std::optional<std::pair<int, int>> Arguments::size() const
{
    const auto text = value("--size");
    if (!text)
        return std::nullopt;
    constexpr int least = 200;
    const int64_t width = parseInteger(before(*text, "x")).value_or(0);
    const int64_t height = parseInteger(after(*text, "x")).value_or(0);
    if (std::min(width, height) < least || std::max(width, height) > limits::pictureSide)
        throw UsageError(
            fmt::format("--size takes WIDTHxHEIGHT, each from {} to {}, not “{}”", least, limits::pictureSide, *text));
    return std::pair(static_cast<int>(width), static_cast<int>(height));
}

} // namespace layerscope
