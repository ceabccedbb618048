#include "core/analysis/timeline/navigation.h"
#include "core/present/captions.h"
#include "core/support/containers.h"
#include "ui/paint/labels.h"
#include "ui/paint/legend.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinepicture.h"
#include "ui/timeline/timelinewidget.h"
#include "ui/views/inspect/areapanel.h"
#include "ui/views/inspect/trackcontrols.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QLayout>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>

namespace layerscope {
namespace {

class TimelineView : public View
{
public:
    explicit TimelineView(Session &session)
        : View(session), m_timeline(new TimelineWidget), m_area(new AreaPanel(makeTablePanel())),
          m_caption(new Caption), m_legend(new LegendBar)
    {
        QToolBar *bar = addToolBar();
        m_axis = addChooser(bar, u"What the timeline shows"_s, {}, [this] { showAxis(); });
        addCommands(bar);
        m_tracks = new TrackControls(m_timeline, bar);
        m_caption->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_caption->setObjectName(u"timelineCaption"_s);
        bar->addWidget(m_caption);
        auto *splitter = new QSplitter;
        splitter->setChildrenCollapsible(false);
        splitter->addWidget(bordered(m_timeline));
        splitter->addWidget(m_area);
        splitter->setSizes({640, 360});
        addBareRow(splitter);
        setFocusProxy(m_timeline);
        addRow(m_legend);

        connect(m_timeline, &TimelineWidget::rangeChosen, &session, &Session::setRange);
        connect(m_timeline, &TimelineWidget::areaChosen, this, &TimelineView::listArea);
        connect(m_timeline, &TimelineWidget::eventClicked, this, [this](std::optional<EventId> event) {
            listArea({});
            m_current = event.value_or(EventId());
            select(event ? Refs{subjectOf(*event)} : Refs());
        });
        connect(m_timeline, &TimelineWidget::blockClicked, this,
                [this](BlockId block) { select({Ref(m_data->profile->id, block)}); });
        connect(m_area, &AreaPanel::closed, this, [this] { listArea({}); });
        connect(m_area, &AreaPanel::chosen, this, [this](Refs slices) {
            for (Ref &slice : slices)
                slice = subjectOf(slice.event());
            select(slices);
        });
    }

    bool hasPicture() const override { return true; }

    /// Layers laid end to end say little that the table does not, so they get room only for their first rows. A
    /// recording gets room for all, as far as the layout allows.
    std::optional<int> wantedHeight() const override
    {
        constexpr int forEmptyText = 90;
        const int around = height() - m_timeline->height();
        if (m_isKnownToBeEmpty)
            return around + forEmptyText;
        if (!m_data || m_area->isVisible())
            return std::nullopt;
        const int all = m_timeline->scene().height();
        const int rows =
            axis().recorded ? std::max(all, window()->height() / 7) : std::min(all, window()->height() / 8);
        return around + m_timeline->frame().rows.top() + rows + 4;
    }

    PictureMaker pictureMaker() const override
    {
        if (!m_data || !isVisible()) {
            return [state = document().state()](const Task &task) {
                return timelinePicture(std::make_shared<TimelineData>(*state.analysis, state.colours, task),
                                       state.analysis->scope().range);
            };
        }
        const Span extent = m_timeline->scene().extent();
        const Span shown = m_timeline->frame().span();
        const TimelinePart part{.scene = m_timeline->scene(),
                                .span = Span{std::max(shown.start, extent.start), std::min(shown.end, extent.end)}};
        return [part](const Task &) { return timelinePicture({part}); };
    }

private:
    QAction *addCommand(const QString &text, const QKeySequence &key, const std::function<void()> &run)
    {
        QAction *action = addAction(text, key, this, run);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setToolTip(u"%1 (%2)"_s.arg(text, key.toString()));
        return action;
    }

    void addCommands(QToolBar *bar)
    {
        const auto addButton = [&](const char *icon, QAction *action) {
            action->setIcon(lineIcon(icon));
            bar->addAction(action);
            return action;
        };
        addButton("fit", addCommand(u"Show All"_s, Qt::Key_Home,
                                    [this] { m_timeline->showSpan(m_data ? m_timeline->scene().extent() : Span()); }));
        m_needMarks = {addButton("focus", addCommand(u"Fit to Selection"_s, Qt::Key_F,
                                                     [this] { m_timeline->showSpan(markedSpan()); })),
                       addButton("previous", addCommand(u"Previous Occurrence"_s, Qt::Key_P, [this] { step(-1); })),
                       addButton("next", addCommand(u"Next Occurrence"_s, Qt::Key_N, [this] { step(1); }))};
        addCommand(u"Previous Slice"_s, Qt::Key_Comma, [this] { walk(neighbourOf, -1); });
        addCommand(u"Next Slice"_s, Qt::Key_Period, [this] { walk(neighbourOf, 1); });
        addCommand(u"Enclosing Slice"_s, Qt::Key_U, [this] { walk(nestedWith, -1); });
        addCommand(u"First Slice Inside"_s, Qt::Key_I, [this] { walk(nestedWith, 1); });
        const auto alongArrow = [this](const Profile &profile, const TimelineIndex &, EventId event, int direction) {
            return m_marks ? followFlow(profile, m_marks->arrows, event, direction) : EventId();
        };
        addCommand(u"Follow Arrow Back"_s, Qt::Key_BracketLeft, [this, alongArrow] { walk(alongArrow, -1); });
        addCommand(u"Follow Arrow"_s, Qt::Key_BracketRight, [this, alongArrow] { walk(alongArrow, 1); });
        addCommand(u"List the Slices in View"_s, Qt::Key_L, [this] {
            if (m_data)
                listArea(m_timeline->areaWithin(m_timeline->frame().slices()));
        });
        m_countOnly =
            addCommand(u"Count Only the Selection's Time"_s, Qt::Key_R, [this] { session().setRange(markedSpan()); });
    }

