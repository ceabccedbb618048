#pragma once

#include "core/model/builders.h"
#include "core/readers/openvino/counters.h"
#include "core/readers/openvino/netxml.h"

namespace layerscope::openvino {

/// The graph that `-exec_graph_path` writes.
class ExecGraph
{
public:
    explicit ExecGraph(Net net);

    bool hasTimes() const;
    bool isOfGpu() const { return m_net.name == "runtime_gpu_graph"; }
    /// Times the layers by name. Gives the names of the counters that ran but found no layer.
    Names takeTimesFrom(const std::vector<LayerRow> &counted);

    /// Whether it has layers for at least half of the counters that ran and whose names are whole.
    bool hasMostOf(const CounterBlock &block) const;

    /// In order of execution.
    std::vector<LayerRow> rows() const;
    /// For a profile whose layers are rows().
    void drawIn(Profile &profile) const;

private:
    void findConstants();
    bool isRow(size_t layer) const;
    LayerRow rowOf(size_t layer) const;

    Net m_net;
    /// Places in the net, in order of execution.
    std::vector<size_t> m_order;
    std::vector<Number> m_micros;
    std::vector<bool> m_isConstant;
};

} // namespace layerscope::openvino
