#include "ui/session/comparer.h"

#include "core/support/errors.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

bool hasStepsToChoose(const Profile &profile)
{
    return !profile.costModel.lacksCalls() && !profile.timeline.steps.empty();
}

size_t placeOf(const Metric &metric, const Run &run)
{
    const auto found = std::ranges::find(run.metrics, metric.key, &Metric::key);
    if (found == run.metrics.end())
        throw UsageError(
            fmt::format("“{}” has no {}. Rank by something else.", run.profile.info.name, inSentence(metric.label)));
    return static_cast<size_t>(found - run.metrics.begin());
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

Names Comparer::scopeCaveats() const
{
    if (!m_main.isOpen() || !m_other.isOpen())
        return {};
    Names caveats;
    const Scope &scope = m_main.analysis()->scope();
    if (scope.range)
        caveats.emplace_back("The time range is left out of the comparison: it means nothing in the other run.");
    if (const Profile &other = m_other.analysis()->profile(); scope.steps && !hasStepsToChoose(other))
        caveats.push_back(fmt::format("“{}” has no steps to choose from, so all of it counts.", other.info.name));
    return caveats;
}

void Comparer::recompute()
{
    m_job.cancel();
    if (!m_main.isOpen() || !m_other.isOpen())
        return publish(nullptr, u"Choose a second profile with Compare With, or drop one on the window."_s);
    publish(nullptr, u"Comparing…"_s);
    m_job.start(
        [main = m_main.analysis(), other = m_other.analysis()->run(), othersDevice = m_other.scope().device,
         table = m_table, mainIsNew = m_mainIsNew](const Task &task) {
            const auto steps = main->scope().steps;
            const std::vector<UserGroup> &groups = main->scope().groups;
            // Until the user ranks by something else, each table is compared by its own cost, as `diff` does.
            const size_t metric = main->scope().metric;
            const Measure measure = metric == 0 ? Measure::OfTable : Measure::Chosen;
            const size_t othersMetric = metric == 0 ? 0 : placeOf(main->metric(), *other);
            const auto othersSteps = hasStepsToChoose(other->profile) ? steps : std::nullopt;
            const AnalysisPtr second =
                analyse(other, {.steps = othersSteps, .metric = othersMetric, .groups = groups, .device = othersDevice},
                        task, main->depth());
            // A time range means nothing in another run.
            const AnalysisPtr first =
                main->scope().range
                    ? analyse(main->run(),
                              {.steps = steps, .metric = metric, .groups = groups, .device = main->scope().device},
                              task, main->depth())
                    : main;
            // The summaries need these, and are set side by side on the GUI thread.
            first->blockCosts();
            second->blockCosts();
            return mainIsNew ? compare(second, first, table, measure, task)
                             : compare(first, second, table, measure, task);
        },
        [this](ComparisonPtr comparison) { publish(std::move(comparison), {}); });
}

void Comparer::publish(ComparisonPtr comparison, const QString &status)
{
    ComparisonPtr old = std::exchange(m_comparison, std::move(comparison));
    m_status = status;
    emit changed();
    releaseInBackground(std::move(old));
}

} // namespace layerscope
