#include "core/readers/tensorflow/extension.h"

#include "core/analysis/analysis.h"
#include "core/readers/common/devices.h"

namespace layerscope::tensorflow {

namespace {

constexpr ColumnSpec opTime{"op_us", "Op time", Unit::Micros, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec execTime{"exec_us", "Exec time", Unit::Micros, Aggregation::Sum};

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Table layerBytes, IdVector<EventId, Number> opTimes)
        : FormatExtension(profile), m_layerBytes(std::move(layerBytes)), m_opTimes(std::move(opTimes))
    {}

    std::vector<Metric> metrics() const override { return metricsOfLayers(m_profile); }
    Table layerColumns(const Analysis &) const override { return m_layerBytes; }

    void amendTable(TableId id, const Analysis &, Table &table) const override
    {
        if (id != tables::events)
            return;
        addExecutionColumn(table, col::device, [](EventId, const Layer &layer) { return layer.device; });
        addExecutionColumn(table, opTime, [this](EventId event, const Layer &) { return m_opTimes[event]; });
        addExecutionColumn(table, execTime, [this](EventId event, const Layer &) {
            return toMicros(m_profile.timeline.events.duration[event]);
        });
        addPositionColumn(table, col::file, &SourcePosition::file);
        addPositionColumn(table, col::line, &SourcePosition::line);
        addPositionColumn(table, col::function, &SourcePosition::function);
    }

    std::vector<CallMeasure> callMeasures(CallList list) const override
    {
        if (list != CallList::Layers)
            return {};
        return {{.spec = col::opTotal.onRequest(),
                 .value = [this](size_t call) { return m_opTimes[m_profile.calls.layers[call].event]; }}};
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::origins)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems)
            return "On a GPU, record with trace_level=FULL_TRACE or the profiler, with CUPTI on the library path.";
        if (id == tables::sourceLines)
            return "Write tfprof_log beside the profile with tf.profiler.write_op_log(), or save with "
                   "save_debug_info=True.";
        return {};
    }

private:
    /// The column is null for events that are no execution of a layer.
    void addExecutionColumn(Table &events, const ColumnSpec &spec,
                            std::function<Value(EventId, const Layer &)> read) const
    {
        events.add(spec, [this, read = std::move(read), subjects = events.subjects](size_t row) -> Value {
            const EventId event = subjects(row).front().event();
            if (!m_opTimes[event])
                return {};
            const Node &node = m_profile.calls.nodes[m_profile.timeline.events.node[event]];
            return read(event, m_profile.network.layers[node.layer]);
        });
    }

    template <class T>
    void addPositionColumn(Table &events, const ColumnSpec &spec, T SourcePosition::*member) const
    {
        addExecutionColumn(events, spec, [member](EventId, const Layer &layer) {
            if (!layer.position)
                return Value();
            return Value((*layer.position).*member);
        });
    }

    Table m_layerBytes;
    IdVector<EventId, Number> m_opTimes;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Table layerBytes, IdVector<EventId, Number> opTimes)
{
    return std::make_unique<Extension>(profile, std::move(layerBytes), std::move(opTimes));
}

} // namespace layerscope::tensorflow
