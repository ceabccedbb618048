#include "core/readers/paddle/recording.h"

#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope::paddle {

Role roleOf(Category category)
{
    switch (category) {
    case Category::Operator:
        return Role::Operator;
    case Category::ProfileStep:
        return Role::Step;
    case Category::Runtime:
        return Role::Call;
    case Category::Kernel:
        return Role::Kernel;
    case Category::Memcpy:
        return Role::Memcpy;
    case Category::Memset:
        return Role::Memset;
    default:
        return Role::Annotation;
    }
}

void Recording::add(Category ofEvent, EventId under, StringId withShapes)
{
    category.push_back(ofEvent);
    parent.push_back(under);
    shapes.push_back(withShapes);
}

void Recording::addLaunch(EventId kernel, Number occupancyPercent, Number blocksPerSm)
{
    // Plug-in devices leave garbage in all the launch fields.
    const bool isValid = occupancyPercent >= 0.0 && occupancyPercent <= 100.0;
    if (!isValid)
        return;
    constexpr double mostBlocks = 1e30; // Fits a float.
    launches[kernel] = {.occupancyPercent = static_cast<float>(*occupancyPercent),
                        .blocksPerSm = static_cast<float>(std::clamp(blocksPerSm.value_or(0), 0.0, mostBlocks))};
}

StringId internShapes(const std::map<std::string, std::string> &byArgument, Profile &profile)
{
    Names parts;
    for (const auto &[argument, shapes] : byArgument)
        parts.push_back(fmt::format("{}:{}", argument, shapes));
    if (parts.empty())
        return {};
    return profile.strings.intern(validUtf8(join(parts, " ")));
}

} // namespace layerscope::paddle
