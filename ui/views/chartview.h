#pragma once

#include "core/analysis/chartdata.h"
#include "ui/charts/figurewidget.h"
#include "ui/views/view.h"

namespace layerscope {

/// A view that shows one figure, linked to the selection.
class ChartView : public View
{
public:
    explicit ChartView(Session &session);

    bool hasPicture() const override { return true; }
    Picture picture() const override;

protected:
    /// For a figure of this height. Throws NothingToDraw.
    virtual FigurePtr makeFigure(int height) const = 0;
    /// Fills the choosers for a new run.
    virtual void offerChoices() {}
    /// What an exported picture says that it shows.
    virtual QString pictureSubject() const;

    /// Fills a chooser with the main table's measures; choiceOf() gives the chosen column's id.
    void offerMeasures(QComboBox *box, bool withRanked) const;
    static std::string choiceOf(const QComboBox *box);

    QToolBar *toolBar();
    QComboBox *addChooser(const QString &name, const QStringList &choices = {});

    void rebuild();
    /// The figure shows as much as fits, so it is made again when its height changes.
    void rebuildOnResize();

    void showRun(bool isNewRun) override;
    void forgetRun() override;
    void showSelection(bool reveal) override;

private:
    QToolBar *m_bar;
    FigureWidget *m_widget;
};

} // namespace layerscope
