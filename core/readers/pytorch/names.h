#pragma once

#include "core/model/profile.h"
#include "core/support/text.h"

namespace layerscope::pytorch {

// What PyTorch says only through names.

/// The ATen operators in the name of a kernel that torch.compile made. A heuristic: it may cut an unknown name in two.
std::optional<Names> fusedOperators(std::string_view kernel);
/// Reads `FILE(LINE): FUNCTION`, unless the file is PyTorch's or Python's own.
std::optional<SourcePosition> userFrame(std::string_view frame);
/// The path has forward slashes.
bool isUsersFile(std::string_view path);
/// How the name of each evaluation of an autograd node starts.
inline constexpr std::string_view evaluationMark = "autograd::engine::evaluate_function";
bool isBackwardNode(std::string_view name);
bool isOptimizerStep(std::string_view name);
/// How vLLM and SGLang mark an iteration.
bool isServingStep(std::string_view name);
/// The key in `## Call CompiledFxGraph KEY ##`.
std::optional<std::string_view> compiledGraphKey(std::string_view name);

struct ModuleKey {
    std::string name;
    std::string type;
    ModuleNaming naming = ModuleNaming::ByClass;

    auto operator<=>(const ModuleKey &) const = default;
};
/// Reads `nn.Module: NAME (CLASS)`.
std::optional<ModuleKey> annotatedModule(std::string_view name);

/// The number in `rank_3` or `rank3`.
std::optional<int64_t> rankInName(std::string_view fileName);

/// In the name of each call that launches a CUDA or HIP graph.
inline constexpr std::string_view graphLaunchMark = "GraphLaunch";
/// Whether the host launched any kernel, recorded or not.
bool launchesKernels(const Profile &profile);
/// Whether the name of any event holds this text.
bool hasNameWith(const Profile &profile, std::string_view part);

} // namespace layerscope::pytorch
