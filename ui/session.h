#pragma once

#include "ui/comparer.h"
#include "ui/document.h"
#include "ui/selection.h"

#include <QAction>

namespace layerscope {

/// All that views share: the open run, the selection, and the actions that every menu offers.
class Session : public QObject
{
    Q_OBJECT
public:
    Session();

    Document document;
    Selection selection;
    Comparer comparer{document};

    QAction back;
    QAction forward;
    QAction copyName;
    QAction clearSelection;
    QAction clearRange;
    QAction compareWithFolder;
    QAction compareWithFiles;
    QAction swapSides;

    void setRange(std::optional<Span> range);
    /// Asks where, then writes what `content` gives for that name. A failure is reported, not thrown.
    void saveAs(QWidget *parent, const QString &suggestedName, const QString &filters,
                const std::function<QByteArray(const QString &file)> &content);

signals:
    /// Something that the user must be told.
    void failed(const QString &message);
    void announced(const QString &message);

private:
    void updateActions();
};

} // namespace layerscope
