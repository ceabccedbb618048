#include "core/present/captions.h"
#include "core/support/unicode.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

#include <QTextBrowser>
#include <QtGui/qevent.h>

namespace layerscope {

namespace {

QString muted(const QString &html)
{
    return u"<span style='color:%1'>%2</span>"_s.arg(Theme::current().muted.name(), html);
}

/// The link's fragment is the finding's index.
QString findingHtml(const Finding &finding, size_t index)
{
    QString subject = escaped(elideMiddle(finding.subject, 48));
    if (!finding.subjects.empty())
        subject = u"<a href='#%1' style='color:%2; text-decoration:none'>%3</a>"_s.arg(
            QString::number(index), Theme::current().accent.name(), subject);
    QString rule = escaped(finding.rule);
    if (finding.cost)
        rule.prepend(quantity(finding.cost, Unit::Micros) + u" at stake · "_s);
    return u"<p style='margin:0 0 12px'><b>%1</b><br>%2<br>%3</p>"_s.arg(
        subject, muted(rule), escaped(finding.evidence + " " + finding.advice));
}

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

    void forgetRun() override { m_text->clear(); }

    void showRun(bool) override
    {
        constexpr size_t mostShown = 200;
        const Findings &findings = analysis()->findings();
        QString html;
        if (findings.empty())
            html = muted(escaped(whyEmpty(*analysis(), tables::findings)));
        for (size_t i = 0; i < std::min(findings.size(), mostShown); ++i)
            html += findingHtml(findings[i], i);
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
    return {.id = u"findings"_s,
            .title = u"Findings"_s,
            .workspace = Workspace::Overview,
            .place = DockPlace::Left,
            .create = createView<FindingsView>};
}

} // namespace layerscope
