#pragma once

#include "core/analysis/analysis.h"
#include "core/runs/project.h"
#include "ui/session/job.h"
#include "ui/style/colours.h"

#include <QFileSystemWatcher>
#include <QObject>

namespace layerscope {

/// The open run and its scope. Whatever fails, or is cancelled, leaves what was open as it was.
class Document : public QObject
{
    Q_OBJECT
public:
    struct State {
        QStringList paths;
        std::shared_ptr<const Discovery> discovery;
        size_t run = 0;
        AnalysisPtr analysis;
        std::shared_ptr<const Colours> colours;
        /// Those of the search for runs, and of the run itself.
        Diagnostics diagnostics;
        /// Files were dropped on the run, so its paths would not give it again.
        bool isJoined = false;
        /// Its place in the Runs list, if it was known to have one when it was asked for.
        EntryId entry = {};

        FoundRun found() const { return {discovery, run, analysis->run(), diagnostics}; }
    };

    /// What a load starts from. A job may not read the settings itself.
    struct Preferences {
        std::vector<UserGroup> groups;
        std::map<std::string, DeviceSettings> devices;

        Scope scopeFor(const Run &run) const;
    };

    /// A run of the Runs list, and as much of it as is at hand.
    struct Listed {
        Entry entry;
        FoundRun known;
    };

    /// A large run is shown at Depth::Quick first, and then again in full.
    Document();

    /// With no name, opens the first run that can be read.
    void open(const QStringList &paths, const std::string &runName = {});
    /// Opens the first of these that can be read, in the scope that it had.
    void openListed(std::vector<Listed> candidates);
    /// Adds the files to the open run if they are its companions, and opens them otherwise.
    void openOrJoin(const QStringList &paths);
    void chooseRun(size_t index);
    void reload();
    void setScope(const Scope &scope);
    /// A project's blocks and peaks, for all that is opened from now on. Its peaks go ahead of those in the settings.
    void setPreferences(Preferences ofProject) { m_ofProject = std::move(ofProject); }
    Preferences preferences() const;
    /// Says which of the Runs list the open run is, so that it stays that one when it is read again or joined.
    void setEntry(EntryId entry) { m_entry = entry; }
    void close() { adopt({}); }
    void cancel();

    bool isOpen() const { return m_state.analysis != nullptr; }
    bool isLoading() const { return m_loading.isRunning(); }
    /// Whether another analysis of the open run is on its way.
    bool isAnalysing() const { return m_analysing.isRunning(); }
    const State &state() const { return m_state; }
    /// Null while nothing is open.
    const AnalysisPtr &analysis() const { return m_state.analysis; }
    const Profile &profile() const { return m_state.analysis->profile(); }
    const Colours &colours() const { return *m_state.colours; }
    /// The scope last asked for, which the analysis may not have reached yet.
    const Scope &scope() const { return m_scope; }

signals:
    /// Comes before changed(), for what must be in step before any view looks.
    void aboutToShow(bool isNewRun);
    void changed(bool isNewRun);
    void loadingChanged();
    void progressed(double fraction);
    void failed(const QString &message);
    void filesChangedOnDisk();

private:
    void adopt(State state);
    void load(std::function<State(const Task &)> work);
    void deepen();
    void resetScope();
    void watchFiles();
    void showAnalysis(AnalysisPtr next);
    void publish(bool isNewRun);

    Preferences m_ofProject;
    State m_state;
    EntryId m_entry;
    Scope m_scope;
    /// Going back to one of these scopes costs nothing. The newest comes first.
    std::vector<AnalysisPtr> m_recentAnalyses;
    Job m_loading;
    Job m_analysing;
    QFileSystemWatcher m_watcher;
};

} // namespace layerscope
