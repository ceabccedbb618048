#pragma once

#include "ui/session/allruns.h"
#include "ui/session/comparer.h"
#include "ui/session/document.h"
#include "ui/session/selection.h"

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
    AllRuns allRuns{document};

    QAction back;
    QAction forward;
    QAction copyName;
    QAction clearSelection;
    QAction clearRange;
    QAction groupAsBlock;
    QAction removeGroups;
    QAction compareWithFolder;
    QAction compareWithFiles;
    QAction swapSides;
    QAction chooseDevice;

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
};

} // namespace layerscope
