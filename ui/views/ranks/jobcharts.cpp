#include "core/present/captions.h"
#include "ui/charts/ranktimelinefigure.h"
#include "ui/paint/keys.h"
#include "ui/style/text.h"
#include "ui/views/chartpanel.h"
#include "ui/views/ranks/jobview.h"

#include <QMenu>
#include <QWheelEvent>

namespace layerscope {

namespace {

class RankHeatmapView : public JobView
{
public:
    explicit RankHeatmapView(Session &session)
        : JobView(session), m_panel(new ChartPanel(chartCalled("ranks", ChartSubject::AllRuns), addToolBar()))
    {
        addRow(m_panel, 1);
        connect(m_panel, &FigureWidget::picked, this, [this](size_t rank) {
            std::vector<size_t> ranks = allRuns().choice().ranks;
            ranks.push_back(rank);
            if (allRuns().job() && rank < allRuns().job()->ranks.size())
                allRuns().chooseRanks(std::move(ranks), this);
        });
    }

    bool hasPicture() const override { return true; }
    PictureMaker pictureMaker() const override { return m_panel->pictureMaker(0); }

private:
    Fields controls() const override { return m_panel->choices(); }
    void setControl(const Field &control) override { m_panel->choose(control); }

    void showJob(const RankJob *job) override
    {
        m_panel->clear(allRuns().status());
        if (!job)
            return;
        m_panel->offerControls(chartInput());
        m_panel->showChart(chartInput(), shared(Colours()));
    }

    ChartPanel *m_panel;
};

/// Zooms and pans as the timeline of one run does. Left and Right go from one collective to the next.
class RankTimelineWidget : public FigureWidget
{
public:
    RankTimelineWidget() { setFocusPolicy(Qt::StrongFocus); }

    RankTimelineFigure *timeline() const { return static_cast<RankTimelineFigure *>(figure().get()); }
    std::function<void(int step)> onStep;

private:
    void wheelEvent(QWheelEvent *event) override
    {
        if (!timeline())
            return;
        timeline()->zoom(event->position().x(), std::pow(1.25, event->angleDelta().y() / 120.0));
        timeline()->pan(-event->angleDelta().x() / 2.0);
        update();
    }

    void mousePressEvent(QMouseEvent *event) override
    {
        m_dragX = event->position().x();
        FigureWidget::mousePressEvent(event);
    }

    void mouseMoveEvent(QMouseEvent *event) override
    {
        if (!timeline())
            return;
        timeline()->pan(std::exchange(m_dragX, event->position().x()) - event->position().x());
        update();
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        const int key = event->key();
        const int zoom = stepOfKey(key, Qt::Key_S, Qt::Key_W) + stepOfKey(key, Qt::Key_Minus, Qt::Key_Plus);
        const int pan = stepOfKey(key, Qt::Key_A, Qt::Key_D);
        const int step = stepOfKey(key, Qt::Key_Left, Qt::Key_Right);
        if (!timeline() || (zoom == 0 && pan == 0 && step == 0 && key != Qt::Key_F))
            return FigureWidget::keyPressEvent(event);
        timeline()->zoom(width() / 2.0, std::pow(1.5, zoom));
        timeline()->pan(pan * width() / 6.0);
        if (key == Qt::Key_F)
            timeline()->showAll();
        if (step != 0)
            onStep(step);
        update();
    }

    double m_dragX = 0;
};

class RankTimelineView : public JobView
{
public:
    explicit RankTimelineView(Session &session) : JobView(session), m_widget(new RankTimelineWidget)
    {
        addRow(m_widget, 1);
        connect(m_widget, &FigureWidget::picked, this, [this](size_t collective) {
            allRuns().chooseCollective(collective, this);
            rebuild(m_widget->timeline()->window());
        });
        m_widget->onStep = [this](int step) {
            const size_t count = allRuns().job() ? allRuns().job()->matched.collectives.size() : 0;
            const std::optional<size_t> chosen = allRuns().choice().collective;
            if (count > 0)
                allRuns().chooseCollective(chosen ? (*chosen + count + step) % count : 0, nullptr);
        };
    }

    bool hasPicture() const override { return m_widget->timeline() != nullptr; }

    PictureMaker pictureMaker() const override
    {
        const RankTimelineFigure &shown = *m_widget->timeline();
        return [data = shown.data(), window = shown.window(), input = chartInput()](const Task &) {
            Picture picture =
                toPicture(std::make_shared<RankTimelineFigure>(data, window),
                          plain(subjectTitle(chartCalled("rank-timeline", ChartSubject::AllRuns), input)));
            picture.warning = plain(warningsOf(input.runs->warnings()));
            return picture;
        };
    }

private:
    void addOwnActions(QMenu &menu) override
    {
        menu.addAction(u"Show All (F)"_s, this, [this] {
            if (m_widget->timeline())
                m_widget->timeline()->showAll();
            m_widget->update();
        });
    }

    void showJob(const RankJob *) override { m_widget->setFigure(nullptr, allRuns().status()); }

    void showChoice() override
    {
        // Other ranks come into the same stretch of time, but another collective moves it.
        const RankTimelineFigure *shown = m_widget->timeline();
        const bool keepsWindow = shown && shown->data().collective == allRuns().choice().collective;
        rebuild(keepsWindow ? std::optional(shown->window()) : std::nullopt);
    }

    void rebuild(std::optional<Span> window)
    {
        const ChartInput input = chartInput();
        try {
            auto figure = std::make_shared<RankTimelineFigure>(
                rankTimelineOf(input.runs, input.runOfJob, input.ranks, input.collective), window);
            if (!input.collective)
                figure->subtitle =
                    (u"Select a collective to see who came last. The wheel zooms, a drag pans, and F shows all. "_s +
                     figure->subtitle)
                        .trimmed();
            m_widget->setFigure(figure);
        } catch (const NothingToDraw &reason) {
            m_widget->setFigure(nullptr, plain(reason.what()));
        }
    }

    RankTimelineWidget *m_widget;
};

} // namespace

ViewKind rankHeatmapView()
{
    return {.id = u"rank-heatmap"_s,
            .title = u"Ranks by step"_s,
            .workspace = Workspace::Ranks,
            .place = DockPlace::Centre,
            .create = createView<RankHeatmapView>,
            .applies = hasOtherRanks};
}

ViewKind rankTimelineView()
{
    return {.id = u"rank-timeline"_s,
            .title = u"Ranks on one clock"_s,
            .workspace = Workspace::Ranks,
            .place = DockPlace::Bottom,
            .create = createView<RankTimelineView>};
}

} // namespace layerscope
