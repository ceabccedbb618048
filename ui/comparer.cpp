#include "ui/comparer.h"

#include "ui/text.h"

namespace layerscope {

Comparer::Comparer(const Document &main) : m_main(main)
{
    m_job.onFailure = [this](const QString &message) { publish(nullptr, message); };
    connect(&main, &Document::changed, this, [this] { m_main.isOpen() || !m_other.isOpen() ? recompute() : stop(); });
    connect(&m_other, &Document::changed, this, [this] {
        recompute();
        if (m_other.isOpen())
            emit started();
    });
    recompute();
}

void Comparer::compareWith(const QStringList &paths, const std::string &runName)
{
    m_mainIsNew = false;
    m_other.open(paths, runName);
}

void Comparer::compareWithEarlier(Document::State earlier)
{
    m_mainIsNew = true;
    m_other.adopt(std::move(earlier));
}

void Comparer::swapSides()
{
    m_mainIsNew = !m_mainIsNew;
    recompute();
}

void Comparer::setTable(std::optional<TableId> table)
{
    m_table = table;
    recompute();
}

void Comparer::recompute()
{
    m_job.cancel();
    if (!m_main.isOpen() || !m_other.isOpen())
        return publish(nullptr, u"Choose a second profile with Compare With, or drop one on the window."_s);
    publish(nullptr, u"Comparing…"_s);
    m_job.start(
        [main = m_main.analysis(), other = m_other.analysis()->sharedProfile(), table = m_table,
         mainIsNew = m_mainIsNew](const Task &task) {
            const auto steps = main->scope().steps;
            const AnalysisPtr second = analyse(
                other, {steps && !other->averagesOnly && steps->first < other->steps.size() ? steps : std::nullopt},
                task);
            // A time range means nothing in another run.
            const AnalysisPtr first = main->scope().range ? analyse(main->sharedProfile(), {steps}, task) : main;
            return mainIsNew ? compare(second, first, table) : compare(first, second, table);
        },
        [this](ComparisonPtr comparison) { publish(std::move(comparison), {}); });
}

void Comparer::publish(ComparisonPtr comparison, const QString &status)
{
    m_comparison = std::move(comparison);
    m_status = status;
    emit changed();
}

} // namespace layerscope
