#pragma once

#include "ui/session.h"

#include <QFrame>
#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace layerscope {

/// The run's headline figures and warnings; while loading, progress and a way to cancel.
class StatusLine : public QStatusBar
{
    Q_OBJECT
public:
    explicit StatusLine(Session &session);

signals:
    void diagnosticsWanted();

private:
    void showRun();

    Session &m_session;
    QLabel *m_headline;
    QToolButton *m_warnings;
    QProgressBar *m_progress;
    QToolButton *m_cancel;
};

/// A strip above the docks for what went wrong. It blocks nothing, and what was open stays usable below it.
class MessageBar : public QFrame
{
    Q_OBJECT
public:
    MessageBar();

    /// With an action, a button offers it.
    void showMessage(const QString &text, const QString &actionText = {}, std::function<void()> action = {});

private:
    QLabel *m_text;
    QToolButton *m_button;
    std::function<void()> m_action;
};

} // namespace layerscope