    /// Where the keys start from: the slice last chosen here, a selected one, or else the first in view.
    EventId currentSlice() const
    {
        if (hasElement(marked(), m_current))
            return m_current;
        if (!marked().empty())
            return marked()[m_occurrence.value_or(nearestMark())];
        for (const TrackId track : m_timeline->areaWithin(m_timeline->frame().slices()).tracks) {
            const Lane &lane = m_data->index.lanes[track][m_data->index.streamLanes[track].value_or(0)];
            if (const auto [first, end] = lane.within(m_timeline->frame().span()); first < end)
                return lane[first].event;
        }
        return {};
    }

    void walk(const std::function<EventId(const Profile &, const TimelineIndex &, EventId, int)> &way, int direction)
    {
        const EventId from = m_data ? currentSlice() : EventId();
        if (!from)
            return;
        const EventId to = marked().empty() ? from : way(*m_data->profile, m_data->index, from, direction);
        if (!to)
            return emit session().announced(u"There is no slice that way"_s);
        m_current = to;
        select({subjectOf(to)});
        m_timeline->reveal(to, true);
        m_tracks->showCount();
    }

    /// An area without tracks closes the list.
    void listArea(const Area &area)
    {
        if (area.tracks.empty()) {
            m_timeline->setArea(std::nullopt);
            m_area->clear();
        } else {
            m_timeline->setArea(area);
            m_area->showArea(m_data, area, lengthText(m_timeline->scene(), area.span));
        }
        emit wantedHeightChanged();
    }

    AxisId axisId() const { return AxisId(std::max(m_axis->currentIndex(), 0)); }
    const Axis &axis() const { return m_data->profile->timeline.axes[axisId()]; }
    bool canChooseRange() const { return m_data && axis().recorded && !m_data->profile->costModel.lacksCalls(); }

    /// A slice that was laid end to end is no execution of its own: it stands for its node.
    Ref subjectOf(EventId event) const
    {
        const Profile &profile = *m_data->profile;
        const NodeId node = profile.timeline.events.node[event];
        return node && !axis().recorded ? Ref(profile.id, node) : Ref(profile.id, event);
    }

    const std::vector<EventId> &marked() const
    {
        static const std::vector<EventId> none;
        return m_marks ? m_marks->events[axisId()] : none;
    }

    Span markedSpan() const
    {
        std::optional<Span> span;
        for (const EventId event : marked())
            extend(span, m_data->profile->timeline.events.span(event));
        return span.value_or(Span());
    }

    void forgetRun() override
    {
        m_indexing.cancel();
        m_marking.cancel();
        m_data.reset();
        m_marks.reset();
        m_area->clear();
        m_timeline->setData(nullptr, {}, u"Preparing the timeline…"_s);
        m_tracks->reset();
        showState();
    }

    void showRun(bool isNewRun) override
    {
        // Other blocks need other bands.
        const bool hasOtherGroups = std::exchange(m_groups, analysis()->scope().groups) != analysis()->scope().groups;
        if (!isNewRun && !hasOtherGroups)
            return showState();
        forgetRun();
        const Profile &profile = document().profile();
        m_axis->clear();
        for (const Axis &entry : profile.timeline.axes)
            m_axis->addItem(plain(entry.title));
        m_axis->actions().front()->setVisible(profile.timeline.axes.size() > 1);
        m_isKnownToBeEmpty = profile.timeline.events.size() == 0 && profile.timeline.counters.empty();
        if (m_isKnownToBeEmpty) {
            emit wantedHeightChanged();
            return m_timeline->setData(
                nullptr, {}, u"This run has no timings to draw. "_s + plain(whyEmpty(*analysis(), tables::events)));
        }
        m_indexing.start(
            [analysis = analysis(), colours = document().state().colours](const Task &task) {
                return std::make_shared<const TimelineData>(*analysis, colours, task);
            },
            [this](std::shared_ptr<const TimelineData> built) {
                m_data = std::move(built);
                showAxis();
                showSelection(true);
            });
    }

