#include "ui/session/comparer.h"

#include "core/readers/digesthead.h"
#include "core/readers/openedrun.h"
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

/// Reads and compares the runs, off the GUI thread.
struct ComparingWork {
    Project project;
    std::vector<EntryId> changed;
    AnalysisPtr open;
    std::optional<TableId> table;
    Document::Preferences preferences;
    std::map<EntryId, FoundRun> known;
    /// Those of the last comparison, which may serve again.
    std::vector<AnalysisPtr> analysed;

    Comparer::Result operator()(const Task &task) const
    {
        Comparer::Result result;
        try {
            compareInto(result, task);
        } catch (const FileError &failure) {
            result.failure = failure.what();
        } catch (const UsageError &failure) {
            result.failure = failure.what();
        }
        return result;
    }

    void compareInto(Comparer::Result &result, const Task &task) const
    {
        Diagnostics caveats;
        read(result, caveats, task);
        if (open && open->scope().range)
            caveats.warn({}, "The time range is left out of the comparison: it means nothing in another run.");
        std::vector<AnalysedEntry> runs;
        for (const EntryId id : result.entries) {
            const FoundRun &found = result.runs.at(id);
            AnalysedEntry run{.id = id, .analysis = analysisOf(found.run, task), .diagnostics = found.diagnostics};
            if (hasElement(changed, id))
                run.diagnostics.push_back(changeWarning(*project.find(id)));
            if (open && open->scope().steps && !hasStepsToChoose(found.run->profile))
                run.diagnostics.warn({}, "It has no steps to choose from, so all of it counts.");
            runs.push_back(std::move(run));
        }
        ComparisonRequest request = requestOf(project, runs);
        request.table = table;
        // Until the user ranks by something else, each table is compared by its own cost, as `diff` does.
        request.measure = open && open->scope().metric != 0 ? Measure::Chosen : Measure::OfTable;
        request.caveats = std::move(caveats);
        result.comparison = compareAll(std::move(request), task);
        result.colours = std::make_shared<Colours>(runs.front().analysis->profile());
    }

    /// A run that cannot be read is left out, as long as the base and one other remain.
    void read(Comparer::Result &result, Diagnostics &caveats, const Task &task) const
    {
        const std::vector<EntryId> ids = project.compared();
        const Names labels = labelsOf(project.entries);
        for (size_t i = 0; i < ids.size(); ++i) {
            const Entry *entry = project.find(ids[i]);
            const auto report = [&](double part) {
                task.report((static_cast<double>(i) + part) / static_cast<double>(ids.size()));
            };
            try {
                result.runs[ids[i]] =
                    loadAt(entry->location, {.stop = task.stop, .progress = report}, known.at(ids[i]));
                refuseDigest(result.runs[ids[i]].run->profile);
                result.entries.push_back(ids[i]);
            } catch (const FileError &failure) {
                if (i == 0 || (i + 1 == ids.size() && result.entries.size() < 2))
                    throw;
                caveats.warn(failure.file(), fmt::format("“{}” is left out: {}", labels[entry - project.entries.data()],
                                                         failure.cause()));
            }
        }
    }

    AnalysisPtr analysisOf(const RunPtr &run, const Task &task) const
    {
        Scope scope = preferences.scopeFor(*run);
        if (open && hasStepsToChoose(run->profile))
            scope.steps = open->scope().steps;
        if (open && open->scope().metric != 0)
            scope.metric = placeOf(open->metric(), *run);
        const Depth depth = open ? open->depth() : Depth::Quick;
        const auto fits = [&](const AnalysisPtr &any) {
            return any && any->run() == run && any->scope() == scope && any->depth() == depth;
        };
        const auto ready = std::ranges::find_if(analysed, fits);
        AnalysisPtr analysis = ready == analysed.end() ? analyse(run, scope, task, depth) : *ready;
        // The docks need these on the GUI thread.
        analysis->blockCosts();
        run->labels();
        return analysis;
    }
};

} // namespace

Comparer::Comparer(const Document &main, RunList &runs) : m_main(main), m_runs(runs)
{
    m_job.onProgress = [this](double fraction) { emit progressed(fraction); };
    m_job.onFailure = [this](const QString &message) { publish({}, message); };
    m_adding.onProgress = m_job.onProgress;
    m_adding.onFailure = [this](const QString &message) {
        emit loadingChanged();
        emit failed(message);
    };
    connect(&runs, &RunList::changed, this, &Comparer::update);
    update();
}

void Comparer::add(const QStringList &paths, const std::string &runName)
{
    startAdding(paths, runName, true);
}

void Comparer::compareWith(const QStringList &paths, const std::string &runName)
{
    startAdding(paths, runName, false);
}

