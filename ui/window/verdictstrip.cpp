#include "ui/window/verdictstrip.h"

#include "core/readers/digesthead.h"
#include "core/support/unicode.h"
#include "ui/style/text.h"
#include "ui/views/ranks/jobview.h"
#include "ui/widgets/splitbar.h"
#include "ui/widgets/statementbutton.h"

#include <QHBoxLayout>

namespace layerscope {

VerdictStrip::VerdictStrip(Session &session)
    : m_session(session), m_speed(new StatementButton(StatementButton::Form::Figure)),
      m_limit(new StatementButton(StatementButton::Form::Figure)), m_split(new SplitBar),
      m_advice(new StatementButton(StatementButton::Form::Advice))
{
    setObjectName(u"verdict"_s);
    setAccessibleName(u"Verdict"_s);
    setFixedHeight(fontMetrics().height() * 4 + 12);
    m_speed->setObjectName(u"speed"_s);
    m_limit->setObjectName(u"limit"_s);
    m_split->setObjectName(u"split"_s);
    m_advice->setObjectName(u"advice"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_speed);
    layout->addWidget(m_limit);
    layout->addWidget(m_split, 9);
    layout->addWidget(m_advice, 11);
    for (StatementButton *button : {m_speed, m_limit, m_advice}) {
        connect(button, &StatementButton::clicked, this, [this, button] {
            if (!button->statement().subjects.empty())
                m_session.selection.select(button->statement().subjects);
            emit evidenceWanted(plain(button->statement().dock));
        });
    }
    connect(m_split, &SplitBar::chosen, this, [this](const Refs &subjects) { m_session.selection.select(subjects); });
    connect(m_split, &SplitBar::evidenceWanted, this,
            [this](bool isOfBlocks) { emit evidenceWanted(isOfBlocks ? u"tree"_s : u"table"_s); });
    connect(&session.document, &Document::changed, this, &VerdictStrip::showRun);
    connect(&session.document, &Document::failed, this, [this] { showRun(false); });
    connect(&session.runs, &RunList::changed, this,
            [this] { m_speed->setStatement(m_speed->statement(), speedHeading()); });
    hide();
}

void VerdictStrip::showRun(bool isNewRun)
{
    const AnalysisPtr &analysis = m_session.document.analysis();
    setVisible(analysis && !isDigest(analysis->profile()));
    if (isNewRun) {
        m_judging.cancel();
        m_splitting.cancel();
        showVerdict({});
        m_split->setSplit({});
    }
    if (!analysis)
        return;
    m_judging.start([analysis](const Task &) { return verdictOf(*analysis); },
                    [this](const Verdict &verdict) { showVerdict(verdict); });
    m_splitting.start([analysis](const Task &) { return costSplitOf(*analysis); },
                      [this](CostSplit split) { m_split->setSplit(std::move(split)); });
}

/// Beside other runs, it must say which one the strip is about.
QString VerdictStrip::speedHeading() const
{
    constexpr size_t longestLabel = 22;
    if (!m_session.document.isOpen() || (!m_session.comparer.isComparing() && !hasOtherRanks(m_session)))
        return u"Speed"_s;
    return u"Speed of "_s + plain(elideMiddle(m_session.label(), longestLabel));
}

void VerdictStrip::showVerdict(const Verdict &verdict)
{
    m_speed->setStatement(verdict.speed, speedHeading());
    m_limit->setStatement(verdict.limit, u"Limited by"_s);
    m_limit->setVisible(!verdict.limit.figure.empty());
    Verdict::Statement advice = verdict.advice;
    if (advice.figure.empty() && m_session.document.isAnalysing())
        advice = {.figure = "Looking for findings…", .dock = "findings"};
    const size_t count = verdict.findingCount;
    m_advice->setStatement(advice, count == 0 ? QString() : plain(counted(count, "finding")), verdict.priority);
}

} // namespace layerscope
