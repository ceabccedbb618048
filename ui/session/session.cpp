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
      editNote(u"&Note…"_s), compareWithFolder(u"Compare With Fol&der…"_s), compareWithFiles(u"Compare With F&iles…"_s),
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
    editNote.setShortcut(Qt::CTRL | Qt::Key_M);
    editNote.setToolTip(u"Write a note on what is selected, or without a selection on the run"_s);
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
    connect(&comparer, &Comparer::failed, this, &Session::failed);

    connect(&document, &Document::failed, this, &Session::failed);
    connect(&JobFailures::instance(), &JobFailures::reported, this, &Session::failed);
    connect(&document, &Document::aboutToShow, this, [this](bool isNewRun) {
        if (isNewRun)
            selection.reset(document.analysis());
        else
            selection.follow(document.analysis());
        updateActions();
    });
    connect(&document, &Document::changed, this, [this](bool isNewRun) {
        if (isNewRun)
            selectWhatIsWanted();
    });
    connect(&selection, &Selection::changed, this, &Session::updateActions);
    updateActions();
}

void Session::updateActions()
{
    swapSides.setEnabled(comparer.isComparing());
    editNote.setEnabled(document.isOpen());
    chooseDevice.setEnabled(document.isOpen() &&
                            (document.analysis()->format().countsWork() || document.analysis()->countsCycles()));
    back.setEnabled(selection.canGoBack());
    forward.setEnabled(selection.canGoForward());
    copyName.setEnabled(!selection.highlight().isEmpty());
    clearSelection.setEnabled(!selection.refs().empty());
    clearRange.setEnabled(document.scope().range.has_value());
    groupAsBlock.setEnabled(std::ranges::any_of(selection.highlight().chosen(),
                                                [this](Ref ref) { return canBeGrouped(*document.analysis(), ref); }));
    removeGroups.setEnabled(!document.scope().groups.empty());
}

std::optional<Note> Session::noteOnSelection() const
{
    const Entry *entry = runs.project().find(runs.shown());
    if (!entry || selection.highlight().isEmpty())
        return std::nullopt;
    const Analysis &analysis = *document.analysis();
    Ref subject = selection.highlight().chosen().front();
    // A layer is the same in the table, the tree and the timeline, and so is its note.
    const Profile &profile = analysis.profile();
    const NodeId node = subject.event() ? profile.timeline.events.node[subject.event()] : subject.node();
    if (node) {
        const Node &place = profile.calls.nodes[node];
        if (place.kind == NodeKind::Layer)
            subject = {profile.id, place.layer};
        else if (place.kind == NodeKind::Operator)
            subject = Ref::toOperator(profile.id, place.name);
        else
            subject = Ref::toItem(profile.id, place.name);
    }
    const Bookmark bookmark = bookmarkOf(analysis, subject);
    const auto note = std::ranges::find(entry->notes, bookmark, &Note::subject);
    if (note != entry->notes.end())
        return *note;
    return Note{.subject = bookmark, .label = labelOf(analysis, subject), .text = {}};
}

void Session::selectOnceShown(EntryId run, std::vector<Bookmark> bookmarks)
{
    m_wantedRun = run;
    m_wantedSelection = std::move(bookmarks);
    if (run == runs.shown())
        selectWhatIsWanted();
}

void Session::selectWhatIsWanted()
{
    m_selecting.cancel();
    const std::vector<Bookmark> bookmarks = std::exchange(m_wantedSelection, {});
    if (bookmarks.empty() || !document.isOpen() || m_wantedRun != runs.shown())
        return;
    m_selecting.start(
        [analysis = document.analysis(), bookmarks](const Task &) { return refsOf(*analysis, bookmarks); },
        [this](const Refs &refs) {
            selection.select(refs);
            if (refs.empty())
                emit announced(u"What was to be selected is no longer in this run"_s);
        });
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
