#include "core/present/captions.h"
#include "core/support/containers.h"
#include "ui/paint/labels.h"
#include "ui/paint/legend.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinepicture.h"
#include "ui/timeline/timelinewidget.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QMenu>
#include <QToolBar>

namespace layerscope {
namespace {

class TimelineView : public View
{
public:
    explicit TimelineView(Session &session)
        : View(session), m_timeline(new TimelineWidget), m_caption(new Caption), m_legend(new LegendBar)
    {
        QToolBar *bar = addToolBar();
        m_axis = addChooser(bar, u"What the timeline shows"_s, {}, [this] { showAxis(); });
        const auto addCommand = [&](const QString &text, const QString &shortText, Qt::Key key,
                                    const std::function<void()> &run) {
            QAction *action = bar->addAction(text, this, run);
            action->setIconText(shortText);
            action->setShortcut(key);
            action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
            action->setToolTip(u"%1 (%2)"_s.arg(text, action->shortcut().toString()));
            addAction(action);
            return action;
        };
        addCommand(u"Show All"_s, u"All"_s, Qt::Key_Home,
                   [this] { m_timeline->showSpan(m_data ? m_timeline->scene().extent() : Span()); });
        m_needMarks = {addCommand(u"Fit to Selection"_s, u"Fit selection"_s, Qt::Key_F,
                                  [this] { m_timeline->showSpan(markedSpan()); }),
                       addCommand(u"Previous Occurrence"_s, u"‹"_s, Qt::Key_P, [this] { step(-1); }),
                       addCommand(u"Next Occurrence"_s, u"›"_s, Qt::Key_N, [this] { step(1); })};
        m_countOnly = new QAction(u"Count Only the Selection's Time"_s, this);
        m_countOnly->setShortcut(Qt::Key_R);
        m_countOnly->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        connect(m_countOnly, &QAction::triggered, this, [this] { this->session().setRange(markedSpan()); });
        addAction(m_countOnly);
        m_caption->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_caption->setObjectName(u"timelineCaption"_s);
        bar->addWidget(m_caption);
        addRow(m_timeline, 1);

        addRow(m_legend);
        connect(m_timeline, &TimelineWidget::rangeChosen, &session, &Session::setRange);
        connect(m_timeline, &TimelineWidget::eventClicked, this,
                [this](std::optional<EventId> event) { select(event ? Refs{subjectOf(*event)} : Refs()); });
    }

    bool hasPicture() const override { return true; }
    PictureMaker pictureMaker() const override
    {
        if (!m_data || !isVisible()) {
            return [state = document().state()](const Task &task) {
                return timelinePicture(std::make_shared<TimelineData>(state.analysis->run(), state.colours, task),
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
        m_timeline->setData(nullptr, {}, u"Preparing the timeline…"_s);
        showState();
    }

    void showRun(bool isNewRun) override
    {
        if (!isNewRun)
            return showState();
        const Profile &profile = document().profile();
        m_axis->clear();
        for (const Axis &entry : profile.timeline.axes)
            m_axis->addItem(plain(entry.title));
        m_axis->actions().front()->setVisible(profile.timeline.axes.size() > 1);
        if (profile.timeline.events.size() == 0 && profile.timeline.counters.empty())
            return m_timeline->setData(
                nullptr, {}, u"This run has no timings to draw. "_s + plain(whyEmpty(*analysis(), tables::events)));
        m_indexing.start([run = analysis()->run(), colours = document().state().colours](
                             const Task &task) { return std::make_shared<const TimelineData>(run, colours, task); },
                         [this](std::shared_ptr<const TimelineData> built) {
                             m_data = std::move(built);
                             showAxis();
                             showSelection(true);
                         });
    }

    void showAxis()
    {
        if (m_data)
            m_timeline->setData(m_data, axisId());
        m_occurrence.reset();
        showState();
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
        Legend legend;
        if (m_data) {
            legend = legendOf(m_data->colours->families());
            appendAll(legend, legendOf(m_data->gapCauses));
        }
        m_legend->setLegend(std::move(legend), u"Device items, by guessed family:"_s);
    }

    QString caption() const
    {
        QStringList parts;
        if (axis().recorded && marked().size() > 1) {
            const QString count = plain(counted(marked().size(), "selected slice"));
            parts << (m_occurrence ? u"%1 of "_s.arg(*m_occurrence + 1) + count : count);
        }
        if (axis().caveat.empty())
            parts << u"Wheel or W, S: zoom · drag or A, D: pan · drag on the ruler: %1"_s.arg(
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
            menu.addAction(row->pinned ? u"Unpin Track"_s : u"Pin Track to the Top"_s, this,
                           [this, chosen = *row] { m_timeline->togglePinned(chosen); });
    }

    TimelineWidget *m_timeline;
    Caption *m_caption;
    LegendBar *m_legend;
    QComboBox *m_axis;
    QList<QAction *> m_needMarks;
    QAction *m_countOnly;
    std::shared_ptr<const TimelineData> m_data;
    std::shared_ptr<const TimelineMarks> m_marks;
    std::optional<size_t> m_occurrence;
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
