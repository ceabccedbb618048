#pragma once

#include "ui/export/chartpictures.h"
#include "ui/export/exports.h"
#include "ui/paint/figurewidget.h"

#include <QComboBox>
#include <QToolBar>

namespace layerscope {

/// Shows any chart of the catalogue, with its controls. The chart is built off the GUI thread.
class ChartPanel : public FigureWidget
{
    Q_OBJECT

public:
    /// The controls go into `bar`: at its end, or ahead of `before`.
    ChartPanel(const ChartSpec &chart, QToolBar *bar, QAction *before = nullptr);

    /// Replaces the controls with those that suit other data.
    void offerControls(const ChartInput &input);
    void showChart(ChartInput input, std::shared_ptr<const Colours> colours);
    /// Lets go of the data, and shows the text in place of the chart.
    void clear(const QString &text = {});

    /// What its controls are set to, by their names.
    Fields choices() const;
    /// Sets a control: now, or when a chart is next shown.
    void choose(const Field &choice);

    /// The chart as it is set now, with at most so many bars.
    PictureMaker pictureMaker(size_t maxBars) const;

signals:
    void foundNothingToDraw();

private:
    struct Control {
        ChartControl spec;
        QComboBox *chooser;
    };

    QComboBox *addChoices(const ChartControl &spec, int chosen);
    ChartOptions options() const;
    size_t barsThatFitHere() const;
    void rebuild();

    const ChartSpec &m_chart;
    QToolBar *m_bar;
    QAction *m_before;
    std::vector<Control> m_controls;
    /// Choices that wait for their control.
    Fields m_wanted;
    std::optional<ChartRequest> m_request;
    QString m_whyEmpty;
    Job m_job;
};

} // namespace layerscope
