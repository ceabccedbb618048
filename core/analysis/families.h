#pragma once

#include "core/model/profile.h"

#include <array>

namespace layerscope {

/// What kind of work a device item does.
enum class Family : uint8_t {
    Matmul,
    Attention,
    Convolution,
    Normalization,
    Elementwise,
    Reduction,
    Communication,
    Copy,
    Other,
};
inline constexpr size_t familyCount = static_cast<size_t>(Family::Other) + 1;
std::string_view nameOf(Family family);

/// Such work is what a fused layer is built around.
constexpr bool isProduct(Family family)
{
    return family == Family::Matmul || family == Family::Attention || family == Family::Convolution;
}

/// Guesses from a kernel's name alone.
Family familyOfKernel(std::string_view name);
/// The same from an operator's name, or a layer's type.
Family familyOfOperator(std::string_view name);

/// The families of one run's device items, by name. It takes one pass over the tree's nodes.
class Families
{
public:
    explicit Families(const Profile &profile);

    /// That of the operators or layers that launch it, where they all tell the same; else a guess from its name.
    Family of(StringId item) const;

private:
    const Profile &m_profile;
    std::unordered_map<StringId, Family> m_known;
};

} // namespace layerscope
