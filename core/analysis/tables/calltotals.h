#pragma once

#include "core/analysis/analysis.h"
#include "core/support/keyindex.h"
#include "core/support/parts.h"

#include <span>

namespace layerscope {

/// Adds up the calls in scope into the rows of a table, and makes columns of the sums.
class CallTotals
{
public:
    /// The row or key of a call that belongs to no row. It is the index of the id that names nothing.
    static constexpr size_t noRow = UINT32_MAX;

    /// There will be more rows if a call asks for one.
    explicit CallTotals(const Analysis &analysis, size_t rowCount = 0);

    /// Adds each call in scope to the row that rowOf(call) gives, with the format's further measures of it. Several
    /// threads ask at once.
    template <class Call, class RowOf>
    void add(const Counted<Call> &counted, const std::vector<CallMeasure> &measures, RowOf rowOf)
    {
        merge(sumParts(counted, measures, rowOf), measures, [](uint64_t row) { return row; });
    }

    /// The same with a row for each key that keyOf(call) gives, in order of first use.
    template <class Call, class KeyOf>
    void addByKey(const Counted<Call> &counted, const std::vector<CallMeasure> &measures, KeyOf keyOf)
    {
        KeyIndex rows;
        merge(sumParts(counted, measures, keyOf), measures, [&rows](uint64_t key) { return rows.indexOf(key); });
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
        void add(const Row &later);
    };

    struct Sum {
        double value = 0;
        size_t count = 0;
    };

    struct MeasureSums {
        CallMeasure measure;
        std::vector<Sum> rows;
    };

    /// The sums of some calls, with a row for each key among them.
    struct PartSums {
        KeyIndex keys;
        std::vector<Row> rows;
        /// For each row, one for each measure.
        std::vector<Sum> measures;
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

    template <class Call, class KeyOf>
    std::vector<PartSums> sumParts(const Counted<Call> &counted, const std::vector<CallMeasure> &measures,
                                   KeyOf keyOf) const
    {
        return mapParts(counted.calls().size(), [&](Part part) {
            PartSums sums;
            for (size_t place = part.begin; place < part.end; ++place) {
                const Call &call = counted.calls()[place];
                const uint64_t key = keyOf(call);
                if (key == noRow)
                    continue;
                const size_t index = counted.indexInProfile(place);
                const size_t row = sums.keys.indexOf(key);
                if (row == sums.rows.size()) {
                    sums.rows.emplace_back().firstCall = index;
                    sums.measures.resize(sums.rows.size() * measures.size());
                }
                addCall(sums.rows[row], call);
                if (!measures.empty() && startsInScope(call))
                    addMeasures(measures, index, std::span(sums.measures).subspan(row * measures.size()));
            }
            return sums;
        });
    }

    static void addMeasures(const std::vector<CallMeasure> &measures, size_t call, std::span<Sum> sums);
    void merge(const std::vector<PartSums> &parts, const std::vector<CallMeasure> &measures,
               const std::function<size_t(uint64_t key)> &rowOf);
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
    bool m_callsRunOnDevice;
    std::shared_ptr<std::vector<Row>> m_rows;
    std::vector<MeasureSums> m_measures;
};

} // namespace layerscope
