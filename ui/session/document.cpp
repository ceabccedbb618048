#include "ui/session/document.h"

#include "core/present/whytext.h"
#include "core/readers/openedrun.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/parallel.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

using Preferences = Document::Preferences;

/// Up to this size, asking why costs too little to be worth a second step.
Depth firstDepthOf(const Run &run)
{
    constexpr size_t mostEvents = 200'000;
    return run.profile.timeline.events.size() > mostEvents ? Depth::Quick : Depth::Full;
}

/// With what the docks' controls need too, which the command line does not.
AnalysisPtr analyseForWindow(const RunPtr &run, const Scope &scope, Depth depth, const Task &task)
{
    AnalysisPtr analysis;
    const auto analyseRun = [&] {
        analysis = analyse(run, scope, task, depth);
        analysis->chartableMeasures();
        analysis->categoryColumns();
        analysis->naturalGrouping();
    };
    const std::array<std::function<void()>, 2> parts = {analyseRun, [&] { run->labels(); }};
    parallelFor(parts.size(), [&](size_t i) { parts[i](); });
    return analysis;
}

Document::State stateOf(const QStringList &paths, FoundRun found, const Scope &scope, const Task &task)
{
    return {.paths = paths,
            .discovery = std::move(found.discovery),
            .run = found.index,
            .analysis = analyseForWindow(found.run, scope, firstDepthOf(*found.run), task),
            .colours = std::make_shared<Colours>(found.run->profile),
            .diagnostics = std::move(found.diagnostics)};
}

Document::State stateOf(const QStringList &paths, std::shared_ptr<const Discovery> discovery, std::optional<size_t> run,
                        const Preferences &wanted, const Task &task)
{
    const OpenedRun opened = run ? openRun(*discovery, run, task) : openMainRun(*discovery, task);
    return stateOf(paths, {std::move(discovery), opened.index, opened.run, opened.diagnostics},
                   wanted.scopeFor(*opened.run), task);
}

Document::State stateOf(const Document::Listed &listed, const Preferences &wanted, const Task &task)
{
    const Entry &entry = listed.entry;
    FoundRun found = loadAt(entry.location, task, listed.known);
    const std::vector<Metric> &metrics = found.run->metrics;
    Scope scope = wanted.scopeFor(*found.run);
    if (const auto metric = std::ranges::find(metrics, entry.scope.metric, &Metric::key); metric != metrics.end())
        scope.metric = metric - metrics.begin();
    try {
        checkScope(found.run->profile, {.steps = entry.scope.steps, .range = entry.scope.range});
        scope.steps = entry.scope.steps;
        scope.range = entry.scope.range;
    } catch (const UsageError &reason) {
        found.diagnostics.warn(
            entry.location.file,
            fmt::format("All of it counts, since the steps or range that were chosen no longer fit: {}",
                        reason.what()));
    }
    QStringList paths;
    for (const std::string &path : entry.location.paths)
        paths << fromPath(path);
    Document::State state = stateOf(paths, std::move(found), scope, task);
    state.isJoined = entry.location.isJoined;
    state.entry = entry.id;
    return state;
}

Document::State asEntry(Document::State state, EntryId entry)
{
    state.entry = entry;
    return state;
}

Document::State opened(const QStringList &paths, const std::string &runName, const Preferences &wanted,
                       const Task &task)
{
    const auto discovery = shared(discoverRuns(toPaths(paths), task));
    std::optional<size_t> run;
    if (!runName.empty())
        run = findRun(*discovery, runName);
    return stateOf(paths, discovery, run, wanted, task);
}

Document::State joined(RunSource run, const Preferences &wanted, const Task &task)
{
    QStringList paths;
    for (RunFile &entry : run.files) {
        paths << fromPath(entry.file.pathOnDisk());
        if (entry.file.changedOnDisk() && entry.file.path() == entry.file.pathOnDisk())
            entry.file = InputFile::onDisk(entry.file.path());
    }
    Document::State state = stateOf(paths, shared(Discovery{.runs = {run}, .diagnostics = {}}), 0, wanted, task);
    state.isJoined = true;
    return state;
}

} // namespace

Scope Document::Preferences::scopeFor(const Run &run) const
{
    return {.groups = groups, .device = lookUp(devices, deviceKeyOf(run)).value_or(DeviceSettings())};
}

Document::Document()
{
    m_loading.onProgress = [this](double fraction) { emit progressed(fraction); };
    m_loading.onFailure = [this](const QString &message) {
        resetScope();
        emit loadingChanged();
        emit failed(message);
    };
    m_analysing.onFailure = m_loading.onFailure;
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &Document::filesChangedOnDisk);
}

void Document::open(const QStringList &paths, const std::string &runName)
{
    load([paths, runName, wanted = preferences()](const Task &task) { return opened(paths, runName, wanted, task); });
}

