#pragma once

#include "core/analysis/scope.h"
#include "core/support/text.h"

#include <iosfwd>
#include <map>

namespace layerscope {

struct OptionSpec {
    std::string_view name;
    /// Empty for a flag.
    std::string_view value;
    std::string help;
};

struct PixelSize {
    int width;
    int height;
};

/// A command's paths and options. Every accessor throws UsageError for a value that makes no sense.
class Arguments
{
public:
    /// A command may take one operand ahead of its paths.
    enum class FirstOperand : uint8_t { Path, Text };

    Arguments(Names words, const std::vector<OptionSpec> &known, FirstOperand first = FirstOperand::Path);

    /// Empty if it is missing.
    const std::string &text() const { return m_text; }
    /// `file://` URLs have become paths.
    const Names &paths() const { return m_paths; }
    bool has(std::string_view option) const { return m_values.contains(option); }
    Names all(std::string_view option) const;
    /// The last, if it was given several times.
    std::optional<std::string> value(std::string_view option) const;
    std::string required(std::string_view option) const;
    std::optional<size_t> count(std::string_view option) const;
    /// The place of the value among the choices.
    std::optional<size_t> choice(std::string_view option, const Names &choices) const;
    /// The thing that the value names.
    template <class T>
    std::optional<T> chosen(std::string_view option, const std::vector<std::pair<std::string, T>> &choices) const
    {
        Names names;
        for (const auto &entry : choices)
            names.push_back(entry.first);
        if (const auto place = choice(option, names))
            return choices[*place].second;
        return std::nullopt;
    }
    std::optional<StepRange> steps() const;
    std::optional<Span> range() const;
    std::optional<PixelSize> size() const;
    std::vector<UserGroup> groups() const;
    /// `known`, with whatever the options say in its place.
    DeviceSettings device(DeviceSettings known = {}) const;

private:
    std::string m_text;
    Names m_paths;
    std::map<std::string, Names, std::less<>> m_values;
};

enum class ExitStatus : uint8_t { Done, GateTripped, WrongUsage, BadFile };

struct Streams {
    std::ostream &out;
    std::ostream &err;
};

struct Command {
    /// Empty for the window.
    std::string_view name;
    std::string_view operands;
    std::string_view summary;
    std::vector<OptionSpec> options;
    std::function<ExitStatus(const Arguments &, Streams)> run;
    Arguments::FirstOperand firstOperand = Arguments::FirstOperand::Path;
};

} // namespace layerscope
