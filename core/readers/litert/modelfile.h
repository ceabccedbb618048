#pragma once

#include "core/readers/common/tensors.h"
#include "core/readers/probe.h"

namespace layerscope::litert {

/// One graph of a `.tflite` model.
struct ModelGraph {
    struct Operator {
        enum class Product : uint8_t { None, Convolution, TransposedConvolution, FullyConnected };

        Product product = Product::None;
        /// Places among the tensors.
        std::vector<size_t> inputs = {};
        std::vector<size_t> outputs = {};
    };

    std::vector<Tensor> tensors;
    std::vector<size_t> inputs;
    std::vector<Operator> operators;
    /// For each tensor: nothing writes it, and it is no input of the graph.
    std::vector<bool> isWeight;

    Names outputNamesOf(const Operator &op) const;
};

bool isModelFile(const Probe &probe);
/// None, with a warning, if the file is damaged or lacks that graph.
std::optional<ModelGraph> readModelGraph(const InputFile &file, size_t graph, Diagnostics &diagnostics,
                                         const Task &task);

} // namespace layerscope::litert
