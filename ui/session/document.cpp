#include "ui/session/document.h"

#include "core/support/containers.h"

#include "ui/style/text.h"

namespace layerscope {
namespace {

using Groups = std::vector<UserGroup>;

/// With what the docks' controls need too, which the command line does not.
AnalysisPtr analyseForWindow(const RunPtr &run, const Scope &scope, const Task &task)
{
    AnalysisPtr analysis = analyse(run, scope, task);
    analysis->chartableMeasures();
    analysis->categoryColumns();
    analysis->naturalGrouping();
    return analysis;
}

Document::State stateOf(const QStringList &paths, std::shared_ptr<const Discovery> discovery, std::optional<size_t> run,
                        const Groups &groups, const Task &task)
{
    OpenedRun opened = run ? openRun(*discovery, run, task) : openMainRun(*discovery, task);
    return {.paths = paths,
            .discovery = std::move(discovery),
            .run = opened.index,
            .analysis = analyseForWindow(opened.run, {.groups = groups}, task),
            .colours = std::make_shared<Colours>(opened.run->profile),
            .diagnostics = std::move(opened.diagnostics)};
}

Document::State opened(const QStringList &paths, const std::string &runName, const Groups &groups, const Task &task)
{
    const auto discovery = shared(discoverRuns(toPaths(paths), task));
    std::optional<size_t> run;
    if (!runName.empty())
        run = findRun(*discovery, runName);
    return stateOf(paths, discovery, run, groups, task);
}

Document::State joined(RunSource run, const Groups &groups, const Task &task)
{
    QStringList paths;
    for (RunFile &entry : run.files) {
        paths << fromPath(entry.file.pathOnDisk());
        if (entry.file.changedOnDisk() && entry.file.path() == entry.file.pathOnDisk())
            entry.file = InputFile::onDisk(entry.file.path());
    }
    Document::State state = stateOf(paths, shared(Discovery{.runs = {run}, .diagnostics = {}}), 0, groups, task);
    state.isJoined = true;
    return state;
}

} // namespace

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

void Document::open(const QStringList &paths, const std::string &runName, const std::vector<UserGroup> &groups)
{
    load([paths, runName, groups](const Task &task) { return opened(paths, runName, groups, task); });
}

void Document::openOrJoin(const QStringList &paths)
{
    if (!isOpen())
        return open(paths);
    load([paths, run = m_state.discovery->runs[m_state.run], analysis = analysis()](const Task &task) {
        if (const auto grown = joinedRun(run, analysis->profile(), toPaths(paths), task))
            return joined(*grown, analysis->scope().groups, task);
        return opened(paths, {}, {}, task);
    });
}

void Document::chooseRun(size_t index)
{
    load([paths = m_state.paths, discovery = m_state.discovery, index, groups = m_scope.groups](const Task &task) {
        return stateOf(paths, discovery, index, groups, task);
    });
}

void Document::reload()
{
    if (m_state.isJoined)
        load([run = m_state.discovery->runs.front(), groups = m_scope.groups](const Task &task) {
            return joined(run, groups, task);
        });
    else if (isOpen())
        open(m_state.paths, m_state.discovery->runs.size() > 1 ? profile().info.name : std::string(), m_scope.groups);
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
    m_analysing.start([run = analysis()->run(), scope,
                       cached](const Task &task) { return cached ? cached : analyseForWindow(run, scope, task); },
                      [this](AnalysisPtr result) { showAnalysis(std::move(result)); });
}

void Document::showAnalysis(AnalysisPtr next)
{
    constexpr size_t remembered = 4;
    std::erase(m_recentAnalyses, next);
    m_recentAnalyses.insert(m_recentAnalyses.begin(), m_state.analysis);
    m_recentAnalyses.resize(std::min(m_recentAnalyses.size(), remembered));
    m_state.analysis = std::move(next);
    publish(false);
}

void Document::publish(bool isNewRun)
{
    emit aboutToShow(isNewRun);
    emit changed(isNewRun);
}

} // namespace layerscope
