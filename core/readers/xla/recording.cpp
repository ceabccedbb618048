#include "core/readers/xla/recording.h"

#include "core/io/protobuf/wirestream.h"
#include "core/readers/common/devices.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <unordered_set>

namespace layerscope::xla {

namespace {

bool isTpu(const XPlane &plane)
{
    std::string_view number = plane.name();
    return stripPrefix(number, "/device:TPU:") && parseInteger(number);
}

bool holdsTpuOps(const XPlane &plane, const XLine &line)
{
    return isTpu(plane) && line.name == "XLA Ops";
}

/// Where a file has work on a device, the host's events with an instruction only launch it.
Device deviceOf(const XSpace &space)
{
    for (const XPlane &plane : space.planes()) {
        for (const XLine &line : plane.lines()) {
            if (line.eventCount > 0 && plane.holdsItems(line))
                return Device::Gpu;
        }
    }
    for (const XPlane &plane : space.planes()) {
        if (std::ranges::any_of(plane.lines(),
                                [&](const XLine &line) { return line.eventCount > 0 && holdsTpuOps(plane, line); }))
            return Device::Tpu;
    }
    return Device::Cpu;
}

bool mayHoldHloEvents(Device device, const XPlane &plane, const XLine &line)
{
    if (device == Device::Cpu)
        return plane.isHost();
    return device == Device::Gpu ? plane.holdsItems(line) : holdsTpuOps(plane, line);
}

std::optional<uint64_t> idIn(const XEvent &event, std::string_view name)
{
    const XStat *stat = event.stat(name);
    return stat ? stat->id() : std::nullopt;
}

/// For an event of a line that may hold HLO events. None if it is not one.
std::optional<Site> siteOf(const XEvent &event, Device device)
{
    if (device == Device::Tpu) {
        std::string_view name =
            event.metadata->displayName.empty() ? event.metadata->name : event.metadata->displayName;
        stripPrefix(name, "%");
        return Site{.program = idIn(event, "program_id"), .module = {}, .instruction = before(name, " = ")};
    }
    const XStat *operation = event.stat("hlo_op");
    const XStat *module = operation ? event.stat("hlo_module") : nullptr;
    if (!module)
        return std::nullopt;
    Site site{.program = idIn(event, "program_id"),
              .module = module->bytes.value_or(""),
              .instruction = operation->bytes.value_or("")};
    if (device == Device::Gpu) {
        site.instruction = afterLast(site.instruction, "::");
        if (site.instruction.starts_with("command_buffer"))
            site.kernel = event.metadata->name;
    }
    return site;
}

/// Spares holding a file of TensorFlow's whole: the lines, which are nearly all of it, are passed over.
bool mentionsHlo(const InputFile &file, const Task &task)
{
    constexpr uint32_t planeName = 2;
    constexpr uint32_t statMetadata = 5;
    WireStream stream(file.open(task));
    while (const auto plane = stream.next()) {
        if (!plane->hasContent || plane->number != 1)
            continue;
        task.check();
        stream.enter();
        while (const auto field = stream.next(plane->end)) {
            if (field->hasContent && (field->number == planeName || field->number == statMetadata) &&
                containsAny(stream.content(*field), {"hlo_op", "/device:TPU:"}))
                return true;
        }
        stream.leave(*plane);
    }
    return false;
}

std::unordered_set<const XMetadata *> tensorFlowExecutionsOf(const XPlane &plane)
{
    std::unordered_set<const XMetadata *> executions;
    for (const auto &[id, metadata] : plane.metadata()) {
        if (plane.isHost() && tensorFlowExecutionIn(metadata.name))
            executions.insert(&metadata);
    }
    return executions;
}

class PlaneReader
{
public:
    PlaneReader(const XSpace &space, Profile &profile) : m_profile(profile), m_events(profile.timeline.events)
    {
        m_result.device = deviceOf(space);
        size_t count = 0;
        for (const XPlane &plane : space.planes()) {
            for (const XLine &line : plane.lines())
                count += line.eventCount;
        }
        m_events.reserve(count);
        m_result.offsets.reserve(count);
    }

