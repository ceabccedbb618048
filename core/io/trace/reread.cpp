#include "core/io/trace/reread.h"

#include "core/io/json/json.h"
#include "core/io/trace/traceparser.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

namespace layerscope {

namespace {

ByteSourcePtr openAgain(const InputFile &file, const Task &task)
{
    if (file.changedOnDisk())
        throw FileError(file.path(), "it has changed since it was read.");
    return file.open(task);
}

/// The event that the text starts with, as valid JSON.
std::string repairedEvent(std::string_view text, const TraceDialect &dialect)
{
    JsonFaults faults;
    std::string repaired;
    if (repairJsonValue(text, repaired, faults).outcome != JsonRepair::Outcome::Complete) {
        repaired.clear();
        repairJsonValue(text, repaired, faults, dialect.loose);
    }
    return repaired;
}

/// The text up to the brace that closes its first; empty if there is none. Braces in strings can mislead it, and the
/// parser then refuses the result.
std::string_view upToClosingBrace(std::string_view text)
{
    size_t depth = 0;
    size_t open = text.find('{');
    for (size_t close = text.find('}'); close != std::string_view::npos; close = text.find('}', close + 1)) {
        for (; open < close; open = text.find('{', open + 1))
            ++depth;
        if (depth <= 1)
            return text.substr(0, close + 1);
        --depth;
    }
    return {};
}

/// Parses events one by one.
class EventParser
{
public:
    explicit EventParser(const TraceDialect &dialect) : m_parser(dialect.arguments) {}

    /// Null unless the text is one valid event. It lasts until the next call.
    const TraceEvent *parse(std::string_view event)
    {
        m_array.assign("[").append(event).append("]").append(TraceParser::padding, ' ');
        const bool isValid = m_parser.parse({m_array.data(), event.size() + 2}, 0);
        return isValid && m_parser.events().size() == 1 ? &m_parser.events().front() : nullptr;
    }

private:
    TraceParser m_parser;
    std::string m_array;
};

} // namespace

Fields traceArgumentsAt(const InputFile &file, uint64_t offset, const TraceDialect &dialect, const Task &task)
{
    const ByteSourcePtr source = openAgain(file, task);
    skipInSteps(*source, offset, task);
    std::string text;
    source->append(text, limits::mebibyte);
    const Json event = Json::parse(repairedEvent(text, dialect)).value_or(Json());
    Fields fields = event["args"].fields();
    if (!event["args"].isObject() && !event["args"].isNull())
        fields.push_back({"args", event["args"].text()});
    if (event["cat"].isString())
        fields.push_back({"Category", event["cat"].string()});
    return fields;
}

void rereadEvents(const InputFile &file, const std::vector<uint64_t> &offsets, const TraceDialect &dialect,
                  const Task &task, const std::function<void(size_t place, const TraceEvent &)> &visit)
{
    constexpr size_t usualEventBytes = 2048;
    if (offsets.empty())
        return;
    BufferedSource source(openAgain(file, task));
    EventParser parser(dialect);
    for (size_t place = 0; place < offsets.size(); ++place) {
        LAYERSCOPE_ASSERT(offsets[place] >= source.position());
        skipInSteps(source, offsets[place] - source.position(), task);
        const TraceEvent *event = parser.parse(upToClosingBrace(source.peek(usualEventBytes)));
        if (!event)
            event = parser.parse(repairedEvent(source.peek(limits::mebibyte), dialect));
        if (event)
            visit(place, *event);
    }
}

} // namespace layerscope
