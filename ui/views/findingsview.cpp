#include "core/support/text.h"
#include "ui/text.h"
#include "ui/theme.h"
#include "ui/views/view.h"

#include <QTextBrowser>
#include <QtGui/qevent.h>

namespace layerscope {

namespace {

class FindingsView : public View
{
public:
    explicit FindingsView(Session &session) : View(session), m_text(new QTextBrowser)
    {
        m_text->setOpenLinks(false);
        m_text->setFrameShape(QFrame::NoFrame);
        m_text->setAccessibleName(u"Findings"_s);
        m_text->setContextMenuPolicy(Qt::NoContextMenu);
        m_text->document()->setDocumentMargin(8);
        addRow(m_text, 1);
        connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
            if (const size_t index = link.fragment().toULongLong(); index < analysis()->findings().size())
                select(analysis()->findings()[index].subjects);
        });
    }

private:
    void changeEvent(QEvent *event) override
    {
        if (event->type() == QEvent::PaletteChange && document().isOpen())
            showRun(false);
    }

    void showRun(bool) override
    {
        constexpr size_t mostShown = 200;
        const Findings &findings = analysis()->findings();
        const Theme &theme = Theme::current();
        const auto muted = [&](const QString &html) {
            return u"<span style='color:"_s + theme.muted.name() + u"'>"_s + html + u"</span>"_s;
        };
        QString html = findings.empty() ? muted(escaped(analysis()->whyEmpty(TableId::Findings))) : QString();
        for (size_t i = 0; i < std::min(findings.size(), mostShown); ++i) {
            const Finding &finding = findings[i];
            const QString subject = escaped(elideMiddle(finding.subject, 48));
            html += u"<p style='margin:0 0 12px'><b>"_s;
            html += finding.subjects.empty()
                        ? subject
                        : u"<a href='#%1' style='color:%2; text-decoration:none'>"_s.arg(i).arg(theme.accent.name()) +
                              subject + u"</a>"_s;
            html += u"</b><br>"_s +
                    muted((finding.cost ? quantity(finding.cost, Unit::Micros) + u" at stake · "_s : QString()) +
                          escaped(finding.rule));
            html += u"<br>"_s + escaped(finding.evidence + " " + finding.advice) + u"</p>"_s;
        }
        if (findings.size() > mostShown)
            html += muted(
                u"And %1 more: layerscope report --table findings lists them all."_s.arg(findings.size() - mostShown));
        m_text->setHtml(html);
        setWindowTitle(findings.empty() ? u"Findings"_s : u"Findings (%1)"_s.arg(findings.size()));
    }

    QTextBrowser *m_text;
};

} // namespace

ViewKind findingsView()
{
    return {u"findings"_s, u"Findings"_s, Workspace::Overview, ViewKind::Place::Left,
            [](Session &session) { return new FindingsView(session); }};
}

} // namespace layerscope