    void read(const XPlane &plane, const Task &task)
    {
        m_executions = tensorFlowExecutionsOf(plane);
        findModuleRuns(plane);
        for (const XLine &line : plane.lines()) {
            task.check();
            const TrackId track = m_profile.timeline.tracks.add(trackOf(plane, line));
            const bool marksSteps = isTpu(plane) && !m_hasReadTpu && line.name == "Steps";
            const bool mayBeHlo = mayHoldHloEvents(m_result.device, plane, line);
            plane.forEachEvent(line, [&](const XEvent &source) {
                const EventId event = add(source, track);
                if (plane.holdsItems(line))
                    addItem(source, event);
                else if (plane.isHost())
                    noteHostEvent(source, event);
                else if (marksSteps)
                    m_tpuSteps.push_back({.name = validUtf8(source.metadata->name), .span = {}, .event = event});
                if (mayBeHlo)
                    noteSite(source, event);
            });
        }
        m_hasReadTpu = m_hasReadTpu || isTpu(plane);
    }

    Recording finish()
    {
        // A CPU hands some work to a thread pool, and closes its event at once.
        for (const auto &[event, handle] : m_handedOver) {
            if (const std::optional<Nanos> end = lookUp(m_ends, handle); end > m_events.end(event))
                m_events.duration[event] = std::min(*end - m_events.start[event], limits::durationNanos);
        }
        for (const auto &[item, correlation] : m_correlations)
            m_result.items[item].launch = lookUp(m_launches, correlation).value_or(EventId());
        Timeline &timeline = m_profile.timeline;
        timeline.startAtZero();
        if (!m_tpuSteps.empty())
            timeline.steps = std::move(m_tpuSteps);
        for (Step &step : timeline.steps)
            step.span = m_events.span(step.event);
        std::ranges::stable_sort(timeline.steps, {}, [](const Step &step) { return step.span.start; });
        return std::move(m_result);
    }

private:
    /// One run of a program on a TPU.
    struct ModuleRun {
        Span span;
        uint64_t program;
    };
    using SiteKey = std::tuple<std::string_view, std::string_view, std::optional<uint64_t>, std::string_view>;
    struct HashOfSite {
        size_t operator()(const SiteKey &key) const
        {
            const std::hash<std::string_view> hash;
            return hash(std::get<0>(key)) + 31 * hash(std::get<1>(key)) + std::get<2>(key).value_or(0);
        }
    };

    Track trackOf(const XPlane &plane, const XLine &line) const
    {
        Track track = plane.trackOf(line);
        if (isTpu(plane))
            markAsDevice(track, validUtf8(after(plane.name(), ":")), 0);
        // Only HLO events are work. A device's other lines repeat them, or run beside them.
        track.isAccountedFor = true;
        return track;
    }

    void findModuleRuns(const XPlane &plane)
    {
        m_moduleRuns.clear();
        for (const XLine &line : plane.lines()) {
            if (!isTpu(plane) || line.name != "XLA Modules")
                continue;
            plane.forEachEvent(line, [this](const XEvent &event) {
                if (const auto program = programNamed(event.metadata->name)) {
                    m_moduleNames.try_emplace(program->second, program->first);
                    m_moduleRuns.push_back({.span = event.span, .program = program->second});
                }
            });
        }
        std::ranges::sort(m_moduleRuns, {}, &ModuleRun::span);
    }

    std::optional<uint64_t> programRunningAt(Nanos time) const
    {
        const auto next =
            std::ranges::upper_bound(m_moduleRuns, time, {}, [](const ModuleRun &run) { return run.span.start; });
        if (next == m_moduleRuns.begin() || !std::prev(next)->span.contains(time))
            return std::nullopt;
        return std::prev(next)->program;
    }

    EventId add(const XEvent &source, TrackId track)
    {
        StringId &name = m_names[source.metadata];
        if (!name)
            name = m_profile.strings.intern(validUtf8(source.metadata->name));
        m_result.offsets.push_back(static_cast<uint32_t>(source.offset));
        return m_events.add(track, name, Role::Other, source.span.start, source.span.length());
    }

    void addItem(const XEvent &source, EventId event)
    {
        m_events.role[event] = Role::Kernel;
        if (source.stat("memcpy_details"))
            m_events.role[event] = Role::Memcpy;
        else if (source.stat("memset_details"))
            m_events.role[event] = Role::Memset;
        if (const std::optional<uint64_t> correlation = idIn(source, "correlation_id"))
            m_correlations.emplace_back(m_result.items.size(), *correlation);
        m_result.items.push_back({.event = event});
    }

    void noteHostEvent(const XEvent &source, EventId event)
    {
        m_result.tensorFlowExecutions += m_executions.count(source.metadata);
        if (const XStat *step = source.stat("step_num"))
            m_profile.timeline.steps.push_back(
                {.name = fmt::format("{} {}", m_profile.strings[m_events.name[event]], step->text()),
                 .span = {},
                 .event = event});
        if (const auto correlation = idIn(source, "correlation_id"); correlation && m_result.device == Device::Gpu) {
            m_events.role[event] = Role::Call;
            EventId &launch = m_launches[*correlation];
            if (!launch || m_events.start[event] < m_events.start[launch])
                launch = event;
        }
        if (const auto handle = source.metadata->name.starts_with("end: ") ? idIn(source, "_c") : std::nullopt)
            m_ends[*handle] = std::max(m_ends[*handle], source.span.start);
    }

