#pragma once

#include "core/io/json/tokens.h"
#include "core/io/trace/traceevent.h"

#include <memory>
#include <string>
#include <vector>

namespace layerscope {

/// The strict, fast half of the trace stream. It checks all that it skips, so that a fault is found wherever it lies.
class TraceParser
{
public:
    /// Room that the text must have after its end.
    static constexpr size_t padding = JsonTokens::padding;

    explicit TraceParser(std::span<const std::string_view> wantedArguments);
    ~TraceParser();
    /// Reads a JSON array of events whose first byte stands at `offset` in the file. False if it is not valid.
    bool parse(std::string_view array, uint64_t offset);
    /// Those with a phase; valid until the next parse(), and while the text is.
    std::span<TraceEvent> events();

private:
    class Walker;
    std::unique_ptr<Walker> m_walker;
};

} // namespace layerscope
