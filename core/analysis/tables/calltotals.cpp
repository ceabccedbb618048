#include "core/analysis/tables/calltotals.h"

#include "core/support/errors.h"

namespace layerscope {

CallTotals::CallTotals(const Analysis &analysis, size_t rowCount)
    : m_analysis(analysis), m_events(analysis.profile().timeline.events),
      m_hasItems(!analysis.profile().calls.items.empty()),
      m_callsRunOnDevice(analysis.profile().costModel.callsRunOnDevice),
      m_rows(std::make_shared<std::vector<Row>>(rowCount))
{}

void CallTotals::addMeasures(const std::vector<CallMeasure> &measures, size_t call, std::span<Sum> sums)
{
    for (size_t i = 0; i < measures.size(); ++i) {
        if (const Number value = measures[i].value(call)) {
            sums[i].value += *value;
            ++sums[i].count;
        }
    }
}

void CallTotals::Row::add(const Row &later)
{
    if (calls() == 0)
        firstCall = later.firstCall;
    for (const auto tally : {&Row::own, &Row::host, &Row::device, &Row::kernel, &Row::launched})
        (this->*tally).add(later.*tally);
    addTime(hostSelf, later.hostSelf);
    addTime(deviceSelf, later.deviceSelf);
}

void CallTotals::merge(const std::vector<PartSums> &parts, const std::vector<CallMeasure> &measures,
                       const std::function<size_t(uint64_t key)> &rowOf)
{
    for (const CallMeasure &measure : measures)
        m_measures.push_back({.measure = measure, .rows = {}});
    const std::span<MeasureSums> sums = std::span(m_measures).last(measures.size());
    for (const PartSums &part : parts) {
        for (size_t own = 0; own < part.rows.size(); ++own) {
            const size_t row = rowOf(part.keys.keyAt(own));
            m_rows->resize(std::max(m_rows->size(), row + 1));
            (*m_rows)[row].add(part.rows[own]);
            for (size_t i = 0; i < sums.size(); ++i) {
                sums[i].rows.resize(m_rows->size());
                sums[i].rows[row].value += part.measures[own * sums.size() + i].value;
                sums[i].rows[row].count += part.measures[own * sums.size() + i].count;
            }
        }
    }
}

template <class Call>
void CallTotals::addHostCall(Row &row, const Call &call) const
{
    if (m_callsRunOnDevice) {
        row.device.add(m_analysis.filter().lengthOf(call.event));
        return addTime(row.deviceSelf, call.hostSelf);
    }
    if (m_events.role[call.event] != Role::Replayed)
        row.host.add(m_analysis.filter().lengthOf(call.event));
    addTime(row.hostSelf, call.hostSelf);
    if (hasDeviceTime(call.event)) {
        row.device.add(call.deviceTotal);
        addTime(row.deviceSelf, call.deviceSelf);
    }
}

void CallTotals::addCall(Row &row, const LayerCall &call) const
{
    row.own.add(call.cost);
    if (!m_analysis.profile().costModel.callsAreLaidEndToEnd)
        addHostCall(row, call);
}

void CallTotals::addCall(Row &row, const OperatorCall &call) const
{
    addHostCall(row, call);
    if (hasDeviceTime(call.event))
        row.kernel.add(call.kernelTotal);
}

void CallTotals::addCall(Row &row, const ItemCall &call) const
{
    const Nanos length = m_analysis.filter().partOf(call).length();
    row.own.add(length);
    if (!call.isEarlier)
        row.launched.add(length);
}

void CallTotals::addTally(Table &table, Tally Row::*tally, const TallyColumns &columns) const
{
    const auto tallyAt = [rows = m_rows, tally](size_t row) -> const Tally & { return (*rows)[row].*tally; };
    table.add(columns.total, [tallyAt](size_t row) { return tallyAt(row).total(); });
    table.add(columns.average, [tallyAt](size_t row) { return tallyAt(row).average(); });
    table.add(columns.least, [tallyAt](size_t row) { return tallyAt(row).min(); });
    table.add(columns.greatest, [tallyAt](size_t row) { return tallyAt(row).max(); });
}

void CallTotals::addCallsColumn(Table &table) const
{
    LAYERSCOPE_ASSERT(table.rowCount == rowCount());
    table.add(col::calls, [rows = m_rows](size_t row) { return (*rows)[row].calls(); });
}

void CallTotals::addOwnColumns(Table &table) const
{
    addTally(table, &Row::own, {.total = col::total, .average = col::avg, .least = col::min, .greatest = col::max});
}

void CallTotals::addLaunchedColumn(Table &table) const
{
    table.add(col::launched, [rows = m_rows](size_t row) { return (*rows)[row].launched.total(); });
}

void CallTotals::addHostAndDeviceColumns(Table &table) const
{
    // Each self time stands right after its total. Adding the total a second time leaves it in its place.
    table.add(col::hostTotal, [rows = m_rows](size_t row) { return (*rows)[row].host.total(); });
    table.add(col::hostSelf, [rows = m_rows](size_t row) { return (*rows)[row].host.ifAny((*rows)[row].hostSelf); });
    addTally(table, &Row::host,
             {.total = col::hostTotal, .average = col::hostAvg, .least = col::hostMin, .greatest = col::hostMax});
    table.add(col::deviceTotal, [rows = m_rows](size_t row) { return (*rows)[row].device.total(); });
    table.add(col::deviceSelf,
              [rows = m_rows](size_t row) { return (*rows)[row].device.ifAny((*rows)[row].deviceSelf); });
    addTally(
        table, &Row::device,
        {.total = col::deviceTotal, .average = col::deviceAvg, .least = col::deviceMin, .greatest = col::deviceMax});
    addTally(
        table, &Row::kernel,
        {.total = col::kernelTotal, .average = col::kernelAvg, .least = col::kernelMin, .greatest = col::kernelMax});
}

void CallTotals::addMeasureColumns(Table &table) const
{
    for (const auto &[measure, rows] : m_measures) {
        std::vector<Value> values;
        for (const Sum &sum : rows) {
            if (sum.count == 0)
                values.emplace_back();
            else if (measure.combine == CallMeasure::Combine::Mean)
                values.emplace_back(sum.value / static_cast<double>(sum.count));
            else
                values.emplace_back(sum.value);
        }
        table.add(measure.spec, std::move(values));
    }
}

} // namespace layerscope
