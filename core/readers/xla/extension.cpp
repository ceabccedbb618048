#include "core/readers/xla/extension.h"

#include "core/analysis/tables/steptables.h"
#include "core/readers/xla/findings.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

namespace layerscope::xla {

namespace {

constexpr ColumnSpec costOfStep =
    col::total.meaning("step").labelled("Time of its layers").aggregatedAs(Aggregation::Sum);

/// For the rows of `steps`.
std::vector<Value> costsOfSteps(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<Nanos> sums(profile.timeline.steps.size());
    for (const LayerCall &call : profile.calls.layers) {
        if (const std::optional<size_t> step = analysis.filter().steps().stepOf(call.event))
            addTime(sums[*step], call.cost);
    }
    return microsOfShownSteps(analysis, sums);
}

/// None unless the event that starts at this place of the file is on the line.
std::optional<Fields> statsAt(size_t offset, const XPlane &plane, const XLine &line)
{
    constexpr size_t longestValue = 2000;
    std::optional<Fields> fields;
    plane.forEachEventWhile(line, [&](const XEvent &event) {
        if (event.offset != offset)
            return event.offset < offset;
        fields.emplace();
        for (const std::vector<XStat> *stats : {&event.stats, &event.metadata->stats}) {
            for (const XStat &stat : *stats) {
                // Those with an underscore only tie events together.
                if (!stat.name.starts_with('_'))
                    fields->push_back({.name = validUtf8(stat.name), .value = elideMiddle(stat.text(), longestValue)});
            }
        }
        return false;
    });
    return fields;
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, InputFile file, IdVector<EventId, uint32_t> offsets, Layers layers)
        : FormatExtension(profile), m_file(std::move(file)), m_offsets(std::move(offsets)), m_layers(std::move(layers))
    {}

    std::vector<Metric> metrics() const override { return {isOnGpu() ? Metric::deviceTime() : Metric::layerTime()}; }
    Table layerColumns(const Analysis &) const override { return m_layers.columns; }
    bool explainsGaps() const override { return isOnGpu(); }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::steps && table.rowCount > 0)
            table.add(costOfStep, costsOfSteps(analysis));
        else if (id == tables::summary && percentMissedBySteps(m_profile))
            table.add(col::stepMedian, std::vector<Value>());
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::origins || id == tables::sourceLines)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems || id == tables::gaps || id == tables::gapCauses)
            return isOnGpu() ? "" : "Only a GPU has kernels below its instructions.";
        if (id == tables::steps)
            return "Put each iteration in jax.profiler.StepTraceAnnotation(\"train\", step_num=i), and wait for its "
                   "result there.";
        if (id == tables::blocks && !hasScopes())
            return "Flax modules and jax.named_scope give the operations their blocks.";
        return {};
    }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        addCompilerFindings(analysis, m_layers, findings);
    }

    Fields eventDetails(EventId event, const Task &task) const override
    {
        if (!m_offsets.has(event))
            return {};
        if (m_file.changedOnDisk())
            throw FileError(m_file.path(), "it has changed since it was opened.");
        Diagnostics ignored;
        const XSpace space(m_file, ignored, task);
        for (const XPlane &plane : space.planes()) {
            for (const XLine &line : plane.lines()) {
                task.check();
                if (std::optional<Fields> fields = statsAt(m_offsets[event], plane, line))
                    return std::move(*fields);
            }
        }
        return {};
    }

private:
    bool isOnGpu() const { return !m_profile.calls.items.empty(); }

    /// Other than those of the functions that were compiled.
    bool hasScopes() const
    {
        const auto isAuthored = [](const std::string &scope) { return !scope.starts_with("jit("); };
        return std::ranges::any_of(m_profile.network.origins, [&](const Origin &origin) {
            return origin.path && std::ranges::any_of(*origin.path, isAuthored);
        });
    }

    InputFile m_file;
    IdVector<EventId, uint32_t> m_offsets;
    Layers m_layers;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, InputFile file, IdVector<EventId, uint32_t> offsets,
                                 Layers layers)
{
    return std::make_unique<Extension>(profile, std::move(file), std::move(offsets), std::move(layers));
}

} // namespace layerscope::xla