void Comparer::startAdding(const QStringList &paths, const std::string &runName, bool keepsBase)
{
    const auto load = [paths = toPaths(paths), runName](const Task &task) -> FoundRun {
        const auto discovery = shared(discoverRuns(paths, task));
        const OpenedRun opened =
            runName.empty() ? openMainRun(*discovery, task) : openRun(*discovery, findRun(*discovery, runName), task);
        return {discovery, opened.index, opened.run, opened.diagnostics};
    };
    const auto take = [this, paths = toPaths(paths), isOneRun = !runName.empty(), keepsBase](const FoundRun &found) {
        const Project &project = m_runs.project();
        std::vector<EntryId> ids = project.compared();
        if (ids.empty() && project.find(project.baseline))
            ids = {project.baseline};
        if (m_runs.shown() && (ids.empty() || (!keepsBase && !hasElement(ids, m_runs.shown()))))
            ids = {m_runs.shown()};
        std::vector<EntryId> added =
            isOneRun ? std::vector{m_runs.add(found, paths)} : m_runs.addWithOthers(found, paths);
        // The base's own files can be compared with it: they may have been recorded anew since it was read.
        if (added == ids && ids.size() == 1)
            added = {m_runs.add(found, paths, ids.front())};
        std::map<EntryId, FoundRun> held;
        for (const EntryId id : ids)
            held[id] = m_runs.known(id);
        for (const EntryId id : added) {
            if (!hasElement(ids, id) && findRunAt(*found.discovery, project.find(id)->location) == found.index)
                held[id] = found;
            appendUnique(ids, id);
        }
        m_runs.hold(std::move(held));
        m_focus = added.back();
        compareOnly(ids);
        emit loadingChanged();
    };
    m_adding.start(load, take);
    emit loadingChanged();
}

void Comparer::compareOnly(const std::vector<EntryId> &ids)
{
    m_isWanted = true;
    m_inputs.reset();
    m_runs.compareOnly(ids);
    emit started();
}

void Comparer::swapSides()
{
    const std::vector<EntryId> ids = m_runs.project().compared();
    if (ids.empty())
        return;
    const EntryId next = all() ? entries()[focus()] : ids.back();
    m_focus = ids.front();
    m_runs.setBaseline(next);
}

void Comparer::setTable(std::optional<TableId> table)
{
    m_table = table;
    update();
}

void Comparer::setFocus(EntryId id)
{
    if (std::exchange(m_focus, id) != id)
        emit changed();
}

size_t Comparer::focus() const
{
    const auto place = static_cast<size_t>(std::ranges::find(entries(), m_focus) - entries().begin());
    return place > 0 && place < entries().size() ? place : entries().size() - 1;
}

void Comparer::request()
{
    if (std::exchange(m_isWanted, true))
        return;
    m_inputs.reset();
    // Not at once: a view asks while it is being filled.
    QMetaObject::invokeMethod(this, &Comparer::update, Qt::QueuedConnection);
}

void Comparer::rest()
{
    m_adding.cancel();
    m_isWanted = false;
    m_table.reset();
}

void Comparer::cancel()
{
    m_adding.cancel();
    if (m_job.isRunning() && m_readsRuns) {
        m_job.cancel();
        publish({}, u"Cancelled. Tick a run in the Runs list anew to go on."_s);
    }
    emit loadingChanged();
}

Comparer::Inputs Comparer::inputs() const
{
    Inputs inputs{.project = m_runs.project(), .conditions = {}, .open = {}, .table = m_table};
    const std::vector<EntryId> ids = inputs.project.compared();
    if (ids.empty() || !m_main.isOpen())
        return {};
    inputs.project.view = {};
    // Labels depend on all the entries, so they are fixed before the others go.
    for (Entry &entry : inputs.project.entries) {
        entry.label = m_runs.labelOf(entry.id);
        entry.fingerprint.clear();
        entry.scope = {};
    }
    std::erase_if(inputs.project.entries, [&](const Entry &entry) { return !hasElement(ids, entry.id); });
    for (const EntryId id : ids)
        inputs.conditions.push_back(m_runs.conditionOf(id));
    if (hasElement(ids, m_runs.shown()))
        inputs.open = m_main.analysis();
    return inputs;
}

std::function<Comparer::Result(const Task &)> Comparer::work() const
{
    const Inputs now = inputs();
    if (now.project.entries.empty() || (all() && m_inputs == now))
        return [result = all() ? m_result : Result()](const Task &) { return result; };
    ComparingWork work{.project = now.project,
                       .changed = {},
                       .open = now.open,
                       .table = now.table,
                       .preferences = m_main.preferences(),
                       .known = {},
                       .analysed = {now.open}};
    for (const EntryId id : now.project.compared()) {
        work.known[id] = m_runs.known(id);
        if (m_runs.conditionOf(id) == RunList::Condition::Changed)
            work.changed.push_back(id);
    }
    for (size_t run = 0; all() && run < all()->runCount(); ++run)
        work.analysed.push_back(all()->run(run).analysis);
    return work;
}

void Comparer::update()
{
    Inputs now = inputs();
    if (m_inputs == now)
        return;
    m_job.cancel();
    const std::vector<EntryId> ids = now.project.compared();
    if (ids.empty() || !m_isWanted) {
        m_inputs = std::move(now);
        m_runs.hold({});
        return publish({}, u"Tick two runs or more in the Runs list, or drop a profile here."_s);
    }
    m_readsRuns = std::ranges::any_of(ids, [this](EntryId id) { return !m_runs.known(id).run; });
    m_inputs.reset();
    m_job.start(work(), [this](Result result) {
        m_runs.hold(std::exchange(result.runs, {}));
        const QString status = plainLines(result.failure);
        publish(std::move(result), status);
    });
    m_inputs = std::move(now);
    publish({}, u"Comparing…"_s);
}

void Comparer::publish(Result result, const QString &status)
{
    if (!result.comparison)
        result.entries.clear();
    MultiComparisonPtr old = std::exchange(m_result, std::move(result)).comparison;
    m_status = status;
    emit changed();
    emit loadingChanged();
    releaseInBackground(std::move(old));
}

} // namespace layerscope
