#include "ui/session/document.h"

#include "core/present/whytext.h"
#include "core/support/containers.h"
#include "core/support/parallel.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"

namespace layerscope {

struct Document::Preferences {
    std::vector<UserGroup> groups;
    Settings::Devices devices;
};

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

Document::State stateOf(const QStringList &paths, std::shared_ptr<const Discovery> discovery, std::optional<size_t> run,
                        const Preferences &wanted, const Task &task)
{
    OpenedRun opened = run ? openRun(*discovery, run, task) : openMainRun(*discovery, task);
    const Scope scope{.groups = wanted.groups,
                      .device = lookUp(wanted.devices, deviceKeyOf(*opened.run)).value_or(DeviceSettings())};
    return {.paths = paths,
            .discovery = std::move(discovery),
            .run = opened.index,
            .analysis = analyseForWindow(opened.run, scope, firstDepthOf(*opened.run), task),
            .colours = std::make_shared<Colours>(opened.run->profile),
            .diagnostics = std::move(opened.diagnostics)};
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

Document::Document(Depth depth) : m_depth(depth)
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

void Document::open(const QStringList &paths, const std::string &runName, const std::vector<UserGroup> &groups)
{
    load([paths, runName, wanted = preferences(groups)](const Task &task) {
        return opened(paths, runName, wanted, task);
    });
}

void Document::openOrJoin(const QStringList &paths)
{
    if (!isOpen())
        return open(paths);
    load([paths, run = m_state.discovery->runs[m_state.run], analysis = analysis(),
          wanted = preferences(analysis()->scope().groups)](const Task &task) {
        if (const auto grown = joinedRun(run, analysis->profile(), toPaths(paths), task))
            return joined(*grown, wanted, task);
        return opened(paths, {}, {.groups = {}, .devices = wanted.devices}, task);
    });
}

void Document::chooseRun(size_t index)
{
    load([paths = m_state.paths, discovery = m_state.discovery, index, wanted = preferences(m_scope.groups)](
             const Task &task) { return stateOf(paths, discovery, index, wanted, task); });
}

void Document::reload()
{
    if (m_state.isJoined)
        load([run = m_state.discovery->runs.front(), wanted = preferences(m_scope.groups)](const Task &task) {
            return joined(run, wanted, task);
        });
    else if (isOpen())
        open(m_state.paths, m_state.discovery->runs.size() > 1 ? profile().info.name : std::string(), m_scope.groups);
}

Preferences Document::preferences(std::vector<UserGroup> groups)
{
    return {.groups = std::move(groups), .devices = Settings().devices()};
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
    if (!isOpen() || analysis()->depth() >= m_depth)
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
