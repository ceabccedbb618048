#pragma once

#include "core/model/ids.h"
#include "core/model/value.h"

// The network as its author wrote it (origins), and as the runtime executed it (layers).
namespace layerscope {

struct Tensor {
    std::string name = {};
    /// A negative extent is dynamic.
    std::optional<std::vector<int64_t>> extents = {};
    std::string precision = {};
    std::string layout = {};
    Number bytes = {};

    /// "32×3×224×224"; empty where the shape is unknown.
    std::string shapeText() const;
    /// "32×3×224×224 FP16".
    std::string summary() const;
};

struct SourcePosition {
    std::string file;
    int64_t line = 0;
    std::string function;

    auto operator<=>(const SourcePosition &) const = default;
};

/// How the origins of a layer are known.
enum class Evidence : uint8_t {
    /// Nothing tells; `origins` is null.
    Unknown,
    /// The runtime wrote them down.
    Recorded,
    /// Worked out exactly, from the graphs before and after optimisation.
    Derived,
    ReadFromName,
    Estimated,
};

enum class Fate : uint8_t { Kept, Fused, Split, Folded, Removed, Untraced };

std::string_view nameOf(Evidence evidence);
std::string_view nameOf(Fate fate);

struct Layer {
    std::string name;
    /// A more telling name for the window, where the runtime's is a bare number.
    std::string alias = {};
    std::string type = {};
    std::string precision = {};
    std::string outputPrecision = {};
    std::string device = {};
    std::string tactic = {};

    std::vector<OriginId> origins = {};
    /// Probably inside it too; kept apart from `origins`, and charged nothing.
    std::vector<OriginId> estimatedOrigins = {};
    Evidence evidence = Evidence::Unknown;
    /// What to know about this layer's origins, and what would make them exact.
    std::string originAdvice = {};
    /// The runtime added it; the author wrote nothing like it.
    bool inserted = false;
    /// It only moves, re-lays or converts data.
    bool movesData = false;
    /// It ran, but the profile has no figure for it.
    bool unmeasured = false;

    std::vector<Tensor> inputs = {};
    std::vector<Tensor> outputs = {};
    Fields fields = {};
    std::optional<SourcePosition> position = {};
    GroupId group = {};

    const std::string &shownName() const { return alias.empty() ? name : alias; }
    /// "FP16", or "INT8 → FP32" where input and output differ.
    std::string precisionText() const;
};

struct Origin {
    std::string name;
    std::string type = {};
    std::optional<int64_t> uid = {};
    /// Its place in the model file.
    std::optional<size_t> index = {};
    /// Its fate if no layer holds it.
    Fate absence = Fate::Untraced;
    /// Origins that the files declare fused with it, whatever the layers say.
    std::vector<OriginId> partners = {};
    std::string shapes = {};
    Fields fields = {};
    std::optional<SourcePosition> position = {};

    // Profile::finish() fills in the rest.
    std::vector<LayerId> layers = {};
    Fate fate = Fate::Untraced;
    GroupId group = {};
};

/// A connected part of the relation between origins and layers.
struct FusionGroup {
    std::vector<OriginId> origins;
    std::vector<LayerId> layers;
};

/// The executed network, for drawing.
struct Graph {
    struct Vertex {
        std::string name;
        /// None for an input or output of the network.
        std::optional<Ref> subject = {};
    };
    struct Edge {
        size_t from;
        size_t to;
        Tensor tensor = {};
    };
    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
};

} // namespace layerscope
