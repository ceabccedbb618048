#pragma once

#include "core/analysis/analysis.h"

#include <span>

namespace layerscope {

/// Adds up the calls in scope into the rows of a table, and makes columns of the sums.
class CallTotals
{
public:
    /// What `rowOf` gives for a call that belongs to no row. It is the index of the id that names nothing.
    static constexpr size_t noRow = UINT32_MAX;

    /// There will be more rows if a call asks for one.
    explicit CallTotals(const Analysis &analysis, size_t rowCount = 0);

    /// Adds each call in scope to the row that rowOf(call) gives, with the format's further measures of it.
    template <class Call, class RowOf>
    void add(const Counted<Call> &counted, const std::vector<CallMeasure> &measures, RowOf rowOf)
    {
        for (const CallMeasure &measure : measures)
            m_measures.push_back({.measure = measure, .rows = {}});
        const std::span<MeasureSums> sums = std::span(m_measures).last(measures.size());

        for (size_t place = 0; place < counted.calls().size(); ++place) {
            const Call &call = counted.calls()[place];
            const size_t row = rowOf(call);
            if (row == noRow)
                continue;
            const size_t index = counted.indexInProfile(place);
            addCall(rowAt(row, index), call);
            if (sums.empty() || !startsInScope(call))
                continue;
            for (MeasureSums &sum : sums)
                sum.add(row, index);
        }
    }

    size_t rowCount() const { return m_rows->size(); }
    /// The index, in its list, of the first call that the row counts.
    size_t firstCallOf(size_t row) const { return (*m_rows)[row].firstCall; }

    // The columns share the sums, so nothing may be added once one has been made.
    void addCallsColumn(Table &table) const;
    /// Total, average, least and greatest of a layer's cost or an item's length.
    void addOwnColumns(Table &table) const;
    /// The items' time less that of those launched before the recording.
    void addLaunchedColumn(Table &table) const;
    void addHostAndDeviceColumns(Table &table) const;
    void addMeasureColumns(Table &table) const;

private:
    /// What a kind of call lacks stays uncounted, and so absent.
    struct Row {
        Tally own;
        Tally host;
        Tally device;
        Tally kernel;
        /// The items that were launched during the recording.
        Tally launched;
        Nanos hostSelf = 0;
        Nanos deviceSelf = 0;
        size_t firstCall = 0;

        size_t calls() const { return std::max({own.count, host.count, device.count}); }
    };

    struct MeasureSums {
        struct Sum {
            Number value;
            size_t count = 0;
        };
        CallMeasure measure;
        std::vector<Sum> rows;

        void add(size_t row, size_t call);
    };

    struct TallyColumns {
        ColumnSpec total;
        ColumnSpec average;
        ColumnSpec least;
        ColumnSpec greatest;
    };

    bool startsInScope(const LayerCall &call) const { return m_analysis.filter().hasStartOf(call.event); }
    bool startsInScope(const OperatorCall &call) const { return m_analysis.filter().hasStartOf(call.event); }
    bool startsInScope(const ItemCall &call) const { return m_analysis.filter().hasStartOf(call); }

    Row &rowAt(size_t row, size_t call);
    void addCall(Row &row, const LayerCall &call) const;
    void addCall(Row &row, const OperatorCall &call) const;
    void addCall(Row &row, const ItemCall &call) const;
    template <class Call>
    void addHostCall(Row &row, const Call &call) const;
    /// A runtime call has none of its own: what it launches is charged to the operator around it.
    bool hasDeviceTime(EventId call) const { return m_hasItems && m_events.role[call] != Role::Call; }
    void addTally(Table &table, Tally Row::*tally, const TallyColumns &columns) const;

    const Analysis &m_analysis;
    const Events &m_events;
    bool m_hasItems;
    std::shared_ptr<std::vector<Row>> m_rows;
    std::vector<MeasureSums> m_measures;
};

} // namespace layerscope
