#include "core/readers/openvino/assemble.h"

#include "core/readers/common/averages.h"
#include "core/readers/common/devices.h"
#include "core/readers/openvino/execgraph.h"
#include "core/readers/openvino/extension.h"
#include "core/readers/openvino/log.h"
#include "core/readers/openvino/origins.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::openvino {
namespace {

/// By the kernels of the whole run, or under HETERO by those of each subgraph.
void setDevices(bool isGpuGraph, std::vector<LayerRow> &rows)
{
    std::map<std::string_view, std::string_view> devices;
    for (const LayerRow &row : rows) {
        const std::string &kernel = row.layer.tactic;
        std::string_view &device = devices[subgraphPrefixOf(row.layer.name)];
        if (isGpuGraph || contains(kernel, "gpu") || startsWithAny(kernel, {"jit:", "ocl:"}))
            device = "GPU";
        else if (device.empty() && startsWithAny(kernel, {"jit_", "brg", "gemm_", "acl", "ref"}))
            device = "CPU";
    }
    for (LayerRow &row : rows) {
        row.layer.device = devices.at(subgraphPrefixOf(row.layer.name));
        row.layer.processor = processorNamed(row.layer.device);
    }
}

void classify(LayerRow &row)
{
    Layer &layer = row.layer;
    layer.movesData = isAnyOf(layer.type, {"Reorder", "Convert", "Transpose", "Permute"});
    layer.inserted = layer.type == "Reorder";
    if (layer.inserted)
        row.nodeNames.clear();
}

Table figuresOf(const std::vector<LayerRow> &rows, std::optional<int64_t> iterations)
{
    TableBuilder builder;
    for (const LayerRow &row : rows) {
        const std::optional<int64_t> calls = row.micros ? iterations : std::nullopt;
        builder.addRow().set(col::calls.onRequest().unsummed(), calls);
        builder.set(col::total.onRequest(), calls ? scaled(row.micros, static_cast<double>(*calls)) : Number());
        builder.set(col::avg, row.micros).set(col::percent, {});
        builder.set(col::inputBytes, row.inputBytes).set(col::outputBytes, row.outputBytes);
        builder.set(col::weightBytes, row.weightBytes).set(col::macs, row.macs);
    }
    Table figures = builder.finish();
    addShareOf(col::avg, figures);
    return figures;
}

class RunReader
{
public:
    RunReader(const RunSource &run, Profile &profile, const Task &task)
        : m_files(run.files), m_profile(profile), m_diagnostics(profile.diagnostics), m_task(task)
    {}

    FormatExtensionPtr read()
    {
        if (const auto file = m_files.first(Kind::Log))
            m_log = readLog(*file, m_diagnostics, m_task);
        const RunFacts facts = readFacts();
        std::vector<LayerRow> rows = readRows();
        setDevices(m_graph && m_graph->isOfGpu(), rows);
        std::ranges::for_each(rows, classify);

        Figures figures{.layers = figuresOf(rows, facts.iterations),
                        .iterations = facts.iterations,
                        .medianMicros = facts.medianMicros,
                        .throughput = facts.throughput};
        addLayers(std::move(rows));
        findServedLayers(m_profile.network);
        markHandOvers(m_profile.network);
        layEndToEnd(
            figures.layers, col::avg,
            "Average times in whole microseconds, laid end to end; not a recording. Their sum is not the latency.",
            m_profile);
        m_profile.costModel.figures = CostModel::Figures::StepAverages;
        addAdvice(figures.layers);
        return makeExtension(m_profile, std::move(figures));
    }

private:
    RunFacts readFacts()
    {
        RunFacts facts;
        if (const auto file = m_files.first(Kind::Facts))
            facts = readRunFacts(*file, m_diagnostics, m_task);
        if (!facts.iterations)
            facts.iterations = m_log.facts.iterations;
        if (!facts.medianMicros)
            facts.medianMicros = m_log.facts.medianMicros;
        if (!facts.throughput)
            facts.throughput = m_log.facts.throughput;
        appendAll(m_profile.info.facts, m_log.facts.sections);
        appendAll(m_profile.info.facts, facts.sections);
        return facts;
    }

    void readCounters()
    {
        const auto log = m_files.first(Kind::Log);
        if (const auto report = m_files.first(Kind::Report)) {
            CounterBlocks blocks = readCounterReport(*report, m_diagnostics, m_task);
            const bool hasOnlyFirst = blocks.size() == 1 && blocks.front().counters.size() == 1 &&
                                      blocks.front().counters.front().status != PerfCounter::Status::Executed;
            if (!hasOnlyFirst) {
                m_counterFile = report->path();
                m_counted = layersOf(std::move(blocks), m_counterFile, m_diagnostics);
                return;
            }
            const std::string cause = "It holds only the first counter, as the average JSON report of the Python "
                                      "benchmark_app does. Record again as CSV, without -json_stats.";
            if (!log && !m_graph)
                throw FileError(report->path(), cause);
            m_diagnostics.warn(report->path(), cause);
        }
        if (log) {
            m_counterFile = log->path();
            m_counted = layersOf(std::move(m_log.blocks), m_counterFile, m_diagnostics);
        }
    }

