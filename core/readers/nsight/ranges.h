#pragma once

#include "core/support/text.h"

namespace layerscope::nsight {

/// What an NVTX range is.
enum class RangeKind : uint8_t {
    TimelineOnly,
    /// One run of a TensorRT engine.
    Inference,
    EngineLayer,
    /// The layer-wise markers of vLLM, SGLang and TensorRT-LLM.
    Module,
    OnnxNode,
    /// One that the user marked.
    Own,
    Library,
    Step,
    Operator,
};

/// What the text of a range in the default domain says.
struct RangeText {
    RangeKind kind;
    /// That of its row in a table.
    std::string name;
    /// An ONNX node's.
    std::string type = {};
};

/// Empty unless emit_nvtx() recorded them.
std::string inputShapesIn(std::string_view text);

/// The part of the text that tells its range's name. Unlike the whole, it is the same for many ranges.
std::string_view tellingPartOf(std::string_view text);
/// `isCut` says that emit_nvtx() had added to this part.
RangeText readRangeText(std::string_view part, bool isCut);

RangeKind kindInDomain(std::string_view domain, std::string_view text, bool isInInference);

} // namespace layerscope::nsight
