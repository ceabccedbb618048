#include "ui/charts/barfigure.h"
#include "ui/views/chartview.h"

#include <QComboBox>

namespace layerscope {
namespace {

class LayerChartView : public ChartView
{
public:
    explicit LayerChartView(Session &session)
        : ChartView(session), m_measure(addChooser(u"Measure"_s)),
          m_colour(addChooser(u"Colour"_s, {u"Colour by type"_s, u"Colour by precision"_s}))
    {
        rebuildOnResize();
    }

private:
    void offerChoices() override
    {
        const Profile &profile = document().profile();
        setWindowTitle(u"Costliest "_s + plain(lowerCase(nameOf(profile.defaultTable()).title)));
        offerMeasures(m_measure, true);
        m_colour->setCurrentIndex(0);
        m_colour->actions().front()->setVisible(
            std::ranges::any_of(profile.layers, [](const Layer &layer) { return !layer.precision.empty(); }));
    }

    FigurePtr makeFigure(int height) const override
    {
        const BarOptions options{choiceOf(m_measure), static_cast<ColourBy>(m_colour->currentIndex()),
                                 barsThatFit(height)};
        return barFigure(layerBars(*analysis(), options), document().colours());
    }

    QComboBox *m_measure;
    QComboBox *m_colour;
};

} // namespace

ViewKind layerChartView()
{
    return {u"layers-chart"_s, u"Costliest layers"_s, Workspace::Overview, ViewKind::Place::Centre,
            [](Session &session) { return new LayerChartView(session); }};
}

} // namespace layerscope