void Document::openListed(std::vector<Listed> candidates)
{
    LAYERSCOPE_ASSERT(!candidates.empty());
    load([candidates = std::move(candidates), wanted = preferences()](const Task &task) {
        std::exception_ptr firstFailure;
        for (const Listed &candidate : candidates) {
            try {
                return stateOf(candidate, wanted, task);
            } catch (const FileError &) {
                if (!firstFailure)
                    firstFailure = std::current_exception();
            }
        }
        std::rethrow_exception(firstFailure);
    });
}

void Document::openOrJoin(const QStringList &paths)
{
    if (!isOpen())
        return open(paths);
    load([paths, run = m_state.discovery->runs[m_state.run], analysis = analysis(), entry = m_entry,
          wanted = preferences()](const Task &task) {
        if (const auto grown = joinedRun(run, analysis->profile(), toPaths(paths), task))
            return asEntry(joined(*grown, wanted, task), entry);
        return opened(paths, {}, wanted, task);
    });
}

void Document::chooseRun(size_t index)
{
    load([paths = m_state.paths, discovery = m_state.discovery, index, wanted = preferences()](const Task &task) {
        return stateOf(paths, discovery, index, wanted, task);
    });
}

void Document::reload()
{
    if (!isOpen())
        return;
    const RunSource &run = m_state.discovery->runs[m_state.run];
    load([run, paths = m_state.paths, isJoined = m_state.isJoined, isAlone = m_state.discovery->runs.size() == 1,
          entry = m_entry, wanted = preferences()](const Task &task) {
        if (isJoined)
            return asEntry(joined(run, wanted, task), entry);
        // The only run of a folder may have been recorded anew under another name.
        if (isAlone)
            return asEntry(opened(paths, {}, wanted, task), entry);
        const RunLocation location = locationOf(run, toPaths(paths));
        return stateOf({.entry = {.id = entry, .location = location, .name = run.name}, .known = {}}, wanted, task);
    });
}

Preferences Document::preferences() const
{
    Preferences all = m_ofProject;
    all.devices.merge(Settings().devices());
    return all;
}

void Document::load(std::function<State(const Task &)> work)
{
    m_loading.start(std::move(work), [this](State state) { adopt(std::move(state)); });
    emit loadingChanged();
}

void Document::cancel()
{
    m_loading.cancel();
    emit loadingChanged();
}

void Document::adopt(State state)
{
    m_analysing.cancel();
    // The views still show the old run until they have been told.
    auto old = shared(std::pair(std::exchange(m_state, std::move(state)), std::exchange(m_recentAnalyses, {})));
    resetScope();
    watchFiles();
    cancel();
    deepen();
    publish(true);
    releaseInBackground(std::move(old));
}

void Document::resetScope()
{
    m_scope = isOpen() ? analysis()->scope() : Scope();
}

void Document::watchFiles()
{
    if (!m_watcher.files().isEmpty()) // Qt warns about an empty list.
        m_watcher.removePaths(m_watcher.files());
    if (!isOpen())
        return;
    for (const RunFile &entry : m_state.discovery->runs[m_state.run].files)
        m_watcher.addPath(fromPath(entry.file.pathOnDisk()));
}

void Document::setScope(const Scope &scope)
{
    if (!isOpen() || scope == m_scope)
        return;
    m_scope = scope;
    const auto known = std::ranges::find(m_recentAnalyses, scope, &Analysis::scope);
    const AnalysisPtr cached = known == m_recentAnalyses.end() ? nullptr : *known;
    m_analysing.start(
        [run = analysis()->run(), scope, cached](const Task &task) {
            return cached ? cached : analyseForWindow(run, scope, firstDepthOf(*run), task);
        },
        [this](AnalysisPtr result) { showAnalysis(std::move(result)); });
}

void Document::showAnalysis(AnalysisPtr next)
{
    constexpr size_t remembered = 4;
    std::erase(m_recentAnalyses, next);
    if (m_state.analysis->depth() == Depth::Full)
        m_recentAnalyses.insert(m_recentAnalyses.begin(), m_state.analysis);
    m_recentAnalyses.resize(std::min(m_recentAnalyses.size(), remembered));
    AnalysisPtr old = std::exchange(m_state.analysis, std::move(next));
    deepen();
    publish(false);
    releaseInBackground(std::move(old));
}

void Document::deepen()
{
    if (!isOpen() || analysis()->depth() == Depth::Full)
        return;
    m_analysing.start(
        [quick = analysis()](const Task &task) {
            return analyseForWindow(quick->run(), quick->scope(), Depth::Full, task);
        },
        [this](AnalysisPtr result) { showAnalysis(std::move(result)); });
}

void Document::publish(bool isNewRun)
{
    emit aboutToShow(isNewRun);
    emit changed(isNewRun);
}

} // namespace layerscope
