#include "ui/document.h"

#include "core/support/containers.h"
#include "ui/text.h"

#include <QFile>

namespace layerscope {
namespace {

Document::State stateOf(const QStringList &paths, std::shared_ptr<const Discovery> discovery, std::optional<size_t> run,
                        const Task &task)
{
    OpenedRun opened = run ? OpenedRun{*run, loadRun(discovery->runs[*run], task), {}} : openFirstRun(*discovery, task);
    Diagnostics diagnostics = opened.profile->diagnostics;
    appendAll(diagnostics, opened.skipped);
    appendAll(diagnostics, discovery->diagnostics);
    return {paths,
            std::move(discovery),
            opened.index,
            analyse(opened.profile, {}, task),
            std::make_shared<Colours>(*opened.profile),
            std::move(diagnostics)};
}

Document::State opened(const QStringList &paths, const std::string &runName, const Task &task)
{
    const auto discovery = shared(discoverRuns(toPaths(paths), task));
    return stateOf(paths, discovery, runName.empty() ? std::nullopt : std::optional(findRun(*discovery, runName)),
                   task);
}

} // namespace

Document::Document()
{
    m_loading.onProgress = [this](double fraction) { emit progressed(fraction); };
    m_loading.onFailure = m_analysing.onFailure = [this](const QString &message) {
        m_scope = isOpen() ? analysis()->scope() : Scope();
        emit loadingChanged();
        emit failed(message);
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &Document::filesChangedOnDisk);
}

void Document::open(const QStringList &paths, const std::string &runName)
{
    load([paths, runName](const Task &task) { return opened(paths, runName, task); });
}

void Document::openOrJoin(const QStringList &paths)
{
    if (!isOpen())
        return open(paths);
    load([paths, run = m_state.discovery->runs[m_state.run]](const Task &task) {
        const auto joined = joinedRun(run, toPaths(paths), task);
        if (!joined)
            return opened(paths, {}, task);
        QStringList all;
        for (const RunFile &entry : joined->files)
            all << QFile::decodeName(entry.file.pathOnDisk().c_str());
        return stateOf(all, shared(Discovery{{*joined}, {}}), 0, task);
    });
}

void Document::chooseRun(size_t index)
{
    load([paths = m_state.paths, discovery = m_state.discovery, index](const Task &task) {
        return stateOf(paths, discovery, index, task);
    });
}

void Document::reload()
{
    if (isOpen())
        open(m_state.paths, m_state.discovery->runs.size() > 1 ? profile().name : std::string());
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
    m_recentAnalyses.clear();
    // The views still show the old run until they have been told.
    const State old = std::exchange(m_state, std::move(state));
    m_scope = isOpen() ? analysis()->scope() : Scope();
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    for (const RunFile &entry : isOpen() ? m_state.discovery->runs[m_state.run].files : RunFiles())
        m_watcher.addPath(QFile::decodeName(entry.file.pathOnDisk().c_str()));
    cancel();
    publish(true);
}

void Document::setScope(const Scope &scope)
{
    if (!isOpen() || scope == m_scope)
        return;
    m_scope = scope;
    const auto known = std::ranges::find(m_recentAnalyses, scope, &Analysis::scope);
    m_analysing.start(
        [profile = analysis()->sharedProfile(), scope, cached = known == m_recentAnalyses.end() ? nullptr : *known](
            const Task &task) { return cached ? cached : analyse(profile, scope, task); },
        [this](AnalysisPtr result) {
            constexpr size_t remembered = 4;
            std::erase(m_recentAnalyses, result);
            m_recentAnalyses.insert(m_recentAnalyses.begin(), std::exchange(m_state.analysis, std::move(result)));
            m_recentAnalyses.resize(std::min(m_recentAnalyses.size(), remembered));
            publish(false);
        });
}

void Document::publish(bool isNewRun)
{
    emit aboutToShow(isNewRun);
    emit changed(isNewRun);
}

} // namespace layerscope
