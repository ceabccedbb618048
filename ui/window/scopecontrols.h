#pragma once

#include "ui/session/session.h"

class QComboBox;

class QToolBar;

namespace layerscope {

class StepBox;

/// The toolbar's choice of metric and steps, and the time range while there is one. Each shows only where it applies.
class ScopeControls : public QObject
{
    Q_OBJECT
public:
    ScopeControls(Session &session, QToolBar *bar);

private:
    void showScope(bool isNewRun);
    void applyChoice();

    Session &m_session;
    QComboBox *m_metric;
    StepBox *m_firstStep;
    StepBox *m_lastStep;
    QList<QAction *> m_metricParts;
    QList<QAction *> m_stepParts;
    QAction *m_range;
};

} // namespace layerscope