    std::vector<LayerRow> rowsOfGraph(ExecGraph &graph)
    {
        if (!graph.hasTimes()) {
            readCounters();
            if (const Names lost = graph.takeTimesFrom(m_counted.rows); !lost.empty())
                m_diagnostics.warn(m_counterFile,
                                   fmt::format("The graph has no layer for {}, whose time is left out: {}. A log cuts "
                                               "long names, and a report does not.",
                                               counted(lost.size(), "counter"), joinSome(lost, 3)));
        } else {
            checkLogFits(graph);
        }
        return graph.rows();
    }

    /// The log gives the latency, so one that was left over from another model would mislead.
    void checkLogFits(const ExecGraph &graph)
    {
        const auto log = m_files.first(Kind::Log);
        if (log && !m_log.blocks.empty() && !graph.hasMostOf(m_log.blocks.back()))
            m_diagnostics.warn(log->path(),
                               "Most of its counters are no layers of the graph beside it, so it is probably of "
                               "another model, and the latency with it. Give each recording its own folder.");
    }

    std::vector<LayerRow> readRows()
    {
        std::vector<LayerRow> rows;
        if (const auto file = m_files.first(Kind::Graph)) {
            m_mainFile = file->path();
            rows = rowsOfGraph(m_graph.emplace(readNet(*file, m_diagnostics, m_task)));
        } else {
            readCounters();
            m_mainFile = m_counterFile;
            rows = std::move(m_counted.rows);
        }
        if (rows.empty())
            throw FileError(m_mainFile,
                            fmt::format("it holds no whole layer or counter. Record them with:\n{}", recipe));
        return rows;
    }

    std::optional<InputFile> modelFile() const
    {
        const auto onnx = m_files.first(Kind::OnnxModel);
        return onnx ? onnx : m_files.first(Kind::IrModel);
    }

    OnnxModel readModel(const InputFile &file) const
    {
        if (m_files.first(Kind::OnnxModel))
            return readOnnxModel(file, m_diagnostics, m_task);
        return modelOf(readNet(file, m_diagnostics, m_task));
    }

    void addLayers(std::vector<LayerRow> rows)
    {
        const std::optional<InputFile> file = modelFile();
        std::optional<ModelOrigins> model;
        if (file)
            findOriginsInModel(model.emplace(readModel(*file), m_profile), rows);
        else
            makeOriginsOfNames(m_graph ? Names() : m_counted.strayNames, rows, m_profile);
        for (LayerRow &row : rows)
            m_profile.network.layers.add(std::move(row.layer));

        const bool modelFits = file && model && model->checkFit(*file);
        if (m_graph)
            m_graph->drawIn(m_profile);
        else if (model && modelFits)
            model->linkLayers();
    }

    void addAdvice(const Table &figures)
    {
        const size_t untimed = figures.rowCount - figures.numbers(col::avg).size();
        if (untimed == figures.rowCount)
            m_diagnostics.warn(m_mainFile, "No layer has a time: profiling was off. Run benchmark_app with -pc.");
        else if (untimed > 0)
            m_diagnostics.note(m_mainFile, fmt::format("No time is given for {}. On a CPU that also means less than "
                                                       "1 µs on average.",
                                                       counted(untimed, "layer")));
        if (m_counted.requestCount > 1)
            m_profile.addFact("Counters", "Infer requests averaged", std::to_string(m_counted.requestCount));

        Names advice;
        if (!m_graph) {
            advice.emplace_back(m_counted.showsFusion ? "Counters name only some of the fused nodes."
                                                      : "Sorted counters do not show what was fused.");
            advice.emplace_back("For all of them, and for sizes, add the graph that benchmark_app writes with "
                                "-exec_graph_path exec_graph.xml.");
            m_diagnostics.note(m_mainFile, join(advice, " "));
        }
        if (!modelFile())
            advice.emplace_back("The .onnx or the IR beside the profile tells your nodes from those that OpenVINO made "
                                "up, and adds the ones that vanished.");
        m_profile.network.originAdvice = join(advice, " ");
    }

    const RunFiles &m_files;
    Profile &m_profile;
    Diagnostics &m_diagnostics;
    const Task &m_task;
    Log m_log;
    std::optional<ExecGraph> m_graph;
    CountedLayers m_counted;
    std::string m_counterFile;
    /// The one that the layers come from.
    std::string m_mainFile;
};

} // namespace

FormatExtensionPtr readRun(const RunSource &run, Profile &profile, const Task &task)
{
    return RunReader(run, profile, task).read();
}

} // namespace layerscope::openvino
