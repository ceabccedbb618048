#include "ui/session/session.h"

#include "core/analysis/blocks/blocknames.h"
#include "core/present/whytext.h"
#include "core/table/writers.h"
#include "ui/session/settings.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QApplication>
#include <QClipboard>

namespace layerscope {

Session::Session()
    : back(u"Back"_s), forward(u"Forward"_s), copyName(u"Copy Name"_s), clearSelection(u"Clear Selection"_s),
      clearRange(u"Clear Time Range"_s), groupAsBlock(u"&Group as Block…"_s), removeGroups(u"Remove My Blocks"_s),
      compareWithFolder(u"Compare With Fol&der…"_s), compareWithFiles(u"Compare With F&iles…"_s),
      swapSides(u"S&wap Sides"_s), chooseDevice(u"De&vice…"_s)
{
    back.setShortcut(QKeySequence::Back);
    back.setIcon(lineIcon("back"));
    back.setToolTip(u"Back to the previous selection (Alt+Left)"_s);
    forward.setShortcut(QKeySequence::Forward);
    forward.setIcon(lineIcon("forward"));
    forward.setToolTip(u"Forward to the next selection (Alt+Right)"_s);
    copyName.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    clearSelection.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_A);
    clearRange.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    groupAsBlock.setShortcut(Qt::CTRL | Qt::Key_G);
    connect(&removeGroups, &QAction::triggered, this, [this] { setGroups({}); });
    connect(&back, &QAction::triggered, &selection, &Selection::back);
    connect(&forward, &QAction::triggered, &selection, &Selection::forward);
    connect(&clearSelection, &QAction::triggered, &selection, &Selection::clear);
    connect(&clearRange, &QAction::triggered, this, [this] { setRange(std::nullopt); });
    connect(&copyName, &QAction::triggered, this, [this] {
        QStringList names;
        for (const Ref ref : selection.highlight().chosen())
            names << plain(spreadsheetSafe(fullNameOf(*document.analysis(), ref)));
        QApplication::clipboard()->setText(names.join(u'\n'));
    });

    chooseDevice.setToolTip(u"The GPU, peaks or clock rate that this run's work is set against"_s);
    chooseDevice.setIcon(lineIcon("device"));
    swapSides.setIcon(lineIcon("compare"));
    compareWithFolder.setShortcut(Qt::CTRL | Qt::Key_D);
    compareWithFolder.setIconText(u"Compare With…"_s);
    connect(&swapSides, &QAction::triggered, &comparer, &Comparer::swapSides);
    connect(&comparer, &Comparer::changed, this, &Session::updateActions);
    connect(&comparer.other(), &Document::failed, this, &Session::failed);

    connect(&document, &Document::failed, this, &Session::failed);
    connect(&JobFailures::instance(), &JobFailures::reported, this, &Session::failed);
    connect(&document, &Document::aboutToShow, this, [this](bool isNewRun) {
        if (isNewRun)
            selection.reset(document.analysis());
        else
            selection.follow(document.analysis());
        updateActions();
    });
    connect(&selection, &Selection::changed, this, &Session::updateActions);
    updateActions();
}

void Session::updateActions()
{
    swapSides.setEnabled(comparer.other().isOpen());
    chooseDevice.setEnabled(document.isOpen() &&
                            (document.analysis()->format().countsWork() || document.analysis()->isInCycles()));
    back.setEnabled(selection.canGoBack());
    forward.setEnabled(selection.canGoForward());
    copyName.setEnabled(!selection.highlight().isEmpty());
    clearSelection.setEnabled(!selection.refs().empty());
    clearRange.setEnabled(document.scope().range.has_value());
    groupAsBlock.setEnabled(std::ranges::any_of(selection.highlight().chosen(),
                                                [this](Ref ref) { return canBeGrouped(*document.analysis(), ref); }));
    removeGroups.setEnabled(!document.scope().groups.empty());
}

void Session::groupSelection(const std::string &name)
{
    if (!document.isOpen())
        return;
    const std::optional<UserGroup> group = groupOf(*document.analysis(), selection.highlight().chosen(), name);
    if (!group)
        return;
    std::vector<UserGroup> groups = {*group};
    std::ranges::copy_if(document.scope().groups, std::back_inserter(groups),
                         [&](const UserGroup &other) { return other.name != name; });
    setGroups(std::move(groups));
}

void Session::setGroups(std::vector<UserGroup> groups)
{
    // The blocks are about to be others.
    selection.clear();
    Scope scope = document.scope();
    scope.groups = std::move(groups);
    document.setScope(scope);
}

void Session::setDevice(const DeviceSettings &device)
{
    if (!document.isOpen())
        return;
    Settings().setDevice(deviceKeyOf(*document.analysis()->run()), device);
    Scope scope = document.scope();
    scope.device = device;
    document.setScope(scope);
}

void Session::setRange(std::optional<Span> range)
{
    Scope scope = document.scope();
    scope.range = range;
    document.setScope(scope);
}

} // namespace layerscope
