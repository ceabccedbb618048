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
        : m_recording(recording), m_profile(recording.profile), m_eventNames(namesOf(plane.event_metadata())),
          m_statNames(namesOf(plane.stat_metadata())), m_isHost(plane.name() == "/host:CPU"),
          m_gpu(plane.name().starts_with("/device:GPU:") ? validUtf8(after(plane.name(), ":")) : "")
    {
        for (const pb::XLine &line : plane.lines()) {
            Track lane{line.name().empty() ? fmt::format("Line {}", line.id()) : validUtf8(line.name()),
                       m_isHost ? "Host" : validUtf8(plane.name())};
            if (!m_gpu.empty())
                markAsDevice(lane, m_gpu, 0);
            const TrackId track = m_profile.timeline.tracks.add(lane);
            for (const pb::XEvent &event : line.events())
                add(event, track, std::clamp<Nanos>(line.timestamp_ns(), 0, limits::timeNanos),
                    !m_gpu.empty() && line.name().starts_with("Stream #"));
        }
    }

private:
    std::optional<std::string> stat(const pb::XEvent &event, std::string_view name)
    {
        for (const pb::XStat &entry : event.stats()) {
            if (m_statNames[entry.metadata_id()] == name)
                return entry.has_text() ? validUtf8(entry.text())
                       : entry.has_reference()
                           ? m_statNames[entry.reference()]
                           : std::to_string(entry.signed_value() | static_cast<int64_t>(entry.unsigned_value()));
        }
        return std::nullopt;
    }

    void add(const pb::XEvent &source, TrackId track, Nanos lineStart, bool isItem)
    {
        static const Pattern execution(R"(([A-Za-z0-9._][\w./>-]*):([A-Z_]\w*))");
        const std::string name = m_eventNames[source.metadata_id()];
        const auto match = m_isHost ? execution.matchWhole(name) : std::nullopt;

        const Role role = match ? Role::Layer : !isItem ? Role::Other : itemRoleOf(name);
        const EventId event =
            m_profile.timeline.events.add(track, m_profile.strings.intern(match ? (*match)[1] : name), role,
                                          lineStart + fromPicos(source.offset_ps()), fromPicos(source.duration_ps()));
        if (match) {
            const StringId key = m_recording.keyOf("CPU:0", (*match)[1]);
            m_recording.nodes[key].layer.type = (*match)[2];
            m_recording.executions.push_back({event, key, m_profile.timeline.events.duration[event], 0});
        } else if (isItem) {
            // The host plane does not say where a node ran; that its kernels name it does.
            const StringId key = m_recording.keyOf("CPU:0", before(stat(source, "tf_op").value_or(""), ":"));
            m_recording.nodes[key].layer.device = m_gpu;
            m_recording.items.push_back({event, key, 0});
            m_recording.devicesWithItems.insert(m_gpu);
        } else if (const auto step = m_isHost ? stat(source, "step_num") : std::nullopt) {
            m_profile.timeline.steps.push_back({fmt::format("{} {}", name, *step), {}, event});
        }
    }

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
        const PlaneReader reader(plane, recording);
    }
}

} // namespace layerscope::tensorflow
