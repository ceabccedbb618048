#pragma once

#include "ui/session/allruns.h"
#include "ui/session/comparer.h"
#include "ui/session/document.h"
#include "ui/session/queries.h"
#include "ui/session/selection.h"

#include <QAction>

namespace layerscope {

/// All that views share: the open run, the selection, the Runs list, and the actions that every menu offers.
class Session : public QObject
{
    Q_OBJECT
public:
    Session();

    Document document;
    Selection selection;
    RunList runs{document};
    Comparer comparer{document, runs};
    AllRuns allRuns{document};
    Queries queries{document, allRuns};

    QAction back;
    QAction forward;
    QAction copyName;
    QAction clearSelection;
    QAction clearRange;
    QAction groupAsBlock;
    QAction removeGroups;
    QAction editNote;
    QAction compareWithFolder;
    QAction compareWithFiles;
    QAction swapSides;
    QAction chooseDevice;

    /// The open run's label.
    std::string label() const { return runs.labelOf(runs.shown()); }
    /// The note on the first of what is selected, which has no text if there is none yet. None without a selection.
    std::optional<Note> noteOnSelection() const;

    /// Selects these in that run: now if it is open, and otherwise if it is the next to be.
    void selectOnceShown(EntryId run, std::vector<Bookmark> bookmarks);

    void setRange(std::optional<Span> range);
    /// Also remembers it for every run on that device.
    void setDevice(const DeviceSettings &device);
    /// Makes a block of what is selected. It comes ahead of the user's earlier ones, and replaces one of its name.
    void groupSelection(const std::string &name);

signals:
    /// Something that the user must be told.
    void failed(const QString &message);
    void announced(const QString &message);
    /// An export has begun, ended or made progress.
    void exportsChanged();

private:
    void updateActions();
    void setGroups(std::vector<UserGroup> groups);
    void selectWhatIsWanted();

    EntryId m_wantedRun;
    std::vector<Bookmark> m_wantedSelection;
    Job m_selecting;
};

} // namespace layerscope
