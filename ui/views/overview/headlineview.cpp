#include "core/present/captions.h"
#include "core/present/verdict.h"
#include "ui/style/text.h"
#include "ui/views/viewkind.h"

#include <QHBoxLayout>
#include <QLabel>

namespace layerscope {
namespace {

QLabel *makeLabel(const QString &text, double scale, bool isFigure)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("muted", !isFigure);
    QFont font = label->font();
    font.setPixelSize(qRound(label->fontInfo().pixelSize() * scale));
    font.setBold(isFigure);
    label->setFont(font);
    return label;
}

/// The run's name, and a few large figures that the verdict above it does not give.
class HeadlineView : public View
{
public:
    explicit HeadlineView(Session &session) : View(session), m_row(new QWidget)
    {
        setObjectName(u"headline"_s);
        auto *layout = new QHBoxLayout(m_row);
        layout->setContentsMargins(7, 2, 7, 6);
        layout->setSpacing(28);
        // It must never make the window wider.
        m_row->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_row->setFixedHeight(fontMetrics().height() * 7 / 2);
        addRow(m_row);
    }

private:
    void forgetRun() override
    {
        m_job.cancel();
        showFigures({});
    }

    void showRun(bool) override
    {
        const auto gather = [analysis = analysis()](const Task &) {
            Fields figures = headlineFiguresOf(*analysis);
            figures.insert(figures.begin(),
                           {.name = analysis->profile().info.formatTitle, .value = titleOf(*analysis)});
            return figures;
        };
        m_job.start(gather, [this](const Fields &figures) { showFigures(figures); });
    }

    void showFigures(const Fields &figures)
    {
        constexpr int widestFigure = 440;
        qDeleteAll(m_row->findChildren<QWidget *>(Qt::FindDirectChildrenOnly));
        for (const Field &figure : figures) {
            auto *tile = new QWidget;
            auto *layout = new QVBoxLayout(tile);
            layout->setContentsMargins({});
            layout->setSpacing(0);
            QLabel *value = makeLabel({}, 1.6, true);
            value->setText(value->fontMetrics().elidedText(plainShort(figure.value), Qt::ElideMiddle, widestFigure));
            layout->addWidget(value);
            layout->addWidget(makeLabel(plain(figure.name), 1, false));
            tile->setToolTip(toolTipOf(figure.value, {figure.name}));
            m_row->layout()->addWidget(tile);
            tile->show();
        }
        hideWhatDoesNotFit();
    }

    void resizeEvent(QResizeEvent *) override { hideWhatDoesNotFit(); }

    void hideWhatDoesNotFit()
    {
        int needed = 0;
        for (QWidget *tile : m_row->findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
            needed += tile->sizeHint().width() + m_row->layout()->spacing();
            tile->setVisible(needed <= width());
        }
    }

    QWidget *m_row;
    Job m_job;
};

} // namespace

View *createHeadline(Session &session)
{
    return new HeadlineView(session);
}

} // namespace layerscope
