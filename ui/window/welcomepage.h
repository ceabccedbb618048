#pragma once

#include "ui/session/session.h"

#include <QWidget>

#include <functional>
#include <vector>

class QTextBrowser;

namespace layerscope {

/// What shows while nothing is open: what can be dropped, how to record it, samples, recent items and a folder browser.
class WelcomePage : public QWidget
{
    Q_OBJECT
public:
    explicit WelcomePage(Session &session);

signals:
    void openRequested(const QStringList &paths);
    void fileDialogRequested();
    void folderDialogRequested();

protected:
    void showEvent(QShowEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    QWidget *makeDropZone();
    void render();
    QString link(const QString &text, std::function<void()> action);
    QString formatList();

    QTextBrowser *m_text;
    std::vector<std::function<void()>> m_actions;
    size_t m_shownFormat = 0;
};

} // namespace layerscope
