#include "core/present/multitext.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/viewkind.h"

#include <QAbstractButton>
#include <QHBoxLayout>
#include <QPainter>

namespace layerscope {

namespace {

/// One run: its label, and how it fares. The checked one is the run that the docks for a pair show.
class StandingCard : public QAbstractButton
{
public:
    StandingCard(const std::string &label, Standing standing)
        : m_label(plainShort(label)), m_standing(std::move(standing))
    {
        setText(plain(m_standing.verdict));
        setAccessibleName(u"%1: %2, %3"_s.arg(m_label, plain(m_standing.verdict), plain(m_standing.figure)));
    }

    QSize sizeHint() const override
    {
        constexpr int widest = 300;
        const int forLabel = fontMetrics().horizontalAdvance(m_label + u"   "_s + plain(m_standing.figure));
        const int width = std::max(forLabel, QFontMetrics(largeFont()).horizontalAdvance(text()));
        return {std::min(width + 26, widest), fontMetrics().height() * 3 + 4};
    }

    QSize minimumSizeHint() const override { return {60, sizeHint().height()}; }

private:
    QFont largeFont() const
    {
        QFont large = font();
        large.setPixelSize(fontInfo().pixelSize() * 3 / 2);
        large.setBold(true);
        return large;
    }

    void paintEvent(QPaintEvent *) override
    {
        const Theme &theme = Theme::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setBrush(theme.base);
        painter.setPen(QPen(isChecked() ? theme.accent : theme.border, 1));
        if (hasFocus())
            painter.setPen(QPen(theme.accent, 2));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        const QRect area = rect().adjusted(10, 4, -10, -3);
        const QString figure = plain(m_standing.figure);
        painter.setPen(theme.muted);
        painter.drawText(area, Qt::AlignRight, figure);
        painter.setPen(theme.text);
        painter.drawText(area, Qt::AlignLeft,
                         fontMetrics().elidedText(m_label, Qt::ElideMiddle,
                                                  area.width() - fontMetrics().horizontalAdvance(figure) - 6));
        if (m_standing.trend != 0)
            painter.setPen(m_standing.trend > 0 ? theme.worse : theme.better);
        painter.setFont(largeFont());
        painter.drawText(area, Qt::AlignBottom, painter.fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
    }

    QString m_label;
    Standing m_standing;
};

class StandingsView : public View
{
public:
    explicit StandingsView(Session &session) : View(session), m_cards(new QHBoxLayout), m_caption(new Caption(3))
    {
        setObjectName(u"standings"_s);
        auto *row = new QWidget;
        auto *layout = new QHBoxLayout(row);
        layout->setContentsMargins(0, 0, 0, 5);
        m_cards->setSpacing(6);
        layout->addLayout(m_cards);
        layout->addWidget(m_caption, 1);
        // It must never make the window wider.
        row->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->setMinimumHeight(fontMetrics().height() * 3 + 9);
        addRow(row);
        followComparison();
    }

private:
    void forgetRun() override {}

    void showRun(bool) override
    {
        const Comparer &comparer = session().comparer;
        const MultiComparisonPtr &comparison = comparer.all();
        if (m_shown.lock() != comparison || !comparison)
            makeCards(comparison);
        for (size_t run = 1; comparison && run < comparison->runCount(); ++run)
            m_buttons[run]->setChecked(run == comparer.focus());
        m_caption->setCaption(comparison ? captionOf(*comparison) : comparer.status());
    }

    void makeCards(const MultiComparisonPtr &comparison)
    {
        m_shown = comparison;
        for (StandingCard *card : std::exchange(m_buttons, {}))
            delete card;
        if (!comparison)
            return;
        const std::vector<Standing> standings = standingsOf(*comparison);
        for (size_t run = 0; run < standings.size(); ++run) {
            auto *card = m_buttons.emplace_back(new StandingCard(comparison->run(run).label, standings[run]));
            const bool canHaveFocus = run > 0 && standings.size() > 2;
            card->setCheckable(canHaveFocus);
            card->setFocusPolicy(canHaveFocus ? Qt::TabFocus : Qt::NoFocus);
            card->setToolTip(
                toolTipOf(comparison->run(run).label,
                          {comparison->run(run).note,
                           canHaveFocus ? "Click to see its changes, fusion and summary against the baseline." : ""}));
            if (canHaveFocus) {
                connect(card, &QAbstractButton::clicked, this, [this, card, id = session().comparer.entries()[run]] {
                    card->setChecked(true);
                    session().comparer.setFocus(id);
                });
            }
            m_cards->addWidget(card);
        }
    }

    QString captionOf(const MultiComparison &comparison) const
    {
        Names sentences = {"By " + basisOf(comparison) + ".", scopeNoteOf(comparison)};
        if (!hasElement(session().comparer.entries(), session().runs.shown()))
            sentences.push_back("The toolbar and the strip above are of “" + session().label() +
                                "”, which is not compared.");
        for (const Diagnostic &diagnostic : allDiagnosticsOf(comparison)) {
            if (diagnostic.severity == Severity::Warning || hasElement(comparison.diagnostics, diagnostic))
                sentences.push_back("⚠\u00A0" + diagnostic.message);
        }
        return plain(joinNonEmpty(sentences, " "));
    }

    QHBoxLayout *m_cards;
    Caption *m_caption;
    std::vector<StandingCard *> m_buttons;
    std::weak_ptr<const MultiComparison> m_shown;
};

} // namespace

View *createStandings(Session &session)
{
    return new StandingsView(session);
}

} // namespace layerscope
