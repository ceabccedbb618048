#pragma once

#include "core/io/inputfile.h"
#include "core/model/network.h"
#include "core/support/task.h"
#include "core/support/text.h"

#include <map>

// What trtexec's files say, before layers and timings are joined.
namespace layerscope::tensorrt {

/// trtexec gives all its times in milliseconds.
inline constexpr double microsPerMilli = 1000;

struct EngineLayer {
    std::string name;
    /// False for a bare name.
    bool detailed = false;
    std::vector<Tensor> inputs = {};
    std::vector<Tensor> outputs = {};
    std::vector<Tensor> constants = {};
    /// Every other key; what is no string is JSON text.
    Fields fields = {};

    std::string field(std::string_view key) const;
    std::string type() const;
};

struct Timing {
    std::string name;
    Number totalUs;
    Number averageUs;
    Number medianUs;
};

struct Timings {
    std::vector<Timing> layers;
    std::optional<int64_t> iterations;
};

struct LayerList {
    std::vector<EngineLayer> layers;
    Names bindings;
};

struct Log {
    LayerList dumped;
    std::vector<EngineLayer> verbose;
    std::optional<Timings> table;
    std::vector<Section> facts;
    Number medianLatencyUs;
    std::string firstError;
};

struct ElementType {
    std::string_view precision;
    double bytes;
};

/// From a word such as `Half`, or a phrase that holds one.
std::optional<ElementType> elementType(std::string_view text);
Number elementCount(const Tensor &tensor);
/// Of the first tensor; none where it is unknown or dynamic. A negative axis counts from the end.
std::optional<int64_t> extentOfFirst(const std::vector<Tensor> &tensors, ptrdiff_t axis);
Tensor makeTensor(std::string name, std::optional<std::vector<int64_t>> extents, std::string_view type,
                  std::string layout);

LayerList readLayerFile(const InputFile &file, Diagnostics &diagnostics, const Task &task);
/// The file itself; or where a script has appended several exports to one file, each of those.
std::vector<InputFile> exportsIn(const InputFile &file);
Timings readTimings(const InputFile &file, Diagnostics &diagnostics, const Task &task);
Log readLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);

/// The optimisation profile that a name belongs to; 0 if it says none.
size_t optimisationProfile(std::string_view name);
std::string withoutProfileMark(std::string_view name);

} // namespace layerscope::tensorrt
