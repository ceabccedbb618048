#include "core/readers/common/devices.h"
#include "core/readers/tensorflow/recording.h"
#include "core/readers/tensorflow/tensorflow.pb.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorflow {

namespace {

using NamesById = std::unordered_map<int64_t, std::string>;

NamesById namesOf(const google::protobuf::RepeatedPtrField<pb::XPlane::NameById> &entries)
{
    NamesById names;
    for (const auto &entry : entries)
        names[entry.key()] = validUtf8(entry.value().name());
    return names;
}

Nanos fromPicos(int64_t picos)
{
    return (std::clamp<int64_t>(picos, 0, limits::durationNanos * 1000) + 500) / 1000;
}

class PlaneReader
{
public:
    PlaneReader(const pb::XPlane &plane, Recording &recording)
        : m_plane(plane), m_recording(recording), m_profile(recording.profile),
          m_eventNames(namesOf(plane.event_metadata())), m_statNames(namesOf(plane.stat_metadata())),
          m_isHost(plane.name() == "/host:CPU")
    {
        if (plane.name().starts_with("/device:GPU:"))
            m_gpu = validUtf8(after(plane.name(), ":"));
    }

    void read()
    {
        for (const pb::XLine &line : m_plane.lines()) {
            const TrackId track = m_profile.timeline.tracks.add(trackOf(line));
            const Nanos lineStart = std::clamp<Nanos>(line.timestamp_ns(), 0, limits::timeNanos);
            const bool holdsItems = !m_gpu.empty() && line.name().starts_with("Stream #");
            for (const pb::XEvent &event : line.events())
                add(event, track, lineStart, holdsItems);
        }
    }

private:
    Track trackOf(const pb::XLine &line) const
    {
        Track track{.name = validUtf8(line.name()), .group = m_isHost ? "Host" : validUtf8(m_plane.name())};
        if (line.name().empty())
            track.name = fmt::format("Line {}", line.id());
        if (!m_gpu.empty())
            markAsDevice(track, m_gpu, 0);
        return track;
    }

    std::optional<std::string> stat(const pb::XEvent &event, std::string_view name)
    {
        for (const pb::XStat &entry : event.stats()) {
            if (m_statNames[entry.metadata_id()] != name)
                continue;
            if (entry.has_text())
                return validUtf8(entry.text());
            if (entry.has_reference())
                return m_statNames[entry.reference()];
            // The one of these two that is not set reads as 0.
            return std::to_string(entry.signed_value() | static_cast<int64_t>(entry.unsigned_value()));
        }
        return std::nullopt;
    }

    void add(const pb::XEvent &source, TrackId track, Nanos lineStart, bool isItem)
    {
        static const Pattern nodeAndOp(R"(([A-Za-z0-9._][\w./>-]*):([A-Z_]\w*))");
        const std::string &name = m_eventNames[source.metadata_id()];
        const Nanos start = lineStart + fromPicos(source.offset_ps());
        const Nanos length = fromPicos(source.duration_ps());
        const auto addEvent = [&](std::string_view shownName, Role role) {
            return m_profile.timeline.events.add(track, m_profile.strings.intern(shownName), role, start, length);
        };

        if (isItem) {
            addItem(addEvent(name, itemRoleOf(name)), source);
        } else if (!m_isHost) {
            addEvent(name, Role::Other);
        } else if (const auto match = nodeAndOp.matchWhole(name)) {
            const EventId event = addEvent((*match)[1], Role::Layer);
            const StringId key = m_recording.keyOf(hostDevice, (*match)[1]);
            m_recording.nodes[key].layer.type = (*match)[2];
            m_recording.executions.push_back({.event = event, .key = key, .opTime = length, .step = 0});
        } else {
            const EventId event = addEvent(name, Role::Other);
            if (const auto step = stat(source, "step_num"))
                m_profile.timeline.steps.push_back(
                    {.name = fmt::format("{} {}", name, *step), .span = {}, .event = event});
        }
    }

    /// The host plane does not say where a node ran, so a node moves to the GPU when a kernel there names it.
    void addItem(EventId event, const pb::XEvent &source)
    {
        const StringId key = m_recording.keyOf(hostDevice, before(stat(source, "tf_op").value_or(""), ":"));
        m_recording.nodes[key].layer.device = m_gpu;
        m_recording.items.push_back({.event = event, .key = key, .step = 0});
        m_recording.devicesWithItems.insert(m_gpu);
    }

    static constexpr std::string_view hostDevice = "CPU:0";

    const pb::XPlane &m_plane;
    Recording &m_recording;
    Profile &m_profile;
    NamesById m_eventNames;
    NamesById m_statNames;
    bool m_isHost;
    std::string m_gpu;
};

} // namespace

void readXSpace(const InputFile &file, Recording &recording, const Task &task)
{
    Diagnostics &diagnostics = recording.profile.diagnostics;
    pb::XSpace space;
    parseProtobuf(file.readAll(diagnostics, task), ProtobufForm::Binary, 2, space, file.path(), diagnostics);
    for (const std::string &message : space.errors())
        diagnostics.warn(file.path(), "The profiler reported: " + validUtf8(message));
    for (const std::string &message : space.warnings())
        diagnostics.note(file.path(), "The profiler reported: " + validUtf8(message));
    for (const pb::XPlane &plane : space.planes()) {
        task.check();
        PlaneReader(plane, recording).read();
    }
}

} // namespace layerscope::tensorflow
