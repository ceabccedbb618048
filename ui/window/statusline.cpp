#include "ui/window/statusline.h"

#include "core/analysis/ranking.h"
#include "ui/text.h"
#include "ui/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace layerscope {
namespace {

constexpr int progressSteps = 1000;

QString headlineOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Table &summary = analysis.table(TableId::Summary);
    const TableId main = profile.defaultTable();
    QStringList parts = {plain(profile.formatTitle), plain(counted(analysis.table(main).rowCount, nameOf(main).noun))};
    if (!profile.origins.empty())
        parts << plain(counted(profile.origins.size(), "origin"));
    for (const ColumnSpec &spec : {col::latencyMedian, col::stepMedian, col::deviceBusyPercent, col::maxCoreCycles}) {
        if (const Number value = summary.number(spec, 0))
            parts << plain(inSentence(spec.label)) + u' ' + quantity(value, spec.unit);
    }
    return parts.join(u"   |   "_s);
}

} // namespace

StatusLine::StatusLine(Session &session)
    : m_session(session), m_headline(new QLabel), m_warnings(new QToolButton), m_progress(new QProgressBar),
      m_cancel(new QToolButton)
{
    setSizeGripEnabled(false);
    m_headline->setTextFormat(Qt::PlainText);
    m_headline->setContentsMargins(6, 0, 6, 0);
    m_progress->setFixedSize(200, 12);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(u"Loading"_s);
    m_cancel->setText(u"Cancel loading"_s);
    m_cancel->setObjectName(u"cancel"_s);
    m_cancel->setShortcut(Qt::Key_Escape);
    m_warnings->setObjectName(u"warnings"_s);
    addWidget(m_headline);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_progress, m_cancel, m_warnings}) {
        addPermanentWidget(widget);
        widget->hide();
    }
    connect(m_warnings, &QToolButton::clicked, this, &StatusLine::diagnosticsWanted);
    connect(&session.document, &Document::changed, this, &StatusLine::showRun);
    for (Document *document : {&session.document, &session.comparer.other()}) {
        connect(m_cancel, &QToolButton::clicked, document, &Document::cancel);
        connect(document, &Document::loadingChanged, this, [this] {
            const bool isLoading = m_session.document.isLoading() || m_session.comparer.other().isLoading();
            m_progress->setRange(0, 0);
            m_progress->setVisible(isLoading);
            m_cancel->setVisible(isLoading);
        });
        connect(document, &Document::progressed, this, [this](double fraction) {
            m_progress->setRange(0, progressSteps);
            m_progress->setValue(static_cast<int>(fraction * progressSteps));
        });
    }
    connect(&session, &Session::announced, this, [this](const QString &message) { showMessage(message, 5000); });
}

void StatusLine::showRun()
{
    const Document &document = m_session.document;
    const Diagnostics &diagnostics = document.state().diagnostics;
    const size_t warnings = diagnostics.warningCount();
    m_headline->setText(document.isOpen() ? headlineOf(*document.analysis()) : QString());
    m_warnings->setVisible(!diagnostics.empty());
    m_warnings->setText(warnings ? u"⚠ "_s + plain(counted(warnings, "warning"))
                                 : plain(counted(diagnostics.size(), "note")));
    m_warnings->setStyleSheet(
        warnings ? u"QToolButton { font-weight: bold; color: %1; }"_s.arg(Theme::current().warning.name()) : QString());
    if (!diagnostics.empty())
        m_warnings->setToolTip(toolTipOf(diagnostics.front().message, {"Click for all"}));
}

MessageBar::MessageBar() : m_text(new QLabel), m_button(new QToolButton)
{
    setObjectName(u"messageBar"_s);
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto *dismiss = new QToolButton;
    dismiss->setText(u"Dismiss"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 6, 5);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_button);
    layout->addWidget(dismiss);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_button, &QToolButton::clicked, this, [this] {
        hide();
        m_action();
    });
    hide();
}

void MessageBar::showMessage(const QString &text, const QString &actionText, std::function<void()> action)
{
    setStyleSheet(
        u"#messageBar { background: %1; }"_s.arg(blend(Theme::current().base, QColor(0xF0AE3C), 0.28F).name()));
    m_text->setText(text);
    m_button->setText(actionText);
    m_button->setVisible(action != nullptr);
    m_action = std::move(action);
    show();
}

} // namespace layerscope
