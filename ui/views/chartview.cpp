#include "ui/views/chartview.h"

#include "core/analysis/chartdata.h"

#include <QComboBox>
#include <QTimer>
#include <QToolBar>

namespace layerscope {

ChartView::ChartView(Session &session) : View(session), m_bar(addToolBar()), m_widget(new FigureWidget)
{
    m_bar->hide();
    m_widget->setFocusPolicy(Qt::StrongFocus);
    addRow(m_widget, 1);
    connect(m_widget, &FigureWidget::chosen, this, [this](const Refs &subjects) { select(subjects); });
}

Picture ChartView::picture() const
{
    constexpr int exportHeight = 600;
    const FigurePtr figure = makeFigure(exportHeight);
    return toPicture(figure, pictureSubject());
}

QString ChartView::pictureSubject() const
{
    return plain(document().profile().name + scopeText(analysis()->scope()));
}

void ChartView::offerMeasures(QComboBox *box, bool withRanked) const
{
    box->clear();
    if (withRanked)
        box->addItem(u"As ranked"_s, QString());
    for (const ColumnSpec &measure : chartableMeasures(*analysis()))
        box->addItem(plain(measure.label), plain(measure.id));
}

std::string ChartView::choiceOf(const QComboBox *box)
{
    return box->currentData().toString().toStdString();
}

QToolBar *ChartView::toolBar()
{
    m_bar->show();
    return m_bar;
}

QComboBox *ChartView::addChooser(const QString &name, const QStringList &choices)
{
    return View::addChooser(toolBar(), name, choices, [this] { rebuild(); });
}

void ChartView::rebuild()
{
    constexpr int headHeight = 50;
    try {
        m_widget->setFigure(makeFigure(m_widget->height() - headHeight));
    } catch (const NothingToDraw &reason) {
        m_widget->setFigure(nullptr, plain(reason.what()));
    }
}

void ChartView::rebuildOnResize()
{
    auto *pause = new QTimer(this);
    pause->setSingleShot(true);
    connect(m_widget, &FigureWidget::resized, pause, qOverload<>(&QTimer::start));
    connect(pause, &QTimer::timeout, this, [this] {
        if (m_widget->figure())
            rebuild();
    });
}

void ChartView::showRun(bool isNewRun)
{
    if (isNewRun)
        offerChoices();
    rebuild();
    ChartView::showSelection(true);
}

void ChartView::forgetRun()
{
    m_widget->setFigure(nullptr);
    m_widget->setSelected([](const Refs &) { return false; });
}

void ChartView::showSelection(bool)
{
    m_widget->setSelected(selectionTest());
}

} // namespace layerscope
