#include "ui/session/runlist.h"

#include "core/present/whytext.h"
#include "ui/style/text.h"

#include <QFileInfo>

namespace layerscope {

namespace {

bool isAsOnDisk(const RunSource &run)
{
    return std::ranges::none_of(run.files, [](const RunFile &entry) { return entry.file.changedOnDisk(); });
}

} // namespace

RunList::RunList(Document &document) : m_document(document)
{
    connect(&document, &Document::aboutToShow, this, &RunList::takeOpenRun);
    // Only now, since the views do not know of the run before.
    connect(&document, &Document::changed, this, &RunList::changed);
}

std::string RunList::labelOf(EntryId id) const
{
    const Entry *entry = m_project.find(id);
    return entry ? m_labels[entry - m_project.entries.data()] : "";
}

RunList::Condition RunList::conditionOf(EntryId id) const
{
    return lookUp(m_conditions, id).value_or(Condition::Unchanged);
}

FoundRun RunList::known(EntryId id) const
{
    if (id == shown())
        return m_document.state().found();
    for (const auto *runs : {&m_held, &m_piped}) {
        if (const FoundRun *run = pointerTo(*runs, id))
            return *run;
    }
    // Going from rank to rank keeps the search, and with it their digests.
    const Entry *entry = m_project.find(id);
    if (!entry || !m_document.isOpen() || entry->location.isJoined || m_document.state().isJoined)
        return {};
    const auto &discovery = m_document.state().discovery;
    const std::optional<size_t> index = findRunAt(*discovery, entry->location);
    if (!index || !isAsOnDisk(discovery->runs[*index]))
        return {};
    return {.discovery = discovery, .index = *index};
}

void RunList::replace(Project project)
{
    m_checking.cancel();
    m_locating.cancel();
    m_project = std::move(project);
    m_labels = labelsOf(m_project.entries);
    m_conditions.clear();
    m_unchecked.clear();
    m_piped.clear();
    m_addedLast.clear();
    hold({});
    m_document.setPreferences({.groups = m_project.groups, .devices = m_project.devices});
    for (const Entry &entry : m_project.entries) {
        m_nextId = std::max(m_nextId, entry.id.index() + 1);
        m_unchecked.insert(entry.id);
    }
    checkNext();
    m_document.close();
}

EntryId RunList::add(const FoundRun &run, const Names &paths, EntryId besides)
{
    Entry entry = Entry::of(run, paths);
    const auto same = std::ranges::find_if(m_project.entries, [&](const Entry &other) {
        return other.id != besides && other.location.isSameRun(entry.location) && !entry.location.isPiped();
    });
    if (same != m_project.entries.end())
        return same->id;
    entry.id = EntryId(m_nextId);
    ++m_nextId;
    if (entry.location.isPiped())
        m_piped[entry.id] = {.discovery = run.discovery, .index = run.index};
    m_project.entries.push_back(entry);
    m_labels = labelsOf(m_project.entries);
    check(entry.id);
    return entry.id;
}

std::vector<EntryId> RunList::addWithOthers(const FoundRun &run, const Names &paths)
{
    constexpr size_t mostRuns = 12;
    const std::vector<RunSource> &all = run.discovery->runs;
    const bool isOneOfJob =
        run.run->profile.info.rank && std::ranges::count(all, run.source().folder, &RunSource::folder) > 1;
    std::vector<size_t> wanted;
    for (size_t i = 0; i < all.size(); ++i) {
        if (i == run.index || (all.size() <= mostRuns && !isOneOfJob && !all[i].servesAnother))
            wanted.push_back(i);
    }
    // In the order in which the user named them, since the first may become the baseline.
    std::ranges::stable_sort(wanted, {}, [&](size_t i) {
        const std::string file = absolutePath(all[i].files.front().file.path());
        return std::ranges::find_if(paths, [&](const std::string &path) { return liesIn(file, absolutePath(path)); }) -
               paths.begin();
    });
    std::vector<EntryId> ids;
    ids.reserve(wanted.size());
    for (const size_t i : wanted)
        ids.push_back(add({.discovery = run.discovery, .index = i}, paths));
    return ids;
}

void RunList::takeOpenRun(bool isNewRun)
{
    if (!m_document.isOpen())
        return;
    const Document::State &state = m_document.state();
    const Names paths = toPaths(state.paths);
    if (Entry *entry = m_project.find(state.entry); isNewRun && entry) {
        RunLocation location = locationOf(state.found().source(), paths);
        location.isJoined = state.isJoined;
        // A file that the user has added is no change to warn of.
        if (location.isJoined && (!entry->location.isJoined || location.paths.size() > entry->location.paths.size()))
            entry->fingerprint.clear();
        entry->location = std::move(location);
        m_project.view.shown = entry->id;
        m_addedLast.clear();
    } else if (isNewRun) {
        const size_t countBefore = m_project.entries.size();
        m_addedLast =
            m_searched.lock() == state.discovery ? std::vector<EntryId>() : addWithOthers(state.found(), paths);
        const auto piped = std::ranges::find_if(m_piped, [&](const auto &any) {
            return any.second.discovery == state.discovery && any.second.index == state.run;
        });
        m_project.view.shown = piped == m_piped.end() ? add(state.found(), paths) : piped->first;
        if (m_project.entries.size() == countBefore)
            m_addedLast.clear();
    }
    if (isNewRun) {
        m_searched = state.discovery;
        m_document.setEntry(shown());
        check(shown());
    }

    const Analysis &analysis = *state.analysis;
    const Scope &scope = analysis.scope();
    if (Entry *entry = m_project.find(shown()))
        entry->scope = {.steps = scope.steps,
                        .range = scope.range,
                        .metric = std::string(scope.metric == 0 ? "" : analysis.metric().key)};
    m_project.groups = scope.groups;
    const std::string device = deviceKeyOf(*analysis.run());
    m_project.devices[device] = scope.device;
    if (scope.device == DeviceSettings())
        m_project.devices.erase(device);
    m_document.setPreferences({.groups = m_project.groups, .devices = m_project.devices});
    m_labels = labelsOf(m_project.entries);
}

void RunList::remove(EntryId id)
{
    const bool wasShown = id == shown();
    const std::vector<EntryId> compared = m_project.compared();
    std::erase_if(m_project.entries, [id](const Entry &entry) { return entry.id == id; });
    std::erase_if(m_project.corrections, [id](const Project::Correction &any) { return hasElement(any.runs, id); });
    m_piped.erase(id);
    if (m_project.baseline == id)
        m_project.baseline = compared.size() > 2 ? compared[1] : EntryId();
    m_labels = labelsOf(m_project.entries);
    if (!wasShown)
        return publish();
    m_document.close();
    showAny(m_project.baseline);
}

void RunList::show(EntryId id)
{
    if (const Entry *entry = m_project.find(id); entry && id != shown())
        m_document.openListed({{.entry = *entry, .known = known(id)}});
}

void RunList::showInSameSteps(EntryId id)
{
    if (Entry *entry = m_project.find(id); entry && m_document.isOpen())
        entry->scope.steps = m_document.scope().steps;
    show(id);
}

void RunList::showAny(EntryId preferred)
{
    std::vector<Document::Listed> candidates;
    for (const Entry &entry : m_project.entries)
        candidates.insert(entry.id == preferred ? candidates.begin() : candidates.end(),
                          {.entry = entry, .known = known(entry.id)});
    if (!candidates.empty())
        m_document.openListed(std::move(candidates));
}

void RunList::hold(std::map<EntryId, FoundRun> runs)
{
    if (auto old = std::exchange(m_held, std::move(runs)); !old.empty())
        releaseInBackground(shared(std::move(old)));
}

void RunList::setLabel(EntryId id, const std::string &label)
{
    if (Entry *entry = m_project.find(id))
        entry->label = trimmed(label);
    publish();
}

void RunList::setNote(EntryId id, const std::string &text)
{
    if (Entry *entry = m_project.find(id))
        entry->note = trimmed(text);
    publish();
}

void RunList::setNote(EntryId id, const Note &note)
{
    Entry *entry = m_project.find(id);
    if (!entry)
        return;
    auto old = std::ranges::find(entry->notes, note.subject, &Note::subject);
    if (old == entry->notes.end())
        old = entry->notes.insert(old, note);
    old->text = trimmed(note.text);
    if (old->text.empty())
        entry->notes.erase(old);
    publish();
}

void RunList::setBaseline(EntryId id)
{
    const bool wasComparing = !m_project.compared().empty();
    if (Entry *old = m_project.find(m_project.baseline))
        old->isCompared = wasComparing;
    m_project.baseline = id;
    if (Entry *entry = m_project.find(id))
        entry->isCompared = false;
    publish();
}

void RunList::setCompared(EntryId id, bool isCompared)
{
    Entry *entry = m_project.find(id);
    if (!entry)
        return;
    if (id == m_project.baseline) {
        // The next run takes its place.
        const std::vector<EntryId> compared = m_project.compared();
        if (!isCompared)
            m_project.baseline = compared.empty() ? EntryId() : compared[1];
        entry->isCompared = false;
    } else if (isCompared && !m_project.find(m_project.baseline)) {
        m_project.baseline = id;
    } else {
        entry->isCompared = isCompared;
    }
    publish();
}

void RunList::compareOnly(const std::vector<EntryId> &ids)
{
    m_project.baseline = ids.empty() ? EntryId() : ids.front();
    for (Entry &entry : m_project.entries)
        entry.isCompared = entry.id != m_project.baseline && hasElement(ids, entry.id);
    publish();
}

void RunList::addCorrection(Project::Correction correction)
{
    m_project.corrections.push_back(std::move(correction));
    publish();
}

void RunList::clearCorrections()
{
    m_project.corrections.clear();
    publish();
}

void RunList::locate(EntryId id, const QString &path)
{
    const Entry *entry = m_project.find(id);
    if (!entry)
        return;
    std::vector<RunLocation> others;
    for (const Entry &other : m_project.entries) {
        if (other.id != id)
            others.push_back(other.location);
    }
    m_locating.start([entry = *entry, path = toPath(path), others](
                         const Task &task) { return locateIn(path, entry.location, entry.fingerprint, others, task); },
                     [this, id](const RunLocation &location) { applyMove(id, location); });
}

void RunList::applyMove(EntryId id, const RunLocation &location)
{
    Entry *located = m_project.find(id);
    if (!located)
        return;
    const std::string oldFile = std::exchange(located->location, location).file;
    for (Entry &entry : m_project.entries) {
        if (entry.id != id && conditionOf(entry.id) != Condition::Missing)
            continue;
        const std::optional<RunLocation> moved =
            entry.id == id ? location : movedAlong(entry.location, oldFile, location.file);
        const auto exists = [](const std::string &path) { return QFileInfo::exists(fromPath(path)); };
        if (!moved || !std::ranges::all_of(moved->paths, exists))
            continue;
        entry.location = *moved;
        m_conditions.erase(entry.id);
        check(entry.id);
    }
    // What is in memory came from the place of before.
    m_held.erase(id);
    publish();
    if (id == shown())
        m_document.openListed({{.entry = *located, .known = {}}});
    else if (!m_document.isOpen())
        showAny(m_project.view.shown);
}

void RunList::acceptChange(EntryId id)
{
    if (Entry *entry = m_project.find(id))
        entry->fingerprint.clear();
    check(id);
}

void RunList::check(EntryId id)
{
    m_unchecked.insert(id);
    if (!m_checking.isRunning())
        checkNext();
}

void RunList::checkNext()
{
    std::vector<Entry> entries;
    for (const EntryId id : std::exchange(m_unchecked, {})) {
        if (const Entry *entry = m_project.find(id); entry && !entry->location.isPiped())
            entries.push_back(*entry);
    }
    if (entries.empty())
        return;
    const auto takeResults = [this](const std::vector<CheckedEntry> &results) {
        for (const auto &[id, location, fingerprint] : results) {
            Entry *entry = m_project.find(id);
            if (!entry || entry->location != location)
                continue;
            if (fingerprint && entry->fingerprint.empty())
                entry->fingerprint = *fingerprint;
            m_conditions[id] = Condition::Missing;
            if (fingerprint)
                m_conditions[id] = fingerprint == entry->fingerprint ? Condition::Unchanged : Condition::Changed;
        }
        checkNext();
        publish();
    };
    m_checking.start([entries](const Task &task) { return checkAll(entries, task); }, takeResults);
}

void RunList::publish()
{
    m_labels = labelsOf(m_project.entries);
    emit changed();
}

} // namespace layerscope
