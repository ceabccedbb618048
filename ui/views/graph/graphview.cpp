#include "core/analysis/ranking.h"
#include "core/present/captions.h"
#include "core/present/charts/chartdata.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphwidget.h"
#include "ui/paint/labels.h"
#include "ui/paint/legend.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QEvent>
#include <QLayout>
#include <QToolBar>

#include <set>

namespace layerscope {

namespace {

class GraphView : public View
{
public:
    explicit GraphView(Session &session)
        : View(session), m_widget(new GraphWidget), m_legend(new LegendBar), m_caption(new Caption)
    {
        QToolBar *bar = addToolBar();
        m_colour =
            addChooser(bar, u"Colour"_s, {u"Colour by cost"_s, u"Colour by type"_s, u"Colour by precision"_s}, [this] {
                m_widget->setColourBy(colourBy());
                describe();
            });
        bar->addAction(u"Open all"_s, this, [this] { startOver({.opensAll = true}); });
        bar->addAction(u"Close all"_s, this, [this] { startOver({.openBlocks = GraphBlocks::Open()}); });
        bar->addAction(lineIcon("fit"), u"Fit"_s, m_widget, &GraphWidget::fit)
            ->setToolTip(u"Show the whole graph (Home)"_s);
        bar->addAction(lineIcon("focus"), u"Open to Selection"_s, this, &GraphView::openToSelection)
            ->setToolTip(u"Open the blocks around the selection"_s);
        m_widget->setAccessibleName(u"Graph"_s);
        addRow(m_widget, 1);
        addRow(m_legend);
        addRow(m_caption);
        m_job.onFailure = [this](const QString &message) {
            m_widget->setDrawing({}, message);
            describe();
        };
        connect(m_widget, &GraphWidget::chosen, this, [this](const Refs &subjects) { select(subjects); });
        connect(m_widget, &GraphWidget::cardToggled, this, &GraphView::toggleCard);
        connect(m_widget, &GraphWidget::frameClosed, this, &GraphView::closeFrame);
    }

    bool hasPicture() const override { return true; }

    PictureMaker pictureMaker() const override
    {
        return [drawing = m_widget->drawing(), name = plain(titleOf(*analysis()))](const Task &) {
            if (!drawing)
                throw NothingToDraw("The graph has not been laid out.");
            return drawing->picture(name);
        };
    }

private:
    GraphColour colourBy() const { return static_cast<GraphColour>(m_colour->currentIndex()); }
    Refs centre() const { return chosenOrCostliest(*analysis(), highlight().chosen()); }

    const GraphScene &scene() const { return m_widget->drawing()->scene; }

    void forgetRun() override
    {
        m_job.cancel();
        m_request = {};
        m_widget->setDrawing({}, u"Laying out…"_s);
        m_widget->setSelected(Figure::nothingSelected);
        describe();
    }

    void showRun(bool) override
    {
        // A change of scope leaves the view where it is.
        if (m_widget->drawing())
            layOut([] {});
        else
            startOver({});
    }

    void startOver(GraphRequest request)
    {
        m_request = std::move(request);
        layOut([this] {
            m_widget->fitLegibly();
            revealCentre();
        });
    }

    void openToSelection()
    {
        m_request.revealed = centre();
        layOut([this] { revealCentre(); });
    }

    void toggleCard(size_t index)
    {
        const GraphScene::Card &card = scene().cards[index];
        m_request.openBlocks = scene().openBlocks;
        if (card.kind == GraphScene::Card::Kind::ClosedBlock)
            m_request.openBlocks->insert(card.key);
        else
            toggle(m_request.openVertices, card.vertex);
        layOutAround(card.key, card.vertex, GraphPainter::rectOf(card));
    }

    void closeFrame(size_t index)
    {
        const GraphScene::Frame &frame = scene().frames[index];
        m_request.openBlocks = scene().openBlocks;
        m_request.openBlocks->erase(frame.key);
        layOutAround(frame.key, std::nullopt, GraphPainter::rectOf(frame));
    }

    /// What was opened or closed keeps its top where it was on the screen, or comes into view.
    void layOutAround(const std::string &key, std::optional<size_t> vertex, const QRectF &before)
    {
        QPointF pixel = m_widget->transform().map(QPointF(before.center().x(), before.top()));
        pixel.setY(std::clamp(pixel.y(), 20.0, std::max(20.0, m_widget->height() * (key.empty() ? 0.9 : 0.4))));
        layOut([this, key, vertex, pixel] {
            const auto frame = std::ranges::find(scene().frames, key, &GraphScene::Frame::key);
            const auto card = std::ranges::find_if(scene().cards, [&](const GraphScene::Card &any) {
                return key.empty() ? any.vertex == vertex : any.key == key;
            });
            if (frame == scene().frames.end() && card == scene().cards.end())
                return;
            const QRectF after =
                frame == scene().frames.end() ? GraphPainter::rectOf(*card) : GraphPainter::rectOf(*frame);
            m_widget->hold({after.center().x(), after.top()}, pixel);
        });
    }

    /// `then` places the new drawing in the view.
    void layOut(const std::function<void()> &then)
    {
        m_request.centre = centre();
        m_caption->setCaption(u"Laying out…"_s);
        m_widget->setCursor(Qt::BusyCursor);
        m_job.start([analysis = analysis(),
                     request = m_request](const Task &task) { return layOutGraph(*analysis, request, task); },
                    [this, then](GraphScene scene) {
                        m_request = {.openBlocks = scene.openBlocks, .openVertices = m_request.openVertices};
                        m_widget->setDrawing(GraphPainter{.analysis = analysis(),
                                                          .colours = document().state().colours,
                                                          .scene = std::move(scene),
                                                          .colourBy = colourBy()});
                        describe();
                        showSelection(false);
                        layout()->activate(); // The legend and the caption take their room first.
                        then();
                    });
    }

    void describe()
    {
        const std::optional<GraphPainter> &drawing = m_widget->drawing();
        m_widget->unsetCursor();
        m_legend->setLegend(drawing ? drawing->legend(Theme::current()) : Legend());
        m_caption->setCaption(drawing
                                  ? drawing->caption() +
                                        u". Double-click to open or close a block. Drag to pan, and scroll to zoom."_s
                                  : QString());
    }

    void changeEvent(QEvent *event) override
    {
        if (event->type() == QEvent::PaletteChange)
            describe();
    }

    bool revealCentre()
    {
        return m_widget->reveal([lit = Highlight(*analysis(), centre())](const GraphScene::Card &card) {
            return lit.coversAny(card.members);
        });
    }

    void showSelection(bool reveal) override
    {
        m_widget->setSelected(selectionTest());
        if (!reveal)
            return;
        const bool isDrawn = revealCentre();
        if (!isDrawn && m_widget->drawing() && scene().isPartial) {
            m_request.mostCards = neighbourhoodSize;
            layOut([this] { revealCentre(); });
        }
    }

    GraphWidget *m_widget;
    LegendBar *m_legend;
    Caption *m_caption;
    QComboBox *m_colour;
    GraphRequest m_request;
    Job m_job;
};

} // namespace

ViewKind graphView()
{
    return {.id = u"graph"_s,
            .title = u"Graph"_s,
            .workspace = Workspace::Graph,
            .place = DockPlace::Centre,
            .create = createView<GraphView>};
}

} // namespace layerscope
