#include "core/support/text.h"
#include "ui/charts/plotfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

class RooflineView : public ChartView
{
public:
    explicit RooflineView(Session &session)
        : ChartView(session), m_colour(addChooser(u"Colour"_s, {u"By type"_s, u"By precision"_s})),
          m_compute(addPeak()), m_bandwidth(addPeak())
    {}

private:
    QLineEdit *addPeak()
    {
        auto *edit = new QLineEdit;
        edit->setToolTip(u"The device's peak, from its data sheet, to draw the ceiling"_s);
        toolBar()->addWidget(edit);
        connect(edit, &QLineEdit::textEdited, this, &RooflineView::rebuild);
        return edit;
    }

    static Number peakIn(const QLineEdit *edit)
    {
        const Number value = parseNumber(edit->text().trimmed().replace(u',', u'.').toStdString());
        return value > 0.0 ? value : std::nullopt;
    }

    void offerChoices() override
    {
        const bool inCycles = !analysis()->layerCosts().sum(col::avg.id);
        for (const auto &[edit, name] : {std::pair(m_compute, inCycles ? u"Peak MACs/cycle"_s : u"Peak GMAC/s"_s),
                                         {m_bandwidth, inCycles ? u"Peak bytes/cycle"_s : u"Peak GB/s"_s}}) {
            edit->clear();
            edit->setPlaceholderText(name);
            edit->setAccessibleName(name);
        }
    }

    FigurePtr makeFigure(int) const override
    {
        return plotFigure(rooflinePlot(*analysis(), {peakIn(m_compute), peakIn(m_bandwidth)},
                                       static_cast<ColourBy>(m_colour->currentIndex())),
                          document().colours());
    }

    QComboBox *m_colour;
    QLineEdit *m_compute;
    QLineEdit *m_bandwidth;
};

class ScatterView : public ChartView
{
public:
    explicit ScatterView(Session &session)
        : ChartView(session), m_y(addChooser(u"Vertical measure"_s)), m_x(addChooser(u"Horizontal measure"_s)),
          m_colour(addChooser(u"Colour"_s, {u"By type"_s, u"By precision"_s}))
    {}

private:
    void offerChoices() override
    {
        offerMeasures(m_x, false);
        offerMeasures(m_y, false);
        m_y->setCurrentIndex(std::max(m_y->findData(plain(col::avg.id)), std::min(1, m_y->count() - 1)));
        m_x->setCurrentIndex(
            std::max({0, m_x->findData(plain(col::macs.id)), m_x->findData(plain(col::outputBytes.id))}));
    }

    FigurePtr makeFigure(int) const override
    {
        return plotFigure(
            scatterPlot(*analysis(), choiceOf(m_x), choiceOf(m_y), static_cast<ColourBy>(m_colour->currentIndex())),
            document().colours());
    }

    QComboBox *m_y;
    QComboBox *m_x;
    QComboBox *m_colour;
};

} // namespace

ViewKind rooflineView()
{
    return {u"roofline"_s,
            u"Roofline"_s,
            Workspace::Overview,
            ViewKind::Place::Right,
            [](Session &session) { return new RooflineView(session); },
            [](const Session &session) { return canDraw([&] { rooflinePlot(*session.document.analysis(), {}); }); }};
}

ViewKind scatterView()
{
    return {u"scatter"_s,
            u"Scatter"_s,
            Workspace::Overview,
            ViewKind::Place::Right,
            [](Session &session) { return new ScatterView(session); },
            [](const Session &session) { return chartableMeasures(*session.document.analysis()).size() > 1; }};
}

} // namespace layerscope
