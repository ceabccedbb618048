#include "ui/window/statusline.h"

#include "core/present/captions.h"
#include "ui/export/exports.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace layerscope {
namespace {

constexpr int progressSteps = 1000;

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

    m_cancel->setObjectName(u"cancel"_s);

    m_warnings->setObjectName(u"warnings"_s);
    m_headline->setProperty("muted", true);
    m_headline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_warnings->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_warnings->setProperty("flat", true);
    addWidget(m_headline, 1);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_progress, m_cancel, m_warnings}) {
        addPermanentWidget(widget);
        widget->hide();
    }
    connect(m_warnings, &QToolButton::clicked, this, &StatusLine::diagnosticsWanted);
    connect(&session.document, &Document::changed, this, &StatusLine::showRun);
    connect(&session.document, &Document::loadingChanged, this, &StatusLine::showWork);
    connect(&session.document, &Document::progressed, this, &StatusLine::showProgress);
    connect(&session.comparer, &Comparer::loadingChanged, this, &StatusLine::showWork);
    connect(&session.comparer, &Comparer::progressed, this, &StatusLine::showProgress);
    connect(&session.allRuns, &AllRuns::changed, this, &StatusLine::showWork);
    connect(&session.allRuns, &AllRuns::progressed, this, &StatusLine::showProgress);
    connect(&session.document, &Document::changed, this, &StatusLine::showWork);
    connect(m_cancel, &QToolButton::clicked, this, &StatusLine::cancelWork);
    connect(&session, &Session::exportsChanged, this, [this] {
        if (!isLoading())
            showWork();
    });
    connect(&session, &Session::announced, this, [this](const QString &message) { showMessage(message, 5000); });
}

bool StatusLine::isLoading() const
{
    return m_session.document.isLoading() || m_session.comparer.isLoading() || m_session.allRuns.isReading();
}

void StatusLine::showWork()
{
    const std::optional<double> exported = isLoading() ? std::nullopt : exportProgress(m_session);
    showProgress(exported.value_or(0));
    m_progress->setAccessibleName(exported ? u"Exporting"_s : u"Loading"_s);
    m_cancel->setText(exported ? u"Cancel export"_s : u"Cancel loading"_s);
    m_cancel->setShortcut(Qt::Key_Escape); // Setting the text clears it.
    m_progress->setVisible(isLoading() || exported.has_value());
    m_cancel->setVisible(isLoading() || exported.has_value());
}

void StatusLine::showProgress(double fraction)
{
    m_progress->setRange(0, fraction > 0 ? progressSteps : 0);
    m_progress->setValue(static_cast<int>(fraction * progressSteps));
}

void StatusLine::cancelWork()
{
    if (!isLoading())
        return cancelExports(m_session);
    m_session.document.cancel();
    m_session.comparer.cancel();
    m_session.allRuns.cancel();
}

void StatusLine::showRun()
{
    const Document &document = m_session.document;
    const Diagnostics &diagnostics = document.state().diagnostics;
    const size_t warnings = diagnostics.warningCount();
    m_headline->setText(document.isOpen() ? plain(join(headlineOf(*document.analysis()), "  ·  ")) : QString());
    m_warnings->setVisible(!diagnostics.empty());
    m_warnings->setIcon(warnings ? lineIcon("warning") : QIcon());
    m_warnings->setText(warnings ? plain(counted(warnings, "warning")) : plain(counted(diagnostics.size(), "note")));
    m_warnings->setStyleSheet(
        warnings ? u"QToolButton { font-weight: bold; color: %1; }"_s.arg(Theme::current().warning.name()) : QString());
    if (!diagnostics.empty())
        m_warnings->setToolTip(toolTipOf(diagnostics.front().message, {"Click for all"}));
}

} // namespace layerscope
