#include "core/readers/common/xspace.h"

#include "core/io/protobuf/protobuf.h"
#include "core/readers/common/devices.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <bit>

namespace layerscope {

namespace {

// The numbers of the fields that are read.
enum SpaceField : uint8_t { Planes = 1, Errors = 2, Warnings = 3 };
enum PlaneField : uint8_t {
    PlaneId = 1,
    PlaneName = 2,
    Lines = 3,
    EventMetadata = 4,
    StatMetadata = 5,
    PlaneStats = 6
};
enum EntryField : uint8_t { Key = 1, Entry = 2 };
enum MetadataField : uint8_t { Name = 2, DisplayName = 4, MetadataStats = 5 };
enum LineField : uint8_t { LineId = 1, LineName = 2, Timestamp = 3, LineEvents = 4 };
enum EventField : uint8_t { MetadataId = 1, Offset = 2, Duration = 3, Stats = 4 };
enum StatField : uint8_t { StatId = 1, Real = 2, Unsigned = 3, Signed = 4, Text = 5, Bytes = 6, Reference = 7 };

Nanos fromPicos(int64_t picos)
{
    return (std::clamp<int64_t>(picos, 0, limits::durationNanos * 1000) + 500) / 1000;
}

} // namespace

std::string XStat::text() const
{
    if (bytes)
        return validUtf8(*bytes);
    if (type == Type::Double)
        return fmt::format("{}", std::bit_cast<double>(bits));
    return type == Type::Unsigned ? std::to_string(bits) : std::to_string(static_cast<int64_t>(bits));
}

std::optional<uint64_t> XStat::id() const
{
    if (bytes)
        return parseUnsigned(*bytes);
    return type == Type::Double ? std::nullopt : std::optional(bits);
}

const XStat *XEvent::stat(std::string_view name) const
{
    for (const std::vector<XStat> *list : {&stats, &metadata->stats}) {
        if (const auto found = std::ranges::find(*list, name, &XStat::name); found != list->end())
            return &*found;
    }
    return nullptr;
}

XPlane::XPlane(std::string_view encoded, std::string_view file) : m_file(file.data())
{
    std::vector<WireMessage> eventMetadata;
    WireMessage message(encoded);
    while (const auto field = message.next()) {
        if (field->isCut)
            break;
        const WireMessage inner(field->bytes);
        if (field->number == PlaneName)
            m_name = field->bytes;
        else if (field->number == Lines)
            addLine(field->bytes);
        else if (field->number == EventMetadata)
            eventMetadata.push_back(inner);
        else if (field->number == StatMetadata)
            m_statNames[inner[Key].value] = WireMessage(inner[Entry].bytes)[Name].bytes;
    }
    m_isDamaged = m_isDamaged || message.damaged();
    // Their stats need the names, which come later in the file.
    for (const WireMessage &entry : eventMetadata) {
        const WireMessage fields(entry[Entry].bytes);
        XMetadata metadata{.name = fields[Name].bytes, .displayName = fields[DisplayName].bytes, .stats = {}};
        for (const WireMessage::Field &stat : fields.all(MetadataStats))
            metadata.stats.push_back(statIn(stat.bytes));
        m_metadata[entry[Key].value] = std::move(metadata);
    }
}

void XPlane::addLine(std::string_view encoded)
{
    XLine line{.name = {}, .encoded = encoded};
    WireMessage message(encoded);
    while (const auto field = message.next()) {
        if (field->number == LineEvents)
            ++line.eventCount;
        else if (field->number == LineId)
            line.id = field->integer();
        else if (field->number == LineName)
            line.name = field->bytes;
        else if (field->number == Timestamp)
            line.start = std::clamp<Nanos>(field->integer(), 0, limits::timeNanos);
    }
    m_isDamaged = m_isDamaged || message.damaged();
    m_lines.push_back(line);
}

std::string_view XPlane::statName(uint64_t id) const
{
    return lookUp(m_statNames, id).value_or(std::string_view());
}

XStat XPlane::statIn(std::string_view encoded) const
{
    XStat stat;
    for (WireMessage message(encoded); const auto field = message.next();) {
        switch (field->number) {
        case StatId:
            stat.name = statName(field->value);
            break;
        case Real:
            stat.type = XStat::Type::Double;
            stat.bits = field->value;
            break;
        case Unsigned:
            stat.type = XStat::Type::Unsigned;
            stat.bits = field->value;
            break;
        case Signed:
            stat.bits = field->value;
            break;
        case Text:
        case Bytes:
            stat.bytes = field->bytes;
            break;
        case Reference:
            stat.bytes = statName(field->value);
            break;
        default:
            break;
        }
    }
    return stat;
}

Track XPlane::trackOf(const XLine &line) const
{
    Track track{.name = validUtf8(line.name), .group = isHost() ? "Host" : validUtf8(m_name)};
    if (line.name.empty())
        track.name = fmt::format("Line {}", line.id);
    if (isGpu())
        markAsDevice(track, validUtf8(after(m_name, ":")), 0);
    // A GPU's other lines repeat its streams, and the host's other events are the runtime's own detail.
    track.isAccountedFor = isHost() || isGpu();
    return track;
}

void XPlane::forEachEvent(const XLine &line, const std::function<void(const XEvent &)> &visit) const
{
    forEachEventWhile(line, [&visit](const XEvent &event) {
        visit(event);
        return true;
    });
}

void XPlane::forEachEventWhile(const XLine &line, const std::function<bool(const XEvent &)> &visit) const
{
    static const XMetadata nameless;
    XEvent event;
    for (WireMessage message(line.encoded); const auto entry = message.next();) {
        if (entry->number != LineEvents || !entry->hasBytes || entry->isCut)
            continue;
        uint64_t metadataId = 0;
        Nanos offset = 0;
        Nanos length = 0;
        event.stats.clear();
        for (WireMessage fields(entry->bytes); const auto field = fields.next();) {
            if (field->number == MetadataId)
                metadataId = field->value;
            else if (field->number == Offset)
                offset = fromPicos(field->integer());
            else if (field->number == Duration)
                length = fromPicos(field->integer());
            else if (field->number == Stats)
                event.stats.push_back(statIn(field->bytes));
        }
        const XMetadata *metadata = pointerTo(m_metadata, metadataId);
        event.metadata = metadata ? metadata : &nameless;
        event.span = {.start = line.start + offset, .end = line.start + offset + length};
        event.offset = static_cast<size_t>(entry->bytes.data() - m_file);
        if (!visit(event))
            return;
    }
}

XSpace::XSpace(const InputFile &file, Diagnostics &diagnostics, const Task &task)
    : m_bytes(file.readAll(diagnostics, task))
{
    WireMessage message(m_bytes);
    while (const auto field = message.next()) {
        task.check();
        if (field->number == Planes && field->hasBytes)
            m_planes.emplace_back(field->bytes, m_bytes);
        else if (field->number == Errors)
            diagnostics.warn(file.path(), "The profiler reported: " + validUtf8(field->bytes));
        else if (field->number == Warnings)
            diagnostics.note(file.path(), "The profiler reported: " + validUtf8(field->bytes));
    }
    if (message.damaged() || std::ranges::any_of(m_planes, &XPlane::isDamaged))
        warnOfCutMessage(file.path(), diagnostics);
}

bool looksLikeXSpace(std::string_view head)
{
    const auto first = WireMessage(head).next();
    if (!first || first->number != Planes || !first->hasBytes)
        return false;
    const WireMessage plane(first->bytes);
    const std::vector<WireMessage::Field> ids = plane.all(PlaneId);
    const std::string_view name = plane[PlaneName].bytes;
    const bool isName = !name.empty() && std::ranges::none_of(name, [](char c) { return c >= 0 && c < ' '; });
    return (ids.empty() || !ids.front().hasBytes) && isName &&
           (name.starts_with('/') || plane[Lines].hasBytes || plane[PlaneStats].hasBytes);
}

std::optional<std::pair<std::string_view, std::string_view>> tensorFlowExecutionIn(std::string_view name)
{
    static const Pattern nodeAndOp(R"(([A-Za-z0-9._][\w./>-]*):([A-Z_]\w*))");
    const auto match = contains(name, ":") ? nodeAndOp.matchWhole(name) : std::nullopt;
    if (!match)
        return std::nullopt;
    return std::pair((*match)[1], (*match)[2]);
}

} // namespace layerscope
