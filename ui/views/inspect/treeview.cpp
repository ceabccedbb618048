#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/tree/blocktree.h"
#include "core/present/captions.h"
#include "core/present/showntables.h"
#include "core/support/containers.h"
#include "ui/models/treemodel.h"
#include "ui/paint/labels.h"
#include "ui/paint/legend.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/itemviews.h"

#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolBar>
#include <QTreeView>

#include <set>

namespace layerscope {
namespace {

struct Arrangement {
    /// Projects hold it, so it must never change.
    const char *key;
    const char *label;
    Grouping grouping;
    TreeLayout layout;
};

constexpr Arrangement arrangements[] = {
    {.key = "model", .label = "Model", .grouping = Grouping::None, .layout = TreeLayout::Blocks},
    {.key = "calls", .label = "Calls", .grouping = Grouping::None, .layout = TreeLayout::TopDown},
    {.key = "scope", .label = "By name scope", .grouping = Grouping::Scope, .layout = TreeLayout::TopDown},
    {.key = "type", .label = "By type", .grouping = Grouping::Type, .layout = TreeLayout::TopDown},
    {.key = "shape", .label = "By input shape", .grouping = Grouping::None, .layout = TreeLayout::ByShape},
    {.key = "bottom-up", .label = "Bottom-up", .grouping = Grouping::None, .layout = TreeLayout::BottomUp},
};

/// How the tree is arranged and sorted.
struct Choice {
    /// In `arrangements`.
    int arrangement = 0;
    std::string sortBy = {};
    bool descending = true;
};

/// For a run that has just been opened. It may have to find the blocks.
Choice firstChoice(const Analysis &analysis)
{
    const bool byBlock = blocksSuit(analysis);
    const Grouping natural = analysis.naturalGrouping();
    const auto isWanted = [&](const Arrangement &arrangement) {
        if (byBlock)
            return arrangement.layout == TreeLayout::Blocks;
        return arrangement.layout == TreeLayout::TopDown && arrangement.grouping == natural;
    };
    // The model's own order helps only while its scopes can be taken in at a glance.
    constexpr size_t fewLayers = 60;
    const size_t layers = analysis.profile().network.layers.size();
    const bool keepsOrder = !byBlock && natural == Grouping::Scope && layers > 0 && layers <= fewLayers;
    return {.arrangement = static_cast<int>(std::ranges::find_if(arrangements, isWanted) - std::begin(arrangements)),
            .sortBy = std::string(keepsOrder ? "" : col::entryCost.id.key())};
}

bool suits(const Arrangement &arrangement, const Analysis &analysis)
{
    if (arrangement.layout == TreeLayout::Blocks)
        return analysis.offers(tables::blocks);
    if (arrangement.layout == TreeLayout::ByShape)
        return analysis.offers(tables::operatorsByShape);
    if (arrangement.layout == TreeLayout::BottomUp)
        return !analysis.profile().calls.operators.empty();
    return arrangement.grouping != Grouping::Type || !analysis.profile().network.layers.empty();
}

bool isMarked(const Tree &tree, uint32_t index, RunId run, const Highlight &highlight)
{
    const Tree::Entry &entry = tree[index];
    if (tree.layout == TreeLayout::Blocks) {
        // A block's own row stands for all that is in it.
        if (highlight.hasChosen(Ref::Kind::Block))
            return entry.block && hasElement(highlight.chosen(), Ref(run, entry.block));
        return highlight.coversAny(entry.modules) || highlight.coversAny(entry.subjects) ||
               (entry.node && highlight.covers({run, entry.node}));
    }
    if (tree.layout == TreeLayout::ByShape && highlight.hasChosen(Ref::Kind::Shapes))
        return entry.subjects.front().callWithShapes() && highlight.coversAny(entry.subjects);
    if (entry.node)
        return highlight.covers({run, entry.node});
    return entry.parent == Tree::noParent && highlight.coversAny(entry.subjects);
}

struct Built {
    Choice choice;
    ArrangedTree arranged;
    std::string caption;
};

Built build(const Document::State &state, const std::optional<Choice> &usersChoice, const Task &task)
{
    const Analysis &analysis = *state.analysis;
    const Choice choice = usersChoice ? *usersChoice : firstChoice(analysis);
    const Arrangement &arrangement = arrangements[choice.arrangement];
    const TreeOptions options{.grouping = arrangement.grouping, .layout = arrangement.layout, .forWindow = true};
    ArrangedTree arranged =
        ArrangedTree::of(state.analysis, state.colours, options, choice.sortBy, choice.descending, task);
    if (arrangement.layout == TreeLayout::Blocks)
        analysis.blockMap().nodesOfPlaces(analysis.profile()); // Selecting a block needs them at once.
    std::string caption = shareCaption(analysis, arranged.tree);
    if (!usersChoice && arrangement.layout != TreeLayout::Blocks)
        caption = joinNonEmpty({caption, analysis.format().howToFill(tables::blocks)}, ". ");
    return {.choice = choice, .arranged = std::move(arranged), .caption = std::move(caption)};
}

class TreeView : public View
{
public:
    explicit TreeView(Session &session)
        : View(session), m_model(new TreeModel(this)), m_view(new WithEmptyState<QTreeView>),
          m_columns(new ColumnControl(m_view)), m_legend(new LegendBar), m_caption(new Caption(1))
    {
        QToolBar *bar = addToolBar();
        m_arrangement = addChooser(bar, u"Arrange the tree"_s, {}, [this] { rebuild(true); });
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_hottest = bar->addAction(lineIcon("flame"), u"Hottest path"_s, this, [this] { expandHottestPath(true); });
        m_hottest->setToolTip(u"Expand the hottest path (Ctrl+H)"_s);
        m_hottest->setShortcut(Qt::CTRL | Qt::Key_H);
        m_view->setModel(m_model);
        m_view->setUniformRowHeights(true);
        m_view->setIndentation(12);
        m_view->setAccessibleName(u"Operator tree"_s);
        addRow(m_view, 1);
        addRow(m_legend);
        addRow(m_caption);
        connect(m_columns, &ColumnControl::sortChanged, this, [this] { rebuild(false); });
        connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { publishSelection(); });
    }

private:
    Fields controls() const override
    {
        if (m_arrangement->currentIndex() < 0)
            return {};
        return {{.name = "arrangement", .value = arrangements[m_arrangement->currentData().toInt()].key}};
    }

