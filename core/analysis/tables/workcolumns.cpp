#include "core/analysis/tables/workcolumns.h"

#include "core/analysis/work/bandwidth.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

/// Null for a row without counted calls.
using SumOfRow = std::function<const WorkSum *(size_t row)>;

template <class Read>
void addColumn(Table &table, const ColumnSpec &spec, const SumOfRow &sumOf, Read read)
{
    table.add(spec, [sumOf, read](size_t row) -> Value {
        const WorkSum *sum = sumOf(row);
        return sum ? Value(std::invoke(read, *sum)) : Value();
    });
}

void addRates(Table &table, const SumOfRow &sumOf)
{
    addColumn(table, col::intensity, sumOf, &WorkSum::intensity);
    addColumn(table, col::macRate, sumOf, &WorkSum::macRate);
    addColumn(table, col::byteRate, sumOf, &WorkSum::byteRate);
}

void addVerdict(Table &table, const SumOfRow &sumOf, Shown shown)
{
    const auto asShown = [shown](const ColumnSpec &spec) { return shown == Shown::Main ? spec : spec.onRequest(); };
    addColumn(table, asShown(col::peakPercent), sumOf, &WorkSum::peakPercent);
    addColumn(table, asShown(col::bound), sumOf,
              [](const WorkSum &sum) { return sum.bound() ? Value(nameOf(*sum.bound())) : Value(); });
}

void addAmounts(Table &table, const SumOfRow &sumOf, const std::function<Number(size_t row)> &callsOf)
{
    const auto addPerCall = [&](const ColumnSpec &spec, Number WorkSum::*amount) {
        table.add(spec.unsummed(), [sumOf, callsOf, amount](size_t row) {
            const WorkSum *sum = sumOf(row);
            return sum ? quotient(sum->*amount, callsOf(row)) : Number();
        });
    };
    addPerCall(col::macs.labelled("MACs per call"), &WorkSum::macs);
    addColumn(table, col::sumMacs, sumOf, &WorkSum::macs);
    addPerCall(col::totalBytes.labelled("Bytes per call"), &WorkSum::bytes);
}

std::string_view labelOfAllMacs(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    if (!profile.costModel.lacksCalls())
        return "MACs of the counted calls";
    const bool hasSubgraphs =
        std::ranges::any_of(profile.network.layers, &Layer::isOpaque) || analysis.offers(tables::deviceItems);
    return hasSubgraphs ? "MACs outside subgraphs" : "MACs of one inference";
}

} // namespace

void addWorkOfLayers(const Analysis &analysis, Table &layers)
{
    if (!analysis.format().countsWork())
        return;
    const SumOfRow sumOf = [&analysis, subjects = layers.subjects](size_t row) {
        return &analysis.work().ofLayers[subjects(row).front().layer()];
    };
    // A run of averages has its amounts and rates ready-made.
    if (const Column *calls = layers.find(col::calls); calls && !analysis.profile().costModel.lacksCalls()) {
        addAmounts(layers, sumOf, [read = calls->value](size_t row) { return read(row).number(); });
        addRates(layers, sumOf);
    }
    addVerdict(layers, sumOf, Shown::Main);
}

void addWorkOfOperators(const Analysis &analysis, Table &operators)
{
    if (!analysis.format().countsWork() || analysis.profile().costModel.lacksCalls())
        return;
    const Column *shapes = operators.find(col::inputShapes);
    const SumOfRow sumOf = [&analysis, subjects = operators.subjects](size_t row) -> const WorkSum * {
        const Ref subject = subjects(row).front();
        if (!subject.callWithShapes())
            return pointerTo(analysis.work().ofOperators, subject.name());
        const OperatorCall &call = analysis.profile().calls.operators[subject.callWithShapes().index()];
        return call.shapes ? pointerTo(analysis.work().ofShapes, std::pair(call.name, call.shapes)) : nullptr;
    };
    // By name alone they mix unlike calls, and the plain table should not wait for the file to be read again.
    const Shown shown = shapes ? Shown::Main : Shown::OnRequest;
    addAmounts(operators, sumOf, [sumOf](size_t row) { return static_cast<double>(sumOf(row)->calls); });
    operators.find(col::macs)->spec.shown = shown;
    addRates(operators, sumOf);
    addVerdict(operators, sumOf, shown);
}

void addWorkOfBlocks(const Analysis &analysis, Table &blocks)
{
    if (!analysis.format().countsWork())
        return;
    const SumOfRow sumOf = [&analysis, subjects = blocks.subjects](size_t row) {
        return &analysis.workOfBlocks()[subjects(row).front().block()];
    };
    addColumn(blocks, col::sumMacs.labelled("MACs").aggregatedAs(Aggregation::Inclusive), sumOf, &WorkSum::macs);
    addColumn(blocks, {"sum_bytes", "Bytes moved", Unit::Bytes, Aggregation::Inclusive}, sumOf, &WorkSum::bytes);
    if (!analysis.isInCycles()) {
        addColumn(blocks, {"counted_us", "Time of the counted work", Unit::Micros, Aggregation::Inclusive}, sumOf,
                  &WorkSum::time);
        addRates(blocks, sumOf);
    }
    addVerdict(blocks, sumOf, Shown::OnRequest);
}

void addWorkOfRun(const Analysis &analysis, Table &summary)
{
    if (!analysis.format().countsWork() && !analysis.countsCycles())
        return;
    const auto add = [&](const ColumnSpec &spec, auto read) {
        summary.add(spec, [&analysis, read](size_t) -> Value { return read(analysis); });
    };
    if (!analysis.isInCycles()) {
        add(col::sumMacs.labelled(labelOfAllMacs(analysis)).unsummed(),
            [](const Analysis &of) { return of.work().all.macs; });
    }
    add({"peaks_of", "Peaks are those of"}, [](const Analysis &of) {
        const GpuSheet *sheet = of.work().peaks.sheet;
        return sheet ? Value(sheet->name) : Value();
    });
    add({"memory_bound_percent", "Cost bound by memory", Unit::Percent}, [](const Analysis &of) {
        const WorkSums &work = of.work();
        return work.hasVerdict() ? percentOf(work.memoryBound.value_or(0), of.timeCost()) : Number();
    });
    if (analysis.isInCycles()) {
        add({"bandwidth_bound_percent", "Cycles near the DDR limit, estimated", Unit::Percent},
            [](const Analysis &of) { return bandwidthUseOf(of).percent; });
    }
}

} // namespace layerscope
