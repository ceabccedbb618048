#include "core/readers/pytorch/entries.h"

#include "core/readers/common/devices.h"

namespace layerscope::pytorch {

namespace {

Role roleOfCategory(const std::string &category)
{
    if (isAnyOf(category, {"cpu_op", "operator"}))
        return Role::Operator;
    if (category == "user_annotation")
        return Role::Annotation;
    if (category == "runtime" || endsWithAny(category, {"_runtime", "_driver"}))
        return Role::Call;
    if (category == "kernel")
        return Role::Kernel;
    if (isAnyOf(category, {"gpu_memcpy", "memcpy"}))
        return Role::Memcpy;
    if (isAnyOf(category, {"gpu_memset", "memset"}))
        return Role::Memset;
    if (category == "python_function")
        return Role::Frame;
    return Role::Other;
}

/// For texts of a few characters, where a call of memcmp takes longer than comparing them.
bool isSameShortText(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b, [](char left, char right) { return left == right; });
}

bool isFlow(const TraceEvent &event)
{
    return event.phase == 's' || event.phase == 'f';
}

} // namespace

bool isBackwardLink(const TraceEvent &event)
{
    return isFlow(event) && (event.category == "fwdbwd" || event.category == "forward_backward");
}

bool isLaunchLink(const TraceEvent &event)
{
    return isFlow(event) && event.category == "async_npu";
}

[[gnu::flatten]] const std::vector<Entry> &EntryReader::read(std::span<const TraceEvent> events)
{
    m_entries.clear();
    for (const TraceEvent &event : events) {
        const bool hasTime = event.time && !(event.badTime && event.phase == 'X');
        // PyTorch's Python exporter writes these as slices.
        const bool isAllocation = event.name == "[memory]";
        if (hasTime && isAllocation)
            addAllocation(event);
        else if (hasTime && event.phase == 'X')
            addSlice(event);
        else if (isAllocation || !isFlow(event) || isBackwardLink(event) || isLaunchLink(event))
            m_entries.emplace_back(&event);
    }
    return m_entries;
}

Role EntryReader::roleOf(const TraceEvent &event)
{
    if (event.category.empty())
        return event.pid == "CPU functions" ? Role::Operator : Role::Other;
    // A producer has a handful, which mostly differ in length.
    constexpr size_t fewCategories = 16;
    for (size_t i = 0; i < std::min(m_roles.size(), fewCategories); ++i) {
        if (m_categories[StringId(i)] == event.category)
            return m_roles[StringId(i)];
    }
    const StringId category = m_categories.intern(event.category);
    if (category.index() == m_roles.size())
        m_roles.add(roleOfCategory(lowerCase(event.category)));
    return m_roles[category];
}

LocalId EntryReader::laneOf(const TraceEvent &event)
{
    for (const LocalId recent : m_recentLanes) {
        if (recent && isSameShortText(m_lanes[recent].second, event.tid) &&
            isSameShortText(m_lanes[recent].first, event.pid))
            return recent;
    }
    const LocalId lane(m_laneKeys.intern(std::string(event.pid).append(1, '\0').append(event.tid)).index());
    if (!m_lanes.has(lane))
        m_lanes.emplace_back(event.pid, event.tid);
    m_recentLanes = {lane, m_recentLanes[0]};
    return lane;
}

void EntryReader::addSlice(const TraceEvent &event)
{
    Role role = roleOf(event);
    if (role == Role::Frame && event.name.starts_with("nn.Module: "))
        role = Role::Layer;
    else if (role == Role::Operator && event.name.starts_with("ProfilerStep#"))
        role = Role::Annotation;
    else if (role == Role::Kernel)
        role = roleOfFiledKernel(event.name);
    const bool isOperator = role == Role::Operator || role == Role::Annotation;
    // It is filled where it stays: copying what was just written in pieces stalls the processor.
    auto &slice = std::get<SliceEntry>(m_entries.emplace_back(std::in_place_type<SliceEntry>));
    slice.event = &event;
    slice.offset = event.offset;
    slice.start = *event.time;
    slice.length = event.duration;
    slice.key = event.integer(isOperator ? Key::ExternalId : Key::Correlation).value_or(0);
    slice.name = LocalId(m_names.intern(event.name).index());
    slice.lane = laneOf(event);
    slice.role = role;
    if (isOperator) {
        std::string_view dims = event.text(Key::Dims);
        if (dims.empty())
            dims = event.text(Key::OldDims); // As PyTorch 1.8 spells it.
        if (!dims.empty())
            slice.shapes = LocalId(m_shapes.intern(dims).index());
    }
    if (role == Role::Operator) {
        if (const auto number = event.integer(Key::SequenceNumber); number >= 0)
            slice.sequenceNumber = static_cast<uint32_t>(*number);
    }
    slice.hasMore = role == Role::Other || role == Role::Annotation || !event.text(Key::CallStack).empty() ||
                    (role == Role::Call && !event.text(Key::Kernel).empty());
}

void EntryReader::addAllocation(const TraceEvent &event)
{
    constexpr int64_t mostBytes = int64_t(1) << 48;
    std::optional<int64_t> device;
    if (event.integer(Key::DeviceType).value_or(0) != 0)
        device = event.integer(Key::DeviceId).value_or(0);
    m_entries.emplace_back(
        AllocationEntry{.offset = event.offset,
                        .time = *event.time,
                        .bytes = std::clamp(event.integer(Key::Bytes).value_or(0), -mostBytes, mostBytes),
                        .device = device,
                        .allocated = parseNumber(event.text(Key::Allocated)),
                        .reserved = parseNumber(event.text(Key::Reserved)),
                        .lane = laneOf(event)});
}

} // namespace layerscope::pytorch
