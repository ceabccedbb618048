#include "core/runs/project.h"

#include "core/analysis/labels.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

std::string folderOf(const Entry &entry)
{
    return validUtf8(folderName(owningFolder(entry.location.file)));
}

} // namespace

Entry Entry::of(const FoundRun &found, const Names &paths)
{
    const RunSource &run = found.source();
    // The search puts folders in front of names that clash, but only of those that it found together.
    const std::string name(afterLast(run.name, "/"));
    Entry entry{.location = locationOf(run, paths), .name = labelOfRun(name, run.files.front().file.path())};
    // A file that was named by itself may lie among any others.
    entry.isAlone = !hasElement(entry.location.paths, entry.location.file) && !entry.location.isPiped() &&
                    std::ranges::count(found.discovery->runs, run.folder, &RunSource::folder) == 1;
    // A date says less than the folder that the user chose for it.
    static const Pattern dated(R"(.*_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d.*)");
    if (entry.isAlone && dated.matchWhole(name))
        entry.name = folderOf(entry);
    return entry;
}

const Entry *Project::find(EntryId id) const
{
    const auto entry = std::ranges::find(entries, id, &Entry::id);
    return entry == entries.end() ? nullptr : &*entry;
}

Entry *Project::find(EntryId id)
{
    return const_cast<Entry *>(std::as_const(*this).find(id));
}

std::vector<EntryId> Project::compared() const
{
    std::vector<EntryId> ids = {baseline};
    for (const Entry &entry : entries) {
        if (entry.isCompared && entry.id != baseline)
            ids.push_back(entry.id);
    }
    if (!find(baseline) || ids.size() < 2)
        return {};
    return ids;
}

bool Project::hasUsersWork() const
{
    return !groups.empty() || !corrections.empty() || std::ranges::any_of(entries, &Entry::hasUsersWords);
}

Names labelsOf(const std::vector<Entry> &entries)
{
    std::multiset<std::string> names;
    std::multiset<std::string> folders;
    for (const Entry &entry : entries) {
        names.insert(entry.name);
        folders.insert(folderOf(entry));
    }
    const bool namesClash = std::ranges::adjacent_find(names) != names.end();
    Names labels;
    std::set<std::string> used;
    for (const Entry &entry : entries) {
        std::string label = entry.name;
        if (!entry.label.empty())
            label = entry.label;
        else if (namesClash && entry.isAlone && folders.count(folderOf(entry)) == 1)
            label = folderOf(entry);
        else if (names.count(entry.name) > 1 && folderOf(entry) != entry.name)
            label = folderOf(entry) + "/" + entry.name;
        std::string unique = label;
        for (int twin = 2; used.contains(unique); ++twin)
            unique = fmt::format("{} ({})", label, twin);
        used.insert(unique);
        labels.push_back(std::move(unique));
    }
    return labels;
}

ComparisonRequest requestOf(const Project &project, const std::vector<AnalysedEntry> &runs)
{
    const Names labels = labelsOf(project.entries);
    ComparisonRequest request;
    for (const auto &[id, analysis, diagnostics] : runs) {
        const Entry *entry = project.find(id);
        ComparedRun run{.analysis = analysis,
                        .label = labels[entry - project.entries.data()],
                        .note = entry->note,
                        .diagnostics = diagnostics};
        for (const Note &note : entry->notes)
            run.notes.push_back({.name = note.label, .value = note.text});
        request.runs.push_back(std::move(run));
    }
    const auto placeOf = [&](EntryId id) {
        return static_cast<size_t>(std::ranges::find(runs, id, &AnalysedEntry::id) - runs.begin());
    };
    for (const auto &[ids, pairing] : project.corrections) {
        const Sides<size_t> places = {placeOf(ids[baseSide]), placeOf(ids[newSide])};
        if (std::ranges::max(places) < runs.size())
            request.corrections.push_back({.runs = places, .pairing = pairing});
    }
    return request;
}

Diagnostic changeWarning(const Entry &entry)
{
    return {.severity = Severity::Warning,
            .file = entry.location.file,
            .message =
                "Its files have changed since it was added to the project, so its label and notes may be out of date."};
}

std::vector<CheckedEntry> checkAll(const std::vector<Entry> &entries, const Task &task)
{
    std::vector<CheckedEntry> results;
    // The ranks of a job lie in the same paths, which are then searched once.
    std::map<Names, FoundRun> searched;
    for (const Entry &entry : entries) {
        CheckedEntry &result =
            results.emplace_back(CheckedEntry{.id = entry.id, .location = entry.location, .fingerprint = {}});
        try {
            FoundRun &found = searched[entry.location.paths];
            const auto index = found.discovery ? findRunAt(*found.discovery, entry.location) : std::nullopt;
            found = searchAt(entry.location, task,
                             index ? FoundRun{.discovery = found.discovery, .index = *index} : FoundRun());
            result.fingerprint = fingerprintOf(found.source(), task);
        } catch (const FileError &) {
            continue; // Opening it will say why.
        }
    }
    return results;
}

} // namespace layerscope
