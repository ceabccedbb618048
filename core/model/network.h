#pragma once

#include "core/model/fields.h"
#include "core/model/ids.h"
#include "core/model/pass.h"
#include "core/support/number.h"
#include "core/support/text.h"

#include <algorithm>
#include <string>
#include <string_view>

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

/// What goes in and what comes out, as text; empty where unknown.
struct Shapes {
    std::string input;
    std::string output;

    /// "1×3×8×8 → 1×16×8×8"; empty without an output.
    std::string text() const;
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

/// What kind of processor ran a layer. Layer::device has the format's own word for it.
enum class Processor : uint8_t { Unknown, Cpu, Gpu, OtherAccelerator };

/// Whether a layer is a module of the author's program, and how the recording names it.
enum class ModuleNaming : uint8_t {
    NoModule,
    /// `Linear_3`
    ByClass,
    /// `blocks.0.attn.qkv`
    ByAttribute,
    /// A range that the program marked. It is a block wherever it occurs, and not only where it first did.
    ByRange,
};

struct Layer {
    std::string name;
    /// A more telling name for the window, where the runtime's is a bare number.
    std::string alias = {};
    std::string type = {};
    std::string precision = {};
    std::string outputPrecision = {};
    std::string device = {};
    Processor processor = Processor::Unknown;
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
    /// It is a whole subgraph that another compiler took over, and the profile does not break it down.
    bool isOpaque = false;
    /// It ran, but the profile has no figure for it.
    bool unmeasured = false;
    /// It computes on quantised values, whatever `precision` says of its tensors.
    bool isQuantisedOperator = false;
    /// It does none of the model's arithmetic: a constant, an input queue, a summary writer.
    bool isBookkeeping = false;
    /// It proves that the accelerator stops to hand its data to the host.
    bool handsOverToHost = false;
    /// It was inserted into the accelerator's own program, so on the CPU it is a fall-back like any other layer.
    bool belongsOnAccelerator = false;

    /// Its call ends only once its device has finished, so its host time is more than that of launching.
    bool waitsForDevice = false;
    /// As the author named them. They identify a layer whose nodes have only numbers.
    Names weightNames = {};
    /// Further names that say where in the model it lies, such as the two ends of a subgraph that hides its nodes.
    Names placingNames = {};
    /// For an inserted layer: the name of the one that it was inserted for.
    std::string servedLayer = {};
    /// It converts that layer's output, rather than its input.
    bool followsServedLayer = false;
    /// Set where `type` is that of its origins: what the files call it, if anything, which is what scripts get.
    std::optional<std::string> recordedType = {};
    /// The source lines of a compiled layer that has no origins to give them.
    std::vector<SourcePosition> lines = {};
    ModuleNaming moduleNaming = ModuleNaming::NoModule;
    /// Set where the layer's origins say so; a framework's trace has its passes on the host instead.
    std::optional<Pass> pass = {};
    /// What groups it by scope, where neither its name nor its origins should.
    std::optional<Names> scopes = {};
    std::vector<Tensor> inputs = {};
    std::vector<Tensor> outputs = {};
    Fields fields = {};
    std::optional<SourcePosition> position = {};
    GroupId group = {};

    const std::string &shownName() const { return alias.empty() ? name : alias; }
    bool isModule() const { return moduleNaming != ModuleNaming::NoModule; }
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
    Shapes shapes = {};
    Fields fields = {};
    std::optional<SourcePosition> position = {};

    /// The module whose parameter it reads, such as `blocks.0.mlp.up`.
    std::string module = {};
    /// Set for a node of a compiled graph. The origins of one compilation stand together, in the order of its code.
    std::optional<size_t> compilation = {};

    /// The blocks that it lies in, outermost first, where its name does not read as a plain path.
    std::optional<Names> path = {};

    // Network::link() fills in the rest.
    std::vector<LayerId> layers = {};
    Fate fate = Fate::Untraced;
    GroupId group = {};

    const std::string &shownName() const { return module.empty() ? name : module; }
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

struct Network {
    IdVector<OriginId, Origin> origins;
    /// In order of execution.
    IdVector<LayerId, Layer> layers;
    IdVector<GroupId, FusionGroup> groups;
    Graph graph;
    /// Which file or flag would reveal origins, or make them exact.
    std::string originAdvice;

    bool hasPasses() const
    {
        return std::ranges::any_of(layers, [](const Layer &layer) { return layer.pass.has_value(); });
    }
    /// From the layers' origins, finds each origin's layers and fate, and the fusion groups.
    void link();
};

} // namespace layerscope
