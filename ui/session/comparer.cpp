#include "ui/session/comparer.h"

#include "ui/style/text.h"

namespace layerscope {

namespace {

/// The steps, if the run has them to choose from.
std::optional<StepRange> stepsIn(const Profile &profile, std::optional<StepRange> steps)
{
    if (!steps || profile.costModel.lacksCalls() || steps->first >= profile.timeline.steps.size())
        return std::nullopt;
    return steps;
}

} // namespace

Comparer::Comparer(const Document &main) : m_main(main)
{
    m_job.onFailure = [this](const QString &message) { publish(nullptr, message); };
    connect(&main, &Document::changed, this, [this] {
        if (!m_main.isOpen() && m_other.isOpen())
            stop();
        else
            recompute();
    });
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
        [main = m_main.analysis(), other = m_other.analysis()->run(), table = m_table,
         mainIsNew = m_mainIsNew](const Task &task) {
            const auto steps = main->scope().steps;
            const AnalysisPtr second = analyse(other, {.steps = stepsIn(other->profile, steps)}, task);
            // A time range means nothing in another run.
            const AnalysisPtr first = main->scope().range ? analyse(main->run(), {.steps = steps}, task) : main;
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
