#include "ui/window/scopecontrols.h"

#include "core/analysis/labels.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolBar>

namespace layerscope {

/// Its value is a step's index, but it shows and takes the step's own number.
class StepBox : public QSpinBox
{
public:
    void setNumbers(std::vector<int64_t> numbers)
    {
        m_numbers = std::move(numbers);
        setPrefix({}); // This makes it write its text anew.
    }

private:
    QString textFromValue(int index) const override
    {
        return QString::number(index < std::ssize(m_numbers) ? m_numbers[index] : index);
    }

    /// The first step from that number on.
    int valueFromText(const QString &text) const override
    {
        const auto index = static_cast<int>(std::ranges::lower_bound(m_numbers, text.toLongLong()) - m_numbers.begin());
        return std::clamp(index, minimum(), maximum());
    }

    QValidator::State validate(QString &text, int &) const override
    {
        if (text.isEmpty())
            return QValidator::Intermediate;
        return parseInteger(text.toStdString()) ? QValidator::Acceptable : QValidator::Invalid;
    }

    std::vector<int64_t> m_numbers;
};

ScopeControls::ScopeControls(Session &session, QToolBar *bar)
    : QObject(bar), m_session(session), m_metric(new QComboBox), m_firstStep(new StepBox), m_lastStep(new StepBox)
{
    const auto addLabel = [bar](const QString &text, QWidget *buddy) {
        auto *label = new QLabel(text);
        label->setProperty("muted", true);
        label->setBuddy(buddy);
        return bar->addWidget(label);
    };
    m_metricParts = {bar->addSeparator(), addLabel(u"&Rank by"_s, m_metric), bar->addWidget(m_metric)};
    m_stepParts = {bar->addSeparator(), addLabel(u"Ste&ps"_s, m_firstStep), bar->addWidget(m_firstStep),
                   addLabel(u"to"_s, m_lastStep), bar->addWidget(m_lastStep)};
    m_range = bar->addAction(u"Range"_s, &session.clearRange, &QAction::trigger);
    m_range->setObjectName(u"rangeChip"_s);
    m_range->setCheckable(true);
    m_range->setToolTip(u"Only what ran in this range is counted, cut at its ends. Click to count everything again."_s);
    m_metric->setObjectName(u"metric"_s);
    m_metric->setAccessibleName(u"Rank by"_s);
    m_metric->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_metric, &QComboBox::activated, this, &ScopeControls::applyChoice);
    for (const auto &[box, name] : {std::pair(m_firstStep, u"First step"_s), {m_lastStep, u"Last step"_s}}) {
        box->setObjectName(name);
        box->setAccessibleName(name);
        box->setToolTip(u"Count only these steps: start at the second to leave out warm-up"_s);
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, &ScopeControls::applyChoice);
    }
    connect(&session.document, &Document::changed, this, &ScopeControls::showScope);
    showScope(true);
}

void ScopeControls::showScope(bool isNewRun)
{
    const Document &document = m_session.document;
    int stepCount = 0;
    if (document.isOpen() && !document.profile().costModel.lacksCalls())
        stepCount = static_cast<int>(document.profile().timeline.steps.size());
    const Scope &scope = document.scope();
    if (isNewRun)
        m_metric->clear();
    if (isNewRun && document.isOpen()) {
        for (const Metric &metric : document.analysis()->run()->metrics)
            m_metric->addItem(plain(metric.label));
        for (StepBox *box : {m_firstStep, m_lastStep})
            box->setNumbers(stepNumbersOf(document.profile()));
    }
    m_metric->setCurrentIndex(static_cast<int>(scope.metric));
    const StepRange steps = scope.steps.value_or(StepRange());
    const int last = std::max(0, static_cast<int>(std::min<size_t>(steps.last, stepCount - 1)));
    const QSignalBlocker first(m_firstStep);
    const QSignalBlocker second(m_lastStep);
    m_firstStep->setRange(0, last);
    m_lastStep->setRange(static_cast<int>(steps.first), std::max(stepCount - 1, 0));
    m_firstStep->setValue(static_cast<int>(steps.first));
    m_lastStep->setValue(last);
    for (QAction *part : std::as_const(m_metricParts))
        part->setVisible(m_metric->count() > 1);
    for (QAction *part : std::as_const(m_stepParts))
        part->setVisible(stepCount > 1);
    m_range->setVisible(scope.range.has_value());
    m_range->setChecked(true);
    if (scope.range)
        m_range->setText(u"Range: "_s + quantity(toMicros(scope.range->length()), Unit::Micros) + u"  ×"_s);
}

void ScopeControls::applyChoice()
{
    Scope scope = m_session.document.scope();
    scope.metric = static_cast<size_t>(std::max(m_metric->currentIndex(), 0));
    const bool all = m_firstStep->value() == 0 && m_lastStep->value() == m_lastStep->maximum();
    scope.steps =
        StepRange{.first = static_cast<size_t>(m_firstStep->value()), .last = static_cast<size_t>(m_lastStep->value())};
    if (all)
        scope.steps.reset();
    m_session.document.setScope(scope);
}

} // namespace layerscope
