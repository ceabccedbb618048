#pragma once

#include "core/io/trace/traceparser.h"
#include "core/io/trace/tracestream.h"

namespace layerscope {

/// The careful half of the trace stream: it follows the document's outline, and repairs events one at a time.
class TraceMender
{
public:
    TraceMender(std::string file, const TraceDialect &dialect, TraceSink &sink);

    /// Whether an event may start at the next byte, so that a strictly parsed window can go straight to the sink.
    bool isBetweenEvents() const { return m_state == State::List && m_text.empty() && m_commas == 1 && m_hasElement; }
    /// Takes the next stretch of the file, and reads as much as is certain.
    void feed(std::string_view text, uint64_t offset, bool isLast, double progress);
    const JsonFaults &faults() const { return m_faults; }

private:
    enum class State : uint8_t {
        Start,
        /// Among the keys of the top-level object.
        Members,
        /// In the list of events.
        List,
        /// Looking for the next event after one that could not be repaired.
        Lost,
        Done,
        /// In text after the data, which has been reported once.
        Ignoring,
    };

    // Each consumes the start of m_rest, or says that it needs more text.
    bool step();
    bool stepInMembers();
    bool stepInList();
    bool member();
    bool element();
    bool skipDamagedMember();
    bool findNextEvent();

    void openDocument();
    void ignoreRest();
    void checkEnding();
    /// None if more text is needed.
    std::optional<JsonRepair> repairElement(JsonFaults &faults);
    void deliver(bool wasRepaired);
    void fault(JsonFault kind) { m_faults.add(kind, position()); }
    uint64_t position() const { return m_offset + m_text.size() - m_rest.size(); }
    JsonRepair repair(std::string_view text, JsonFaults &faults, std::span<const LooseString> loose);

    std::string m_file;
    const TraceDialect &m_dialect;
    TraceSink &m_sink;
    TraceParser m_parser;
    JsonFaults m_faults;
    State m_state = State::Start;
    std::string m_text;
    std::string_view m_rest;
    std::string m_repaired;
    uint64_t m_offset = 0;
    /// Waiting for twice the text before trying again keeps huge values linear.
    size_t m_retryAt = 0;
    size_t m_commas = 0;
    double m_progress = 0;
    bool m_hasElement = false;
    bool m_isArrayForm = false;
    bool m_isLast = false;
};

/// If the `{` at `brace` follows `},` and opens with a key that events have, the place of that comma.
std::optional<size_t> commaBeforeEvent(std::string_view text, size_t brace);

} // namespace layerscope
