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
/// An event is judged broken only once this much of the text after it has been seen.
constexpr size_t lookAhead = size_t(80) << 10;

std::string_view firstKeyAfter(std::string_view text, size_t brace)
{
    constexpr size_t reach = 16;
    const size_t quote = text.find_first_not_of(blanks, brace + 1);
    if (quote == npos || text[quote] != '"')
        return {};
    const std::string_view rest = text.substr(quote + 1, reach - 1);
    if (!contains(rest, "\""))
        return {};
    return before(rest, "\"");
}

/// The place of `wanted`, if only blanks lie between it and `place`.
std::optional<size_t> findJustBefore(std::string_view text, size_t place, char wanted)
{
    const size_t found = text.substr(0, place).find_last_not_of(blanks);
    if (found == npos || text[found] != wanted)
        return std::nullopt;
    return found;
}

} // namespace

std::optional<size_t> commaBeforeEvent(std::string_view text, size_t brace)
{
    const std::optional<size_t> comma = findJustBefore(text, brace, ',');
    if (!comma || !findJustBefore(text, *comma, '}'))
        return std::nullopt;
    if (!isAnyOf(firstKeyAfter(text, brace),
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
    bool canGoOn = true;
    while (canGoOn && !m_rest.empty())
        canGoOn = step();
    if (isLast)
        checkEnding();
    const size_t longestValue = m_state == State::Members ? limits::documentBytes / 2 : limits::recordBytes;
    if (m_rest.size() > longestValue)
        throw FileError(
            m_file,
            fmt::format("the JSON value at byte {} is longer than the limit of 64 MB an event, or 1 GB for any other.",
                        position()));
    m_text.erase(0, m_text.size() - m_rest.size());
    m_retryAt = 2 * m_text.size();
}

void TraceMender::checkEnding()
{
    if (m_state == State::Done || m_state == State::Ignoring)
        return;
    const bool mayStayOpen = m_isArrayForm && !m_dialect.closesItsList;
    const bool endsInsideEvent = !m_rest.empty() && m_state != State::Lost;
    if (!mayStayOpen || endsInsideEvent)
        m_faults.add(JsonFault::CutShort, m_offset + m_text.size());
}

bool TraceMender::step()
{
    if (m_state == State::Lost)
        return findNextEvent();
    if (isSpace(m_rest.front())) {
        m_rest.remove_prefix(1);
        return true;
    }
    if (m_state == State::List)
        return stepInList();
    if (m_state == State::Members)
        return stepInMembers();
    if (m_state == State::Start)
        openDocument();
    else
        ignoreRest();
    return true;
}

void TraceMender::openDocument()
{
    const char next = m_rest.front();
    if (next != '{' && next != '[')
        throw FileError(m_file, "it is no JSON trace.");
    m_isArrayForm = next == '[';
    m_state = m_isArrayForm ? State::List : State::Members;
    m_rest.remove_prefix(1);
}

bool TraceMender::stepInMembers()
{
    const char next = m_rest.front();
    if (next == ',')
        ++m_commas;
    else if (next == '}')
        m_state = State::Done;
    else
        return member();
    m_rest.remove_prefix(1);
    return true;
}

bool TraceMender::stepInList()
{
    const char next = m_rest.front();
    if (next == ',') {
        ++m_commas;
    } else if (next == ']') {
        if (m_commas > 0)
            fault(JsonFault::SpareComma);
        m_state = m_isArrayForm ? State::Done : State::Members;
    } else {
        return element();
    }
    m_rest.remove_prefix(1);
    return true;
}

void TraceMender::ignoreRest()
{
    if (m_state == State::Done)
        fault(JsonFault::TrailingText);
    m_state = State::Ignoring;
    m_rest.remove_prefix(m_rest.size());
}

/// Leaves the value in m_repaired after a `[`, since the parser reads arrays only.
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
    if (m_rest.front() != '"')
        return skipDamagedMember();
    JsonFaults faults;
    const JsonRepair quotedKey = repair(m_rest, faults, {});
    if (quotedKey.outcome == Outcome::Truncated)
        return false;
    if (quotedKey.outcome != Outcome::Complete)
        return skipDamagedMember();

    const std::string_view key = m_rest.substr(1, quotedKey.end - 2);
    const size_t colon = m_rest.find_first_not_of(blanks, quotedKey.end);
    if (colon == npos)
        return false;
    const size_t valueAt = m_rest.find_first_not_of(blanks, colon + 1);
    if (valueAt == npos)
        return false;
    if (key == "traceEvents" && m_rest[valueAt] == '[') {
        m_rest.remove_prefix(valueAt + 1);
        m_state = State::List;
        m_commas = 0;
        m_hasElement = false;
        return true;
    }
    if (m_rest[colon] != ':')
        return skipDamagedMember();

    const JsonRepair value = repair(m_rest.substr(valueAt), faults, {});
    if (value.outcome == Outcome::Truncated)
        return false;
    if (value.outcome != Outcome::Complete)
        return skipDamagedMember();
    m_faults.merge(faults, position() + valueAt);
    m_sink.takeMember(key, std::string_view(m_repaired).substr(1));
    m_rest.remove_prefix(valueAt + value.end);
    return true;
}

/// Goes on with the events if they are still to come, and otherwise ignores the rest of the file.
bool TraceMender::skipDamagedMember()
{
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

/// Tries JSON's own rules for strings first, and then the dialect's rules for those that its producer does not escape.
std::optional<JsonRepair> TraceMender::repairElement(JsonFaults &faults)
{
    const JsonRepair strict = repair(m_rest, faults, {});
    const bool takesNamesLiterally = m_dialect.loose.front().literal && faults.has(JsonFault::BadEscape);
    if (strict.outcome == Outcome::Complete && !takesNamesLiterally)
        return strict;
    if (!m_isLast && (strict.outcome == Outcome::Truncated || m_rest.size() < strict.end + lookAhead))
        return std::nullopt;

    const JsonRepair loose = repair(m_rest, faults, m_dialect.loose);
    if (loose.outcome == Outcome::Complete)
        return loose;
    if (strict.outcome == Outcome::Truncated || (loose.outcome == Outcome::Truncated && !m_isLast))
        return std::nullopt;
    if (strict.outcome == Outcome::Complete)
        return repair(m_rest, faults, {}); // The second try has overwritten the text and faults of the first.
    return loose;
}

bool TraceMender::element()
{
    JsonFaults faults;
    const std::optional<JsonRepair> result = repairElement(faults);
    if (!result)
        return false;
    const size_t neededCommas = m_hasElement ? 1 : 0;
    if (m_commas != neededCommas)
        fault(JsonFault::SpareComma);
    m_commas = 0;
    m_hasElement = true;
    if (result->outcome == Outcome::Complete && result->end > 0) {
        m_faults.merge(faults, position());
        deliver(faults.any());
        m_rest.remove_prefix(result->end);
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
    if (!m_parser.parse(std::string_view(m_repaired).substr(0, length), position() - 1)) {
        fault(JsonFault::DroppedEvent);
        return;
    }
    if (wasRepaired) {
        // The backslashes in a repaired name may be the repair's, and not the producer's.
        for (TraceEvent &event : m_parser.events())
            event.literalName = "";
    }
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
