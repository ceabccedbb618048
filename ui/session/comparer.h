#pragma once

#include "core/analysis/compare/comparison.h"
#include "ui/session/document.h"

namespace layerscope {

/// A second run, and its comparison with the open one. It follows the open run's steps, but not its time range.
class Comparer : public QObject
{
    Q_OBJECT
public:
    explicit Comparer(const Document &main);

    /// The open run is the base, and this one the new.
    void compareWith(const QStringList &paths, const std::string &runName = {});
    /// The open run is the new one, and this, which was open before, the base.
    void compareWithEarlier(Document::State earlier);
    void swapSides();
    /// None for the table that suits both runs.
    void setTable(std::optional<TableId> table);
    void stop() { m_other.close(); }
    bool hasSecondRun() const { return m_other.isOpen(); }

    /// Null while there is none; `status` then says why.
    const ComparisonPtr &comparison() const { return m_comparison; }
    const QString &status() const { return m_status; }
    /// What the comparison does not take from the open run's scope, though the toolbar shows it.
    Names scopeCaveats() const;
    Document &other() { return m_other; }
    const Document &other() const { return m_other; }

signals:
    void changed();
    /// A second run has been loaded.
    void started();

private:
    void recompute();
    void publish(ComparisonPtr comparison, const QString &status);

    const Document &m_main;
    Document m_other{Depth::Quick};
    ComparisonPtr m_comparison;
    QString m_status;
    std::optional<TableId> m_table;
    bool m_mainIsNew = false;
    Job m_job;
};

} // namespace layerscope
