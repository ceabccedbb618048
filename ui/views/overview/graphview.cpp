#include "core/analysis/ranking.h"
#include "core/present/charts/chartdata.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphwidget.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QToolBar>

#include <set>

namespace layerscope {

namespace {

class GraphView : public View
{
public:
    explicit GraphView(Session &session) : View(session), m_widget(new GraphWidget), m_caption(new Caption)
    {
        QToolBar *bar = addToolBar();
        m_colour = addChooser(bar, u"Colour"_s, {u"Colour by cost"_s, u"Colour by type"_s, u"Colour by precision"_s},
                              [this] { m_widget->setColourBy(colourBy()); });
        bar->addAction(u"Fit"_s, m_widget, &GraphWidget::fit)->setToolTip(u"Show the whole graph (Home)"_s);
        m_widget->setAccessibleName(u"Graph"_s);
        addRow(m_widget, 1);
        addRow(m_caption);
        m_job.onFailure = [this](const QString &message) { m_widget->setDrawing({}, message); };
        connect(m_widget, &GraphWidget::chosen, this, [this](const Refs &subjects) { select(subjects); });
        connect(m_widget, &GraphWidget::toggled, this, [this](size_t vertex) {
            toggle(m_open, vertex);
            layOut();
        });
    }

    bool hasPicture() const override { return true; }

    PictureMaker pictureMaker() const override
    {
        return [drawing = m_widget->drawing(), name = plain(document().profile().info.name)](const Task &) {
            if (!drawing)
                throw NothingToDraw("The graph has not been laid out.");
            return drawing->picture(name);
        };
    }

private:
    GraphColour colourBy() const { return static_cast<GraphColour>(m_colour->currentIndex()); }
    Refs centre() const { return chosenOrCostliest(*analysis(), highlight().chosen()); }

    void forgetRun() override
    {
        m_job.cancel();
        m_open.clear();
        m_widget->setDrawing({}, u"Laying out…"_s);
        m_widget->setSelected(Figure::nothingSelected);
        m_caption->setCaption({});
    }

    void showRun(bool) override { layOut(); }

    void layOut()
    {
        const bool isPartial = m_widget->drawing() && m_widget->drawing()->scene.isPartial;
        m_job.start(
            [analysis = analysis(), centre = centre(), open = m_open, isPartial](const Task &task) {
                return layOutGraph(*analysis, centre, open, isPartial ? std::optional(neighbourhoodSize) : std::nullopt,
                                   task);
            },
            [this](GraphScene scene) {
                m_widget->setDrawing(GraphPainter{.analysis = analysis(),
                                                  .colours = document().state().colours,
                                                  .scene = std::move(scene),
                                                  .colourBy = colourBy()});
                m_caption->setCaption(m_widget->drawing()->caption() +
                                      u". Drag to pan, scroll to zoom, double-click to open a fused node."_s);
                showSelection(false);
                revealCentre();
            });
    }

    bool revealCentre()
    {
        return m_widget->reveal([lit = Highlight(*analysis(), centre())](const GraphScene::Card &card) {
            return card.subject && lit.covers(*card.subject);
        });
    }

    void showSelection(bool reveal) override
    {
        m_widget->setSelected(selectionTest());
        if (!reveal)
            return;
        const bool isDrawn = revealCentre();
        if (!isDrawn && m_widget->drawing() && m_widget->drawing()->scene.isPartial)
            layOut();
    }

    GraphWidget *m_widget;
    Caption *m_caption;
    QComboBox *m_colour;
    std::set<size_t> m_open;
    Job m_job;
};

} // namespace

ViewKind graphView()
{
    return {.id = u"graph"_s,
            .title = u"Graph"_s,
            .workspace = Workspace::Overview,
            .place = DockPlace::Right,
            .create = createView<GraphView>,
            .applies = [](const Session &session) { return !session.document.profile().network.graph.edges.empty(); }};
}

} // namespace layerscope
