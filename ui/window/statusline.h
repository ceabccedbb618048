#pragma once

#include "ui/session/session.h"

#include <QFrame>
#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace layerscope {

/// The run's headline figures and warnings; while loading or exporting, progress and a way to cancel.
class StatusLine : public QStatusBar
{
    Q_OBJECT
public:
    explicit StatusLine(Session &session);

signals:
    void diagnosticsWanted();

private:
    void showRun();
    void showWork();
    void showProgress(double fraction);
    void cancelWork();
    bool isLoading() const;

    Session &m_session;
    QLabel *m_headline;
    QToolButton *m_warnings;
    QProgressBar *m_progress;
    QToolButton *m_cancel;
};

} // namespace layerscope
