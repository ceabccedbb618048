#include "ui/views/chartview.h"

#include "core/support/errors.h"
#include "ui/charts/barfigure.h"
#include "ui/style/text.h"
#include "ui/views/chartpanel.h"

namespace layerscope {
namespace {

class ChartView : public View
{
public:
    ChartView(Session &session, const ChartSpec &chart, const ChartDock &dock)
        : View(session), m_dock(dock), m_isOfComparison(chart.subject != ChartSubject::Run), m_bar(addToolBar()),
          m_panel(new ChartPanel(chart, m_bar, chart.takesPeaks ? &session.chooseDevice : nullptr))
    {
        if (chart.takesPeaks)
            m_bar->addAction(&session.chooseDevice);
        m_bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_bar->hide();
        addRow(m_panel, 1);
        connect(m_panel, &FigureWidget::chosen, this, [this](const Refs &subjects) { select(subjects); });
        // Where a control, the selection or the scope can be the cause, the user needs the dock to undo that.
        if (!chart.controls && !m_isOfComparison) {
            connect(m_panel, &ChartPanel::foundNothingToDraw, this, [this] {
                if (analysis()->scope().isWhole() && analysis()->scope().metric == 0)
                    emit turnedOutEmpty();
            });
        }
        if (m_isOfComparison)
            followComparison();
    }

    bool hasPicture() const override { return true; }

    PictureMaker pictureMaker() const override
    {
        constexpr int exportHeight = 600;
        return m_panel->pictureMaker(barsThatFit(exportHeight));
    }

private:
    ChartInput input() const
    {
        if (m_isOfComparison)
            return {.comparison = session().comparer.comparison(), .multiComparison = session().comparer.all()};
        return {.analysis = analysis(), .chosen = highlight().chosen(), .label = session().label()};
    }

    Fields controls() const override { return m_panel->choices(); }
    void setControl(const Field &control) override { m_panel->choose(control); }

    void forgetRun() override { m_panel->clear(); }

    void showRun(bool isNewRun) override
    {
        if (m_isOfComparison && !session().comparer.comparison())
            return m_panel->clear(session().comparer.status());
        if (isNewRun || m_isOfComparison) {
            m_panel->offerControls(input());
            m_bar->setVisible(!m_bar->actions().isEmpty());
        }
        if (m_dock.titleFor)
            setWindowTitle(plain(m_dock.titleFor(*analysis())));
        m_panel->showChart(input(), m_isOfComparison ? session().comparer.colours() : document().state().colours);
        m_panel->setSelected(selectionTest());
    }

    void showSelection(bool reveal) override
    {
        if (reveal && m_dock.followsSelection)
            showRun(false);
        else
            m_panel->setSelected(selectionTest());
    }

    ChartDock m_dock;
    bool m_isOfComparison;
    QToolBar *m_bar;
    ChartPanel *m_panel;
};

} // namespace

ViewKind chartView(const ChartSpec &chart, const ChartDock &dock)
{
    LAYERSCOPE_ASSERT(chart.subject != ChartSubject::AllRuns); // Those are shown beside the table of runs.
    const bool isOfComparison = chart.subject != ChartSubject::Run;
    const auto applies = [dock, isOfComparison](const Session &session) {
        if (isOfComparison && !isComparing(session))
            return false;
        return !dock.applies || dock.applies(isOfComparison ? comparedSample(session) : *session.document.analysis());
    };
    return {.id = plain(dock.id),
            .title = plain(dock.title),
            .workspace = isOfComparison ? Workspace::Compare : Workspace::Overview,
            .place = dock.place,
            .create = [&chart, dock](Session &session) { return new ChartView(session, chart, dock); },
            .applies = applies,
            .leads = [dock](const Session &session) { return dock.leads && dock.leads(*session.document.analysis()); }};
}

} // namespace layerscope
