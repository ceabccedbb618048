#include "core/analysis/distributions.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/plotfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

#include <QComboBox>

namespace layerscope {

namespace {

class StepsView : public ChartView
{
public:
    explicit StepsView(Session &session)
        : ChartView(session), m_form(addChooser(u"Form"_s, {u"Each step"_s, u"Histogram"_s}))
    {}

private:
    FigurePtr makeFigure(int) const override
    {
        return m_form->currentIndex() == 0
                   ? sequenceFigure(stepBars(*analysis()), document().colours())
                   : barFigure(rowHistogram(*analysis(), TableId::Steps, {}), document().colours());
    }

    QComboBox *m_form;
};

} // namespace

ViewKind stepsView()
{
    return {u"steps"_s,
            u"Steps"_s,
            Workspace::Overview,
            ViewKind::Place::LowerRight,
            [](Session &session) { return new StepsView(session); },
            [](const Session &session) {
                return session.document.analysis()->table(TableId::Steps).rowCount > 1 ||
                       !session.document.profile().stageColumns.empty();
            }};
}

} // namespace layerscope
