#pragma once

#include "ui/session/document.h"

#include <set>

namespace layerscope {

/// The project as it is now. Every run that the document opens joins it, and stays when the next is opened.
class RunList : public QObject
{
    Q_OBJECT

public:
    enum class Condition : uint8_t { Unchanged, Changed, Missing };

    explicit RunList(Document &document);

    /// Of its view, only `shown` is kept up to date.
    const Project &project() const { return m_project; }
    /// None while no run is open.
    EntryId shown() const { return m_document.isOpen() ? m_project.view.shown : EntryId(); }
    /// As labelsOf().
    const Names &labels() const { return m_labels; }
    std::string labelOf(EntryId id) const;
    Condition conditionOf(EntryId id) const;
    /// What is at hand of a run, so that it need not be searched for or read again.
    FoundRun known(EntryId id) const;

    /// Closes the open run, and looks whether the project's runs are still as they were.
    void replace(Project project);
    /// Gives the run's entry, which is added unless it is there and is not `besides`.
    EntryId add(const FoundRun &run, const Names &paths, EntryId besides = {});
    /// The same for a run, and for those that were found with it if they are few and no ranks.
    std::vector<EntryId> addWithOthers(const FoundRun &run, const Names &paths);
    /// Those that came with the run that was opened last.
    const std::vector<EntryId> &addedLast() const { return m_addedLast; }
    /// With its notes and pairings. If it is open, another is shown.
    void remove(EntryId id);
    void show(EntryId id);
    /// For another rank of the open run's job.
    void showInSameSteps(EntryId id);
    /// Shows that one, or failing that any other.
    void showAny(EntryId preferred);
    /// Keeps the runs that are compared in memory, and lets go of those that it held before.
    void hold(std::map<EntryId, FoundRun> runs);

    void setLabel(EntryId id, const std::string &label);
    void setNote(EntryId id, const std::string &text);
    /// Replaces the note on the same subject. Without text, it only removes that.
    void setNote(EntryId id, const Note &note);
    /// The baseline of before stays in the comparison.
    void setBaseline(EntryId id);
    void setCompared(EntryId id, bool isCompared);
    /// Compares just these, with the first as the baseline.
    void compareOnly(const std::vector<EntryId> &ids);
    void addCorrection(Project::Correction correction);
    void clearCorrections();

    /// Looks for a run that has moved in the folder or file, and then for the other missing ones where the same move
    /// would have put them.
    void locate(EntryId id, const QString &path);
    /// Takes the run's files as they are now for the right ones.
    void acceptChange(EntryId id);

signals:
    void changed();

private:
    void takeOpenRun(bool isNewRun);
    void applyMove(EntryId id, const RunLocation &location);
    void check(EntryId id);
    void checkNext();
    void publish();

    Document &m_document;
    Project m_project;
    Names m_labels;
    std::map<EntryId, Condition> m_conditions;
    std::map<EntryId, FoundRun> m_held;
    /// Standard input cannot be searched again, so what was found in it stays.
    std::map<EntryId, FoundRun> m_piped;
    std::vector<EntryId> m_addedLast;
    /// The search that gave the open run. Choosing another of its runs adds only that one.
    std::weak_ptr<const Discovery> m_searched;
    std::set<EntryId> m_unchecked;
    /// That of a removed run is not given out again, since a job may still bring it.
    size_t m_nextId = 1;
    Job m_checking;
    Job m_locating;
};

} // namespace layerscope
