#pragma once

#include "core/model/time.h"
#include "core/support/text.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace layerscope {

/// One element of a trace's event list. Its views last only while the sink handles it.
struct TraceEvent {
    struct Argument {
        /// Its place in TraceDialect::arguments.
        uint8_t key;
        std::string_view value;
    };

    char phase = 0;
    /// `ts` or `dur` is there, but is no usable time.
    bool badTime = false;
    /// What `id2` says. A plain `id` is neither.
    bool hasGlobalId = false;
    bool hasLocalId = false;
    bool bindsToEnclosing = false;
    bool flowIn = false;
    bool flowOut = false;
    std::optional<Nanos> time;
    Nanos duration = 0;
    /// In the decoded file.
    uint64_t offset = 0;
    std::string_view name;
    /// The name with its backslashes as written; empty if it has none.
    std::string_view literalName;
    std::string_view category;
    std::string_view pid = "0";
    std::string_view tid = "0";
    std::string_view id;
    std::string_view scope;
    /// All of `args`, as valid JSON.
    std::string_view argumentText;
    std::span<const Argument> arguments;

    /// A string's contents, or any other value's JSON; empty if it is absent or null.
    template <class Key>
    std::string_view text(Key key) const
    {
        for (const Argument &argument : arguments) {
            if (argument.key == static_cast<uint8_t>(key))
                return argument.value;
        }
        return {};
    }

    template <class Key>
    std::optional<int64_t> integer(Key key) const
    {
        // Nearly every one is a few digits, and this is asked for most events.
        constexpr size_t safeDigits = 18;
        const std::string_view digits = text(key);
        if (digits.empty())
            return std::nullopt;
        int64_t value = 0;
        for (const char digit : digits) {
            if (!isDigit(digit) || digits.size() > safeDigits)
                return parseWholeNumber(digits);
            value = value * 10 + (digit - '0');
        }
        return value;
    }
};

/// Decimal microseconds as nanoseconds, rounded half away from zero. A double would lose them at epoch size.
std::optional<Nanos> parseMicros(std::string_view text);

} // namespace layerscope