    void setControl(const Field &control) override
    {
        for (int i = 0; i < m_arrangement->count(); ++i) {
            if (arrangements[m_arrangement->itemData(i).toInt()].key == control.value &&
                i != m_arrangement->currentIndex()) {
                m_arrangement->setCurrentIndex(i);
                m_columns->setSort(plain(col::entryCost.id.key()), true);
                rebuild(true);
            }
        }
    }

    void forgetRun() override
    {
        m_job.cancel();
        m_model->setTree({});
        m_legend->setLegend({});
    }

    void showRun(bool isNewRun) override
    {
        // Whoever has just grouped something wants to see it.
        const bool hasOtherGroups = analysis()->scope().groups != m_groups;
        m_groups = analysis()->scope().groups;
        if (isNewRun || hasOtherGroups)
            offerArrangements();
        rebuild(isNewRun || hasOtherGroups);
    }

    void offerArrangements()
    {
        m_arrangement->clear();
        for (int i = 0; i < std::ssize(arrangements); ++i) {
            if (suits(arrangements[i], *analysis()))
                m_arrangement->addItem(QString::fromUtf8(arrangements[i].label), i);
        }
        m_arrangement->setCurrentIndex(-1);
    }

    /// Until an arrangement has been chosen, the job chooses one.
    void rebuild(bool afresh)
    {
        std::optional<Choice> choice;
        if (m_arrangement->currentIndex() >= 0)
            choice = {.arrangement = m_arrangement->currentData().toInt(),
                      .sortBy = m_columns->sortColumn().toStdString(),
                      .descending = m_columns->descending()};
        const Profile &profile = document().profile();
        const bool needsBlocks = !choice || arrangements[choice->arrangement].layout == TreeLayout::Blocks;
        m_view->setEmptyText(u"Working…"_s);
        m_job.start([state = document().state(), choice](const Task &task) { return build(state, choice, task); },
                    [this, afresh = afresh || !choice](Built built) { showTree(std::move(built), afresh); },
                    Job::forRows(profile.calls.nodes.size() + (needsBlocks ? profile.timeline.events.size() : 0)));
    }

    void showTree(Built built, bool afresh)
    {
        m_arrangement->setCurrentIndex(m_arrangement->findData(built.choice.arrangement));
        m_columns->setSort(plain(built.choice.sortBy), built.choice.descending);
        const std::set<size_t> expanded = afresh ? std::set<size_t>() : expandedPaths();
        m_model->setTree(std::move(built.arranged));
        const Tree &tree = m_model->tree();
        m_view->setEmptyText(plain(whyEmpty(*analysis(), tables::operators)));
        m_caption->setCaption(plain(built.caption));
        m_legend->setLegend(legendOf(tree.passes));
        visitOpen(tree.roots, 0, [&](uint32_t entry, size_t path) {
            if (expanded.contains(path))
                m_view->expand(m_model->indexOf(entry));
        });
        if (afresh && tree.layout == TreeLayout::Blocks) {
            expandBlocks();
        } else if (afresh) {
            expandHottestPath(false);
        }
        m_columns->arrange(u"tree/"_s + plain(document().profile().info.format));
        showSelection(true);
    }