    /// Loading a model can take far longer than its steps, which would then be squeezed into a corner.
    void skipStartUp()
    {
        const std::vector<Step> &steps = m_data->profile->timeline.steps;
        if (steps.empty() || m_data->profile->costModel.lacksCalls())
            return;
        const Span all = m_timeline->scene().extent();
        const Span fromSteps{steps.front().span.start, all.end};
        if (fromSteps.length() < all.length() / 2)
            m_timeline->showSpan(fromSteps);
    }

    void showAxis()
    {
        if (m_data)
            m_timeline->setData(m_data, axisId());
        m_occurrence.reset();
        if (m_data && axis().recorded)
            skipStartUp();
        m_area->clear();
        m_tracks->reset();
        showState();
        layout()->activate();
        emit wantedHeightChanged();
    }

    void showSelection(bool reveal) override
    {
        if (!m_data)
            return;
        m_marking.start(
            [source = m_data, lit = highlight()](const Task &task) {
                return shared(markEvents(*source->profile, source->index, lit.occurrences(), task));
            },
            [this, reveal](std::shared_ptr<const TimelineMarks> marks) {
                m_marks = std::move(marks);
                m_occurrence.reset();
                const auto filled =
                    std::ranges::find_if(m_marks->events, [](const auto &events) { return !events.empty(); });
                if (reveal && marked().empty() && filled != m_marks->events.end()) {
                    m_axis->setCurrentIndex(static_cast<int>(filled - m_marks->events.begin()));
                    showAxis();
                }
                m_timeline->setMarks(m_marks);
                if (reveal && !marked().empty())
                    m_timeline->reveal(marked()[nearestMark()], bool(highlight().chosen().front().event()));
                showState();
            },
            Job::forRows(m_data->profile->timeline.events.size()));
    }

    /// The first marked event that is in view or to the right of it, else the last.
    size_t nearestMark() const
    {
        const Events &events = m_data->profile->timeline.events;
        const auto next = std::ranges::lower_bound(marked(), m_timeline->frame().span().start, {},
                                                   [&](EventId event) { return events.start[event]; });
        return std::min(static_cast<size_t>(next - marked().begin()), marked().size() - 1);
    }

    void step(int direction)
    {
        const size_t count = marked().size();
        m_occurrence = m_occurrence ? (*m_occurrence + count + direction) % count : nearestMark();
        const Span span = m_data->profile->timeline.events.span(marked()[*m_occurrence]);
        m_timeline->showSpan({span.start - 2 * span.length(), span.end + 2 * span.length()});
        m_timeline->reveal(marked()[m_occurrence.value_or(0)], false);
        showState();
    }

    void showState()
    {
        for (QAction *action : std::as_const(m_needMarks))
            action->setEnabled(!marked().empty());
        m_countOnly->setEnabled(!marked().empty() && canChooseRange());
        m_timeline->setRange(canChooseRange() ? spanOf(*m_data->profile, document().scope()) : std::nullopt,
                             canChooseRange());
        m_caption->setCaption(m_data ? caption() : QString());
        m_tracks->showCount();
        // Layers have their types beside them in the table.
        const bool needsLegend = m_data && !m_data->colours->families().empty();
        m_legend->setLegend(needsLegend ? legendOf(*m_data) : Legend(), u"By guessed family:"_s);
    }

    QString caption() const
    {
        QStringList parts;
        if (axis().recorded && marked().size() > 1) {
            const QString count = plain(counted(marked().size(), "selected slice"));
            parts << (m_occurrence ? u"%1 of "_s.arg(*m_occurrence + 1) + count : count);
        }
        if (axis().caveat.empty())
            parts << u"Wheel: zoom · Shift+drag: pan · drag: list the slices · drag on the ruler: %1"_s.arg(
                canChooseRange() ? u"count only that range"_s : u"measure"_s);
        else
            parts << plain(axis().caveat);
        return parts.join(u" · "_s);
    }

    void addOwnActions(QMenu &menu) override
    {
        menu.addActions(actions());
        const QPoint point = m_timeline->viewport()->mapFromGlobal(QCursor::pos());
        if (const auto *row = m_timeline->rowAt(point); row && row->kind != TimelineScene::Row::Kind::Heading)
            m_tracks->addActionsFor(*row, menu);
    }

    TimelineWidget *m_timeline;
    AreaPanel *m_area;
    TrackControls *m_tracks;
    Caption *m_caption;
    LegendBar *m_legend;
    QComboBox *m_axis;
    QList<QAction *> m_needMarks;
    QAction *m_countOnly = nullptr;
    std::shared_ptr<const TimelineData> m_data;
    std::shared_ptr<const TimelineMarks> m_marks;
    std::optional<size_t> m_occurrence;
    EventId m_current;
    std::vector<UserGroup> m_groups;
    bool m_isKnownToBeEmpty = false;
    Job m_indexing;
    Job m_marking;
};

} // namespace

ViewKind timelineView()
{
    return {.id = u"timeline"_s,
            .title = u"Timeline"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Bottom,
            .create = createView<TimelineView>};
}

} // namespace layerscope
