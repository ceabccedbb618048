#include "ui/window/statusline.h"

#include "core/present/captions.h"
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
    m_headline->setText(document.isOpen() ? plain(join(headlineOf(*document.analysis()), "   |   ")) : QString());
    m_warnings->setVisible(!diagnostics.empty());
    m_warnings->setText(warnings ? u"⚠ "_s + plain(counted(warnings, "warning"))
                                 : plain(counted(diagnostics.size(), "note")));
    m_warnings->setStyleSheet(
        warnings ? u"QToolButton { font-weight: bold; color: %1; }"_s.arg(Theme::current().warning.name()) : QString());
    if (!diagnostics.empty())
        m_warnings->setToolTip(toolTipOf(diagnostics.front().message, {"Click for all"}));
}

} // namespace layerscope