    void noteSite(const XEvent &source, EventId event)
    {
        std::optional<Site> site = siteOf(source, m_result.device);
        if (!site)
            return;
        if (m_result.device == Device::Tpu && !site->program)
            site->program = programRunningAt(source.span.start);
        SiteId &id = m_sites[{site->instruction, site->kernel, site->program, site->module}];
        if (!id) {
            if (m_result.device == Device::Tpu)
                completeTpuSite(source, *site);
            id = m_result.sites.add(std::move(*site));
        }
        m_result.hloEvents.push_back({.event = event, .site = id});
        if (const auto handle = m_result.device == Device::Cpu ? idIn(source, "_p") : std::nullopt)
            m_handedOver.emplace_back(event, *handle);
    }

    void completeTpuSite(const XEvent &source, Site &site) const
    {
        if (site.program)
            site.module = lookUp(m_moduleNames, *site.program).value_or("");
        for (const char *name : {"hlo_category", "flops", "bytes_accessed"}) {
            if (const XStat *stat = source.stat(name))
                site.details.push_back({.name = name, .value = stat->text()});
        }
    }

    Profile &m_profile;
    Events &m_events;
    Recording m_result;
    std::unordered_map<const XMetadata *, StringId> m_names;
    std::unordered_map<SiteKey, SiteId, HashOfSite> m_sites;
    /// Both are of the plane that is being read.
    std::unordered_set<const XMetadata *> m_executions;
    std::vector<ModuleRun> m_moduleRuns;
    std::unordered_map<uint64_t, std::string_view> m_moduleNames;
    bool m_hasReadTpu = false;
    std::vector<Step> m_tpuSteps;
    /// Places in the list of items, each with its correlation; and the host's first event for each.
    std::vector<std::pair<size_t, uint64_t>> m_correlations;
    std::unordered_map<uint64_t, EventId> m_launches;
    /// Events with their stat `_p`; and when the `end:` event with that as its `_c` starts.
    std::vector<std::pair<EventId, uint64_t>> m_handedOver;
    std::unordered_map<uint64_t, Nanos> m_ends;
};

} // namespace

std::optional<std::pair<std::string_view, uint64_t>> programNamed(std::string_view name)
{
    if (!stripSuffix(name, ")") || !contains(name, "("))
        return std::nullopt;
    const std::string_view digits = afterLast(name, "(");
    std::optional<uint64_t> id = parseUnsigned(digits);
    if (const std::optional<int64_t> negative = id ? std::nullopt : parseInteger(digits))
        id = static_cast<uint64_t>(*negative);
    if (!id)
        return std::nullopt;
    return std::pair(name.substr(0, name.size() - digits.size() - 1), *id);
}

bool isMostlyHlo(const InputFile &file, const Task &task)
{
    if (!mentionsHlo(file, task))
        return false;
    Diagnostics ignored;
    const XSpace space(file, ignored, {.stop = task.stop});
    const Device device = deviceOf(space);
    size_t executions = 0;
    for (const XPlane &plane : space.planes()) {
        const std::unordered_set<const XMetadata *> kinds = tensorFlowExecutionsOf(plane);
        for (const XLine &line : plane.lines()) {
            if (!kinds.empty())
                plane.forEachEvent(line, [&](const XEvent &event) { executions += kinds.count(event.metadata); });
        }
    }
    size_t hloEvents = 0;
    const auto areEnough = [&] { return hloEvents >= std::max<size_t>(executions, 1); };
    for (const XPlane &plane : space.planes()) {
        for (const XLine &line : plane.lines()) {
            task.check();
            if (mayHoldHloEvents(device, plane, line) && !areEnough())
                plane.forEachEventWhile(line, [&](const XEvent &event) {
                    hloEvents += siteOf(event, device) ? 1 : 0;
                    return !areEnough();
                });
        }
    }
    return areEnough();
}

Recording readRecording(const XSpace &space, Profile &profile, const Task &task)
{
    profile.timeline.axes.add({.title = "Recorded"});
    PlaneReader reader(space, profile);
    for (const XPlane &plane : space.planes())
        reader.read(plane, task);
    return reader.finish();
}

} // namespace layerscope::xla
