#include "app/cli/arguments.h"

#include "core/analysis/blocks/usergroups.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <span>

namespace layerscope {
namespace {

std::string asPath(const std::string &word)
{
    if (!word.starts_with("file://"))
        return word;
    std::string path(word.size() + 1, '\0');
    uriUriStringToUnixFilenameA(word.c_str(), path.data());
    path.resize(path.find('\0'));
    return path;
}

/// Scripts may write `-o=FILE` and `--run=`. CLI11 would keep the sign in the first, and take the next word for the
/// second.
Names withSpellingsForCli11(const Names &words)
{
    Names result;
    const auto optionsEnd = std::ranges::find(words, "--");
    for (const std::string &word : std::span(words.begin(), optionsEnd)) {
        const bool hasEmptyValue = word.starts_with("--") && word.find('=') == word.size() - 1;
        if (word.starts_with("-o=") || hasEmptyValue)
            appendAll(result, Names{std::string(before(word, "=")), std::string(after(word, "="))});
        else
            result.push_back(word);
    }
    result.insert(result.end(), optionsEnd, words.end());
    return result;
}

void declare(CLI::App &parser, const OptionSpec &option)
{
    const std::string names(option.name == "-o" ? "-o,--output" : option.name);
    if (option.value.empty())
        parser.add_flag(names);
    else
        parser.add_option(names)->allow_extra_args(false)->take_all();
}

/// What CLI11 has left over.
Names pathsAmong(const Names &rest)
{
    Names paths;
    bool onlyPaths = false;
    for (const std::string &word : rest) {
        if (onlyPaths || !word.starts_with('-') || word == "-")
            paths.push_back(asPath(word));
        else if (word == "--")
            onlyPaths = true;
        else
            throw UsageError(fmt::format("unknown option {}", before(word, "=")));
    }
    return paths;
}

} // namespace

Arguments::Arguments(Names words, const std::vector<OptionSpec> &known, FirstOperand first)
{
    // A text that opens with an SQL comment would be taken for an option.
    const auto commented = std::ranges::find_if(
        words, [](const std::string &word) { return word.starts_with("--") && contains(word, "\n"); });
    if (first == FirstOperand::Text && commented != words.end()) {
        m_text = *commented;
        words.erase(commented);
    }

    CLI::App parser;
    parser.set_help_flag(); // The commands print their own.
    parser.allow_extras();
    for (const OptionSpec &option : known)
        declare(parser, option);

    Names reversed = withSpellingsForCli11(words);
    std::ranges::reverse(reversed);
    try {
        parser.parse(std::move(reversed));
    } catch (const CLI::ParseError &error) {
        // CLI11's words for the usual case are "1 required missing".
        const auto last = std::ranges::find(known, words.back(), &OptionSpec::name);
        if (last == known.end())
            throw UsageError(error.what());
        throw UsageError(fmt::format("{} needs a value: {}", last->name, last->value));
    }

    m_paths = pathsAmong(parser.remaining());
    if (first == FirstOperand::Text && m_text.empty() && !m_paths.empty()) {
        m_text = m_paths.front();
        m_paths.erase(m_paths.begin());
    }
    for (const OptionSpec &option : known) {
        const std::string name(option.name);
        const Names &values = parser.get_option(name)->results();
        if (values.empty())
            continue;
        if (option.value.empty() && values.back() != "true")
            throw UsageError(name + " takes no value");
        m_values[name] = values;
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
        return skipped ? std::optional(StepRange{.first = skipped}) : std::nullopt;

    // "3" is one step, and "3-" is all from that one on.
    const int64_t first = parseInteger(before(*text, "-")).value_or(-1);
    const bool isOpenEnded = text->ends_with('-');
    int64_t last = first;
    if (isOpenEnded)
        last = INT64_MAX;
    else if (contains(*text, "-"))
        last = parseInteger(after(*text, "-")).value_or(-1);
    if (first < 0 || last < first)
        throw UsageError(fmt::format("--steps takes A-B, counted from 0, not “{}”", *text));
    if (skipped > static_cast<size_t>(last))
        throw UsageError("--skip-steps leaves none of --steps");
    return StepRange{.first = std::max(static_cast<size_t>(first), skipped),
                     .last = isOpenEnded ? SIZE_MAX : static_cast<size_t>(last)};
}

std::optional<Span> Arguments::range() const
{
    const auto text = value("--range");
    if (!text)
        return std::nullopt;
    const Number start = parseNumber(before(*text, "-"));
    const Number end = text->ends_with('-') ? toMicros(limits::timeNanos) : parseNumber(after(*text, "-"));
    if (!start || end <= start)
        throw UsageError(fmt::format("--range takes A-B in microseconds, with A below B, not “{}”", *text));
    const auto toNanos = [](double micros) {
        return std::llround(std::min(micros, toMicros(limits::timeNanos)) * 1000);
    };
    return Span{.start = toNanos(*start), .end = toNanos(*end)};
}

std::vector<UserGroup> Arguments::groups() const
{
    std::vector<UserGroup> groups;
    for (const std::string &text : all("--block"))
        groups.push_back(parseUserGroup(text));
    return groups;
}

DeviceSettings Arguments::device(DeviceSettings known) const
{
    const auto take = [this](std::string_view option, Number &setting) {
        if (!has(option))
            return;
        setting = parseNumber(required(option));
        if (!DeviceSettings::isSensible(setting))
            throw UsageError(fmt::format("{} takes a number above 0, not “{}”", option, required(option)));
    };
    take("--peak-compute", known.peakCompute);
    take("--peak-bandwidth", known.peakBandwidth);
    take("--clock", known.clockMegahertz);
    known.gpu = value("--gpu").value_or(known.gpu);
    return known;
}

std::optional<PixelSize> Arguments::size() const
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
    return PixelSize{.width = static_cast<int>(width), .height = static_cast<int>(height)};
}

} // namespace layerscope