    /// The costliest block opens, and so does the way to the main repeated one, unless that is a trifle.
    void expandBlocks()
    {
        constexpr double leastPercent = 10;
        const Tree &tree = m_model->tree();
        const Rows path = tree.pathToRepeats(m_model->analysis()->blockMap().blocks);
        for (const uint32_t entry : path) {
            if (percentOf(tree[path.back()].cost, tree.whole) >= leastPercent)
                m_view->expand(m_model->indexOf(entry));
        }
        if (const Rows hottest = tree.hottestPath(); !hottest.empty())
            m_view->expand(m_model->indexOf(hottest.front()));
    }

    /// Visits the entries whose parents are expanded. Entries change with the scope, so a hash of the path names them.
    template <class Visit>
    void visitOpen(const Rows &entries, size_t parentPath, const Visit &visit) const
    {
        for (const uint32_t entry : entries) {
            const Tree::Entry &node = m_model->tree()[entry];
            if (node.children.empty())
                continue;
            const size_t path = parentPath * 31 + std::hash<std::string>()(node.name);
            visit(entry, path);
            if (m_view->isExpanded(m_model->indexOf(entry)))
                visitOpen(node.children, path, visit);
        }
    }

    std::set<size_t> expandedPaths() const
    {
        std::set<size_t> paths;
        visitOpen(m_model->tree().roots, 0, [&](uint32_t entry, size_t path) {
            if (m_view->isExpanded(m_model->indexOf(entry)))
                paths.insert(path);
        });
        return paths;
    }

    void expandHottestPath(bool andSelect)
    {
        const Rows path = m_model->tree().hottestPath();
        for (const uint32_t entry : path) {
            const Tree::Entry &node = m_model->tree()[entry];
            // At first a long list stays folded, or it would push all the other roots off the screen.
            if (!andSelect && node.children.size() > 16)
                return;
            if (andSelect || node.children.size() > 1 || node.kind != NodeKind::Layer)
                m_view->expand(m_model->indexOf(entry));
        }
        const auto last = std::find_if(path.rbegin(), path.rend(),
                                       [&](uint32_t entry) { return m_model->tree()[entry].cost.has_value(); });
        if (andSelect && last != path.rend())
            m_view->setCurrentIndex(m_model->indexOf(*last));
    }

    void publishSelection()
    {
        if (m_marking)
            return;
        Refs refs;
        for (const QItemSelectionRange &range : m_view->selectionModel()->selection()) {
            for (int row = range.top(); row <= range.bottom() && range.left() == 0; ++row)
                appendAll(refs,
                          m_model->table().subjectsOf(TreeModel::entryOf(m_model->index(row, 0, range.parent()))));
        }
        select(refs);
    }

    void showSelection(bool reveal) override
    {
        if (!reveal)
            return;
        constexpr size_t mostMarked = 500;
        const Tree &tree = m_model->tree();
        const RunId run = document().profile().id;
        Rows marked;
        for (uint32_t entry = 0; entry < tree.entries->size() && marked.size() < mostMarked && !highlight().isEmpty();
             ++entry) {
            if (isMarked(tree, entry, run, highlight()))
                marked.push_back(entry);
        }
        const QScopedValueRollback marking(m_marking, true);
        QItemSelection selection;
        for (const uint32_t entry : marked)
            selection.select(m_model->indexOf(entry), m_model->indexOf(entry, m_model->columnCount() - 1));
        // To repaint only what has changed, Qt would search all the rows for each of these.
        m_view->setUpdatesEnabled(false);
        m_view->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
        m_view->setUpdatesEnabled(true);
        if (marked.empty())
            return;
        const QModelIndex costliest =
            m_model->indexOf(std::ranges::max(marked, {}, [&](uint32_t entry) { return tree[entry].cost; }));
        m_view->selectionModel()->setCurrentIndex(costliest, QItemSelectionModel::NoUpdate);
        m_view->scrollTo(costliest);
    }

    void addOwnActions(QMenu &menu) override
    {
        menu.addAction(m_hottest);
        menu.addAction(u"Expand All Below"_s, m_view,
                       [this] { m_view->expandRecursively(m_view->currentIndex().siblingAtColumn(0)); });
        menu.addAction(u"Collapse All"_s, m_view, &QTreeView::collapseAll);
        menu.addAction(u"Columns…"_s, this, [this] { m_columns->showMenu(mapToGlobal(rect().center())); });
    }

    TreeModel *m_model;
    WithEmptyState<QTreeView> *m_view;
    ColumnControl *m_columns;
    LegendBar *m_legend;
    Caption *m_caption;
    QComboBox *m_arrangement;
    QAction *m_hottest;
    Job m_job;
    std::vector<UserGroup> m_groups;
    bool m_marking = false;
};

} // namespace

ViewKind treeView()
{
    return {.id = u"tree"_s,
            .title = u"Operator tree"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Left,
            .create = createView<TreeView>};
}

} // namespace layerscope
