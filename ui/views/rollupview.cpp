#include "core/analysis/distributions.h"
#include "ui/charts/barfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

#include <QComboBox>

namespace layerscope {

namespace {

class RollUpView : public ChartView
{
public:
    RollUpView(Session &session, std::string_view category)
        : ChartView(session), m_first(plain(category)), m_category(addChooser(u"Added up by"_s)),
          m_measure(addChooser(u"Measure"_s))
    {
        rebuildOnResize();
    }

private:
    void offerChoices() override
    {
        m_category->clear();
        for (const ColumnSpec &spec : categoryColumns(*analysis()))
            m_category->addItem(plain(spec.label), plain(spec.id));
        m_category->setCurrentIndex(std::max(0, m_category->findData(m_first)));
        offerMeasures(m_measure, true);
        m_measure->insertItem(1, u"Count"_s, plain(countMeasure));
    }

    FigurePtr makeFigure(int height) const override
    {
        return barFigure(
            rollUp(*analysis(), choiceOf(m_category), {.measure = choiceOf(m_measure), .maxBars = barsThatFit(height)}),
            document().colours());
    }

    QString m_first;
    QComboBox *m_category;
    QComboBox *m_measure;
};

ViewKind rollUpKind(const QString &id, const QString &title, const ColumnSpec &category)
{
    return {id,
            title,
            Workspace::Overview,
            ViewKind::Place::LowerCentre,
            [category](Session &session) { return new RollUpView(session, category.id); },
            [category](const Session &session) {
                return canDraw([&] { rollUp(*session.document.analysis(), category.id, {}); });
            }};
}

} // namespace

ViewKind typesView()
{
    return rollUpKind(u"types"_s, u"Types"_s, col::type);
}

ViewKind precisionView()
{
    return rollUpKind(u"precision"_s, u"Precision"_s, col::precision);
}

} // namespace layerscope
