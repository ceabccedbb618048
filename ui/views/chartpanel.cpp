#include "ui/views/chartpanel.h"

#include "core/present/captions.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/chartfigure.h"
#include "ui/style/text.h"
#include "ui/views/view.h"

namespace layerscope {
namespace {

struct Built {
    FigurePtr figure = {};
    QString whyEmpty = {};
};

} // namespace

ChartPanel::ChartPanel(const ChartSpec &chart, QToolBar *bar, QAction *before)
    : m_chart(chart), m_bar(bar), m_before(before)
{
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &FigureWidget::resized, this, [this] {
        if (m_chart.fillsHeight && m_request && m_request->options.maxBars != barsThatFitHere())
            rebuild();
    });
}

void ChartPanel::offerControls(const ChartInput &input)
{
    std::map<std::string, int> chosenBefore;
    for (const Control &control : m_controls) {
        chosenBefore[control.spec.name] = control.chooser->currentIndex();
        // The toolbar's action owns the widget.
        delete control.chooser->actions().constFirst();
    }
    m_controls.clear();
    if (!m_chart.controls)
        return;

    for (const ChartControl &spec : m_chart.controls(input)) {
        const int chosen = spec.initial ? static_cast<int>(*spec.initial) : chosenBefore[spec.name];
        m_controls.push_back({.spec = spec, .chooser = addChoices(spec, chosen)});
    }
}

Fields ChartPanel::choices() const
{
    if (!m_wanted.empty())
        return m_wanted;
    Fields choices;
    for (const auto &[spec, chooser] : m_controls)
        choices.push_back({.name = spec.name, .value = chooser->currentText().toStdString()});
    return choices;
}

void ChartPanel::choose(const Field &choice)
{
    const auto control = std::ranges::find(m_controls, choice.name, [](const Control &any) { return any.spec.name; });
    if (!m_request)
        m_wanted.push_back(choice);
    if (!m_request || control == m_controls.end())
        return;
    if (const int index = control->chooser->findText(QString::fromStdString(choice.value)); index >= 0) {
        control->chooser->setCurrentIndex(index);
        rebuild();
    }
}

QComboBox *ChartPanel::addChoices(const ChartControl &spec, int chosen)
{
    QStringList labels;
    for (const ChartControl::Choice &choice : spec.choices)
        labels << plain(choice.label);
    QComboBox *chooser = addChooser(m_bar, plain(spec.name), labels, [this] { rebuild(); }, m_before);
    chooser->setCurrentIndex(chosen);
    return chooser;
}

ChartOptions ChartPanel::options() const
{
    ChartOptions options{.maxBars = barsThatFitHere()};
    for (const auto &[spec, chooser] : m_controls) {
        if (chooser->currentIndex() >= 0)
            spec.choices[chooser->currentIndex()].apply(options);
    }
    return options;
}

size_t ChartPanel::barsThatFitHere() const
{
    constexpr int subtitleAndLegend = 64;
    return barsThatFit(height() - subtitleAndLegend);
}

void ChartPanel::showChart(ChartInput input, std::shared_ptr<const Colours> colours)
{
    m_request = {.input = std::move(input), .colours = std::move(colours)};
    for (const Field &choice : std::exchange(m_wanted, {}))
        choose(choice);
    rebuild();
}

void ChartPanel::clear(const QString &text)
{
    m_job.cancel();
    m_request.reset();
    m_whyEmpty = text;
    FigurePtr old = figure();
    setFigure(nullptr, text);
    if (old && !old->usesQtCharts())
        releaseInBackground(std::move(old));
    setSelected(Figure::nothingSelected);
}

void ChartPanel::rebuild()
{
    if (!m_request)
        return;
    m_request->options = options();
    const auto build = [&chart = m_chart, request = *m_request](const Task &) -> Built {
        try {
            return {.figure = figureOf(chart.build(request.input, request.options), request.colours)};
        } catch (const NothingToDraw &reason) {
            return {.whyEmpty = plain(reason.what())};
        }
    };
    m_job.start(build, [this](const Built &built) {
        setFigure(built.figure, built.whyEmpty);
        if (!built.figure)
            emit foundNothingToDraw();
    });
}

PictureMaker ChartPanel::pictureMaker(size_t maxBars) const
{
    if (!m_request)
        return [why = m_whyEmpty.toStdString()](const Task &) -> Picture { throw NothingToDraw(why); };
    ChartRequest request = *m_request;
    request.options.maxBars = maxBars;
    return [&chart = m_chart, request](const Task &task) { return pictureOf(chart, request, task); };
}

} // namespace layerscope
