#pragma once

#include "core/present/verdict.h"
#include "ui/session/session.h"

#include <QFrame>

namespace layerscope {

class SplitBar;
class StatementButton;

/// The answer, above every workspace: how fast, limited by what, spent where, and what to try.
class VerdictStrip : public QFrame
{
    Q_OBJECT

public:
    explicit VerdictStrip(Session &session);

signals:
    void evidenceWanted(const QString &dock);

private:
    void showRun(bool isNewRun);
    QString speedHeading() const;
    void showVerdict(const Verdict &verdict);

    Session &m_session;
    StatementButton *m_speed;
    StatementButton *m_limit;
    SplitBar *m_split;
    StatementButton *m_advice;
    Job m_judging;
    Job m_splitting;
};

} // namespace layerscope
