#pragma once

#include "core/model/profile.h"
#include "core/readers/litert/modelfile.h"
#include "core/readers/litert/rownames.h"
#include "core/table/table.h"

namespace layerscope::litert {

/// The first operator row that does not write what the model's operator of its number does.
const MainRow *firstMisfit(const std::vector<MainRow> &rows, const ModelGraph &model);

/// Which operators of a fitting model each row ran. Row n is layer n.
class ModelMatch
{
public:
    ModelMatch(const std::vector<MainRow> &rows, ModelGraph model);

    /// Adds the model's origins, and gives the layers theirs, with their tensors. Draws the graph if every operator has
    /// a layer.
    void describeLayers(Profile &profile) const;
    /// Sets the bytes and MACs in the builder's last row.
    void setSizes(size_t row, TableBuilder &builder) const;

private:
    void pairInnerRows(const std::vector<MainRow> &rows);
    void addTensors(const ModelGraph::Operator &op, Layer &layer) const;
    void drawGraph(Profile &profile) const;

    ModelGraph m_model;
    /// For each row that is one operator, and for each operator that a row ran.
    std::vector<std::optional<size_t>> m_operatorOfRow;
    std::vector<LayerId> m_layerOfOperator;
    bool m_isPaired = false;
};

} // namespace layerscope::litert
