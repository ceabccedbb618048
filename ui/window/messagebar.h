#pragma once

#include <QFrame>
#include <QLabel>
#include <QToolButton>

#include <functional>

namespace layerscope {

/// A strip above the docks for what went wrong. It blocks nothing, and what was open stays usable below it.
class MessageBar : public QFrame
{
    Q_OBJECT

public:
    MessageBar();

    /// With an action, a button offers it.
    void showMessage(const QString &text, const QString &actionText = {}, std::function<void()> action = {});
    /// Hides the bar and drops the action, which may be all that keeps an earlier run in memory.
    void dismiss();

private:
    QLabel *m_text;
    QToolButton *m_button;
    std::function<void()> m_action;
};

} // namespace layerscope
