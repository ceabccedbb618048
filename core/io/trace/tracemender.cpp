#include "core/io/trace/tracemender.h"

#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <utility>

namespace layerscope {

namespace {

using Outcome = JsonRepair::Outcome;
constexpr size_t npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";
/// A verdict on a broken event may rest on this much of what follows it.
constexpr size_t lookAhead = size_t(80) << 10;

std::string_view firstKeyAfter(std::string_view text, size_t brace)
{
    std::string_view rest = text.substr(std::min(text.find_first_not_of(blanks, brace + 1), text.size()), 16);
    return stripPrefix(rest, "\"") && contains(rest, "\"") ? before(rest, "\"") : std::string_view();
}

} // namespace

std::optional<size_t> commaBeforeEvent(std::string_view text, size_t brace)
{
    const size_t comma = brace ? text.find_last_not_of(blanks, brace - 1) : npos;
    const size_t closer =
        comma != npos && comma > 0 && text[comma] == ',' ? text.find_last_not_of(blanks, comma - 1) : npos;
    if (closer == npos || text[closer] != '}' ||
        !isAnyOf(firstKeyAfter(text, brace),
                 {"ph", "name", "cat", "pid", "tid", "ts", "dur", "args", "id", "bp", "cname"}))
        return std::nullopt;
    return comma;
}

TraceMender::TraceMender(std::string file, const TraceDialect &dialect, TraceSink &sink)
    : m_file(std::move(file)), m_dialect(dialect), m_sink(sink), m_parser(dialect.arguments)
{}

void TraceMender::feed(std::string_view text, uint64_t offset, bool isLast, double progress)
{
    m_offset = offset - m_text.size();
    m_text += text;
    m_isLast = isLast;
    m_progress = progress;
    if (m_text.size() < m_retryAt && !isLast)
        return;
    m_rest = m_text;
    while (!m_rest.empty() && step()) {
    }
    if (isLast && m_state != State::Done && m_state != State::Ignoring) {
        const bool mayStayOpen = m_isArrayForm && !m_dialect.closesItsList;
        if (!mayStayOpen || (!m_rest.empty() && m_state != State::Lost))
            m_faults.add(JsonFault::CutShort, m_offset + m_text.size());
    }
    if (m_rest.size() > (m_state == State::Members ? limits::documentBytes / 2 : limits::recordBytes))
        throw FileError(
            m_file,
            fmt::format("the JSON value at byte {} is longer than the limit of 64 MB an event, or 1 GB for any other.",
                        position()));
    m_text.erase(0, m_text.size() - m_rest.size());
    m_retryAt = 2 * m_text.size();
}

bool TraceMender::step()
{
    if (m_state == State::Lost)
        return findNextEvent();
    const char next = m_rest.front();
    if (isSpace(next) || (next == ',' && (m_state == State::List || m_state == State::Members))) {
        m_commas += next == ',';
    } else if (m_state == State::Start) {
        if (next != '{' && next != '[')
            throw FileError(m_file, "it is no JSON trace.");
        m_isArrayForm = next == '[';
        m_state = m_isArrayForm ? State::List : State::Members;
    } else if (m_state == State::Members && next == '}') {
        m_state = State::Done;
    } else if (m_state == State::Members) {
        return member();
    } else if (m_state == State::List && next == ']') {
        if (m_commas > 0)
            fault(JsonFault::SpareComma);
        m_state = m_isArrayForm ? State::Done : State::Members;
    } else if (m_state == State::List) {
        return element();
    } else {
        if (std::exchange(m_state, State::Ignoring) == State::Done)
            fault(JsonFault::TrailingText);
        m_rest.remove_prefix(m_rest.size() - 1);
    }
    m_rest.remove_prefix(1);
    return true;
}

JsonRepair TraceMender::repair(std::string_view text, JsonFaults &faults, std::span<const LooseString> loose)
{
    m_repaired.assign(1, '[');
    faults = {};
    const JsonRepair result = repairJsonValue(text, m_repaired, faults, loose);
    if (result.outcome == Outcome::TooDeep)
        throw FileError(m_file, fmt::format("its JSON nests deeper than the limit of {} levels.", limits::jsonDepth));
    return result;
}

bool TraceMender::member()
{
    JsonFaults faults;
    JsonRepair result = m_rest.front() == '"' ? repair(m_rest, faults, {}) : JsonRepair{Outcome::Invalid, 0};
    if (result.outcome == Outcome::Complete) {
        const std::string_view key = m_rest.substr(1, result.end - 2);
        const size_t colon = m_rest.find_first_not_of(blanks, result.end);
        const size_t value = colon == npos ? npos : m_rest.find_first_not_of(blanks, colon + 1);
        if (value == npos)
            return false;
        if (key == "traceEvents" && m_rest[value] == '[') {
            m_rest.remove_prefix(value + 1);
            m_state = State::List;
            m_commas = 0;
            m_hasElement = false;
            return true;
        }
        result = m_rest[colon] == ':' ? repair(m_rest.substr(value), faults, {}) : JsonRepair{Outcome::Invalid, 0};
        if (result.outcome == Outcome::Complete) {
            m_faults.merge(faults, position() + value);
            m_sink.takeMember(key, std::string_view(m_repaired).substr(1));
            m_rest.remove_prefix(value + result.end);
            return true;
        }
    }
    if (result.outcome == Outcome::Truncated)
        return false;
    // Damage outside the events: go on with them if they are still to come.
    const size_t list = m_rest.find("\"traceEvents\"", 1);
    if (list == npos && !m_isLast && !m_hasElement)
        return false;
    fault(JsonFault::TrailingText);
    if (list == npos || m_hasElement)
        m_state = State::Ignoring;
    else
        m_rest.remove_prefix(list);
    return true;
}

bool TraceMender::element()
{
    JsonFaults faults;
    JsonRepair result = repair(m_rest, faults, {});
    const bool takesNamesLiterally = m_dialect.loose.front().literal && faults.has(JsonFault::BadEscape);
    if (result.outcome != Outcome::Complete || takesNamesLiterally) {
        if (!m_isLast && (result.outcome == Outcome::Truncated || m_rest.size() < result.end + lookAhead))
            return false;
        const JsonRepair first = result;
        result = repair(m_rest, faults, m_dialect.loose);
        if (result.outcome == Outcome::Truncated && !m_isLast)
            return false;
        if (result.outcome != Outcome::Complete && first.outcome == Outcome::Truncated)
            return false;
        if (result.outcome != Outcome::Complete && first.outcome == Outcome::Complete)
            result = repair(m_rest, faults, {});
    }
    if (m_commas != (m_hasElement ? 1U : 0U))
        fault(JsonFault::SpareComma);
    m_commas = 0;
    m_hasElement = true;
    if (result.outcome == Outcome::Complete && result.end > 0) {
        m_faults.merge(faults, position());
        deliver(faults.any());
        m_rest.remove_prefix(result.end);
    } else {
        fault(JsonFault::DroppedEvent);
        m_rest.remove_prefix(1);
        m_state = State::Lost;
    }
    return true;
}

void TraceMender::deliver(bool wasRepaired)
{
    m_repaired += ']';
    const size_t length = m_repaired.size();
    m_repaired.append(TraceParser::padding, ' ');
    if (!m_parser.parse(std::string_view(m_repaired).substr(0, length), position() - 1))
        return fault(JsonFault::DroppedEvent);
    for (TraceEvent &event : m_parser.events())
        event.literalName = wasRepaired ? "" : event.literalName; // Those escapes are ours.
    m_sink.take(m_parser.events(), m_progress);
}

bool TraceMender::findNextEvent()
{
    for (size_t brace = m_rest.find('{'); brace != npos; brace = m_rest.find('{', brace + 1)) {
        if (firstKeyAfter(m_rest, brace) == m_dialect.firstKey || commaBeforeEvent(m_rest, brace)) {
            m_rest.remove_prefix(brace);
            m_state = State::List;
            m_commas = 1;
            return true;
        }
    }
    m_rest.remove_prefix(m_rest.size() - std::min(m_rest.size(), lookAhead));
    return false;
}

} // namespace layerscope
