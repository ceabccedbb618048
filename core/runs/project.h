#pragma once

#include "core/analysis/compare/multicomparison.h"
#include "core/runs/bookmark.h"
#include "core/runs/runlocation.h"

namespace layerscope {

using EntryId = Id<struct EntryTag>;

/// The user's words on a layer, a block, an operator or a kernel.
struct Note {
    Bookmark subject;
    /// The subject's short name when the note was written, so that it can be listed while the run is not in memory.
    std::string label;
    std::string text;

    bool operator==(const Note &) const = default;
};

/// The part of a Scope that belongs to one run.
struct StoredScope {
    std::optional<StepRange> steps = {};
    std::optional<Span> range = {};
    /// Its key; empty for the run's first.
    std::string metric = {};

    bool operator==(const StoredScope &) const = default;
};

/// One run of a project.
struct Entry {
    EntryId id = {};
    RunLocation location;
    /// What it is called without a label.
    std::string name;
    /// Its folder holds no other run, so that can stand for it.
    bool isAlone = false;
    /// As fingerprintOf() gave it when the run was added. Empty until that is known.
    std::string fingerprint = {};
    std::string label = {};
    std::string note = {};
    std::vector<Note> notes = {};
    /// It is compared with the baseline.
    bool isCompared = false;
    StoredScope scope = {};

    static Entry of(const FoundRun &run, const Names &paths);
    bool hasUsersWords() const { return !label.empty() || !note.empty() || !notes.empty(); }
    bool operator==(const Entry &) const = default;
};

/// What the window showed.
struct ProjectView {
    EntryId shown = {};
    std::string workspace = {};
    /// The ids of the docks that were in front.
    Names docks = {};
    /// Each dock's filter and choices, by its id.
    std::map<std::string, Fields> controls = {};
    std::vector<Bookmark> selection = {};

    bool operator==(const ProjectView &) const = default;
};

/// A series of runs, and all that the user has said about them.
struct Project {
    struct Correction {
        Sides<EntryId> runs;
        Pairing pairing;

        bool operator==(const Correction &) const = default;
    };

    std::vector<Entry> entries = {};
    EntryId baseline = {};
    std::vector<UserGroup> groups = {};
    /// By deviceKeyOf().
    std::map<std::string, DeviceSettings> devices = {};
    std::vector<Correction> corrections = {};
    ProjectView view = {};

    /// Null if there is none.
    const Entry *find(EntryId id) const;
    Entry *find(EntryId id);
    /// The baseline, then those that are compared with it. Empty unless there are two or more.
    std::vector<EntryId> compared() const;
    /// Whether it holds anything that opening the runs again would not give back.
    bool hasUsersWork() const;

    bool operator==(const Project &) const = default;
};

/// For each entry: its label; else its name, or where names clash its folder's. No two are the same.
Names labelsOf(const std::vector<Entry> &entries);

/// One of the project's runs, ready to be compared.
struct AnalysedEntry {
    EntryId id;
    AnalysisPtr analysis;
    Diagnostics diagnostics;
};
/// With the project's labels, notes and corrections.
ComparisonRequest requestOf(const Project &project, const std::vector<AnalysedEntry> &runs);

/// The warning for a run whose files are not what they were.
Diagnostic changeWarning(const Entry &entry);

struct CheckedEntry {
    EntryId id;
    RunLocation location;
    /// None if the run is not there.
    std::optional<std::string> fingerprint;
};

/// Looks at the runs' files as they are now, without reading the runs.
std::vector<CheckedEntry> checkAll(const std::vector<Entry> &entries, const Task &task);

} // namespace layerscope
