#include "core/analysis/distributions.h"
#include "core/analysis/ranking.h"
#include "core/support/text.h"
#include "ui/charts/barfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

#include <QComboBox>

namespace layerscope {

namespace {

class DistributionView : public ChartView
{
public:
    explicit DistributionView(Session &session) : ChartView(session), m_measure(addChooser(u"What is spread"_s)) {}

private:
    bool showsCalls() const { return m_measure->currentData().isNull(); }

    void offerChoices() override
    {
        const Profile &profile = document().profile();
        m_measure->clear();
        if (!profile.averagesOnly || profile.layers.empty())
            m_measure->addItem(u"Calls of the selection"_s);
        for (const ColumnSpec &spec : chartableMeasures(*analysis()))
            m_measure->addItem(plain(nameOf(profile.defaultTable()).title) + u" by "_s + plain(inSentence(spec.label)),
                               plain(spec.id));
        if (const Column *ranked =
                showsCalls() ? nullptr : rankColumn(*analysis(), analysis()->table(profile.defaultTable())))
            m_measure->setCurrentIndex(m_measure->findData(plain(ranked->spec.id)));
    }

    FigurePtr makeFigure(int) const override
    {
        if (!showsCalls())
            return barFigure(rowHistogram(*analysis(), document().profile().defaultTable(), choiceOf(m_measure)),
                             document().colours());
        return barFigure(callHistogram(*analysis(), {analysis()->sharedProfile(),
                                                     chosenOrCostliest(*analysis(), highlight().chosen())}),
                         document().colours());
    }

    void showSelection(bool reveal) override
    {
        if (reveal && showsCalls())
            rebuild();
        ChartView::showSelection(reveal);
    }

    QComboBox *m_measure;
};

} // namespace

ViewKind distributionView()
{
    return {u"distribution"_s,
            u"Distribution"_s,
            Workspace::Overview,
            ViewKind::Place::LowerRight,
            [](Session &session) { return new DistributionView(session); },
            [](const Session &session) { return !chartableMeasures(*session.document.analysis()).empty(); }};
}

} // namespace layerscope
