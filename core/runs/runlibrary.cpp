#include "core/runs/runlibrary.h"

#include "core/readers/digesthead.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

RunLibrary::RunLibrary(std::shared_ptr<const Discovery> discovery, Options options)
    : m_discovery(std::move(discovery)), m_options(std::move(options)), m_entries(m_options.runs.size())
{}

void RunLibrary::keep(size_t index, AnalysisPtr analysis)
{
    const std::scoped_lock lock(m_mutex);
    const auto run = static_cast<size_t>(std::ranges::find(m_options.runs, index) - m_options.runs.begin());
    if (run == size() || isDigest(analysis->profile()))
        return;
    m_entries[run].analysis = std::move(analysis);
    noteUse(run);
}

void RunLibrary::keep(RunSetPtr digests)
{
    const std::scoped_lock lock(m_mutex);
    m_digests = std::move(digests);
}

void RunLibrary::read(size_t run, const Task &task)
{
    Entry &entry = m_entries[run];
    const auto fail = [&](const std::string &file, const std::string &cause) {
        entry.hasFailed = true;
        entry.diagnostics.warn(file, fmt::format("The run “{}” is left out: {}", source(run).name, cause));
        if (!m_firstFailure)
            m_firstFailure = std::current_exception();
    };
    try {
        const RunPtr loaded = loadRun(source(run), {.stop = task.stop});
        refuseDigest(loaded->profile);
        if (m_format.empty())
            m_format = loaded->profile.info.format;
        entry.diagnostics = loaded->profile.diagnostics;
        entry.analysis = m_options.analyse(loaded, entry.diagnostics);
    } catch (const FileError &failure) {
        fail(failure.file(), failure.cause());
    } catch (const UsageError &failure) {
        fail(source(run).files.front().file.path(), failure.what());
    }
}

void RunLibrary::noteUse(size_t run)
{
    if (!m_kept.empty() && m_kept.front() == run)
        return;
    m_kept.remove(run);
    m_kept.push_front(run);
    size_t events = 0;
    for (auto kept = m_kept.begin(); kept != m_kept.end();) {
        events += m_entries[*kept].analysis->profile().timeline.events.size();
        if (events > m_options.mostEvents && *kept != run) {
            m_entries[*kept].analysis.reset();
            kept = m_kept.erase(kept);
        } else {
            ++kept;
        }
    }
}

AnalysisPtr RunLibrary::analysis(size_t run, const Task &task)
{
    const std::scoped_lock lock(m_mutex);
    const Entry &entry = m_entries[run];
    if (!entry.analysis && !entry.hasFailed)
        read(run, task);
    if (entry.analysis)
        noteUse(run);
    else if (std::ranges::all_of(m_entries, &Entry::hasFailed))
        std::rethrow_exception(m_firstFailure);
    return entry.analysis;
}

RunSetPtr RunLibrary::digests(const Task &task)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_digests)
        m_digests = std::make_shared<const RunSet>(*m_discovery, m_options.steps, task, OutlineDetail::Steps);
    return m_digests;
}

RunSetPtr RunLibrary::knownDigests() const
{
    const std::scoped_lock lock(m_mutex);
    return m_digests;
}

std::string RunLibrary::format() const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_format.empty())
        return m_format;
    return m_digests ? m_digests->digests().front().format : std::string(source(0).reader->info().id);
}

Diagnostics RunLibrary::diagnostics() const
{
    const std::scoped_lock lock(m_mutex);
    Diagnostics all;
    for (const Entry &entry : m_entries)
        appendAll(all, entry.diagnostics);
    if (m_digests)
        appendAll(all, m_digests->warnings());
    appendAll(all, m_discovery->diagnostics);
    // A run may have been read both ways, and a note on an option comes with every run.
    std::set<std::pair<std::string, std::string>> seen;
    std::erase_if(all, [&seen](const Diagnostic &any) { return !seen.emplace(any.file, any.message).second; });
    return all;
}

} // namespace layerscope
