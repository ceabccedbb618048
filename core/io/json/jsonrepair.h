#pragma once

#include "core/support/diagnostics.h"

#include <array>
#include <span>
#include <string_view>

// Real exporters print JSON by hand. This rewrites what they print as valid JSON, for a strict parser to read.
namespace layerscope {

enum class JsonFault : uint8_t {
    SpareComma,
    BareWord,
    ControlCharacter,
    BadUtf8,
    BadEscape,
    UnescapedText,
    DroppedEvent,
    CutShort,
    TrailingText,
};

/// Counts each kind of fault, to give one warning a kind.
class JsonFaults
{
public:
    void add(JsonFault fault, uint64_t offset);
    /// Adds faults whose offsets count from `base`.
    void merge(const JsonFaults &other, uint64_t base);
    bool has(JsonFault fault) const { return m_kinds[static_cast<size_t>(fault)].count > 0; }
    bool any() const;
    void report(const std::string &file, Diagnostics &diagnostics) const;

private:
    struct Tally {
        size_t count = 0;
        uint64_t first = 0;
    };
    std::array<Tally, static_cast<size_t>(JsonFault::TrailingText) + 1> m_kinds;
};

/// A string that its writer does not escape, so that a quote does not end it.
struct LooseString {
    std::string_view key;
    /// It ends at the quote before this key; if empty, at the last quote of its line.
    std::string_view nextKey;
    /// Backslashes are plain characters.
    bool literal = false;
};

struct JsonRepair {
    enum class Outcome : uint8_t { Complete, Truncated, Invalid, TooDeep };
    Outcome outcome;
    /// Past the value, or at the error.
    size_t end;
};

/// Appends the value that `text` starts with to `out`. If it is not complete, `out` gets the part that is, closed.
JsonRepair repairJsonValue(std::string_view text, std::string &out, JsonFaults &faults,
                           std::span<const LooseString> loose = {});

/// Whether the token is a number by JSON's grammar.
bool isJsonNumber(std::string_view token);
/// The length of the valid escape that `text` starts with, or 0.
size_t jsonEscapeLength(std::string_view text);
/// Appends what the inside of a valid JSON string stands for.
void appendUnescaped(std::string &out, std::string_view escaped);

} // namespace layerscope
