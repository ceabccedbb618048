#pragma once

#include "ui/session/session.h"

#include <QLockFile>
#include <QTimer>

namespace layerscope {

/// Opens and saves projects, and keeps the Runs list from one start to the next.
class ProjectKeeper : public QObject
{
    Q_OBJECT

public:
    /// The part of a project's view that only the window knows.
    struct WindowView {
        std::function<void(ProjectView &)> save;
        std::function<void(const ProjectView &)> restore;
    };

    ProjectKeeper(Session &session, QWidget &window, WindowView view);

    enum class Showing : uint8_t { LastView, Nothing };
    /// Brings back the list of the last start, and from now on keeps it for the next. Of several windows, only the
    /// first does.
    void resume(Showing showing);

    // Those that would lose the user's work ask first. All report their failures through the session.
    void open(const QString &file);
    void startAnew();
    bool save();
    bool saveAs();
    bool saveTo(const QString &file);
    /// Before the window closes. False if the user would rather go on.
    bool finish();

    /// Empty until the list has been saved, or opened, as a project.
    const QString &file() const { return m_file; }
    /// Whether the list differs from that file in more than its view.
    bool isModified() const;

signals:
    void changed();

private:
    /// Without what the user would not miss: the view, the scopes, and the fingerprints.
    static Project essenceOf(Project project);
    Project withView() const;
    void take(Project project, Showing showing);
    static QByteArray checksumOf(const Project &project, const QString &file);
    /// Asks whether to save. False if the user cancels, or saving fails.
    bool offerToSave(const QString &text, const QString &refusal);
    bool mayDiscard();
    /// Asks first, if someone else has saved other work into the file since.
    bool mayOverwrite();
    bool keep();

    Session &m_session;
    QWidget &m_window;
    WindowView m_view;
    QString m_file;
    /// The essence of what the file holds.
    Project m_saved;
    /// Of the file as this list last knew it.
    QByteArray m_checksum;
    /// Until a run of the project has been shown.
    std::optional<ProjectView> m_viewToRestore;
    /// Held by the one window that keeps its list.
    std::unique_ptr<QLockFile> m_lock;
    /// What was last kept for the next start.
    std::optional<Project> m_kept;
    QTimer m_pause;
};

} // namespace layerscope
