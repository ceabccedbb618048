#include "ui/widgets/detailspane.h"

#include "core/support/unicode.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QEvent>

namespace layerscope {

DetailsPane::DetailsPane()
{
    setOpenLinks(false);
    setAccessibleName(u"Details"_s);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(6);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
        if (url.fragment() != u"fold"_s)
            return emit chosen(m_links.at(url.fragment().toUInt()));
        m_isUnfolded = !m_isUnfolded;
        render();
    });
}

void DetailsPane::setDetails(Details details)
{
    m_details = std::move(details);
    render();
}

void DetailsPane::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        render();
}

void DetailsPane::render()
{
    // Laying out text is slow, and a call stack or a tensor list can run to megabytes.
    constexpr size_t longestValue = 6000;
    constexpr size_t longestTitle = 160;
    const Theme &theme = Theme::current();
    const auto text = [](std::string_view value) {
        return plainLines(elideMiddle(value, longestValue)).toHtmlEscaped().replace(u'\n', u"<br>"_s);
    };
    const QString muted = u" style='color:%1'"_s.arg(theme.muted.name());
    QString html = u"<b>"_s + text(elideMiddle(m_details.title, longestTitle)) + u"</b> &nbsp;<span"_s + muted + u'>' +
                   text(m_details.kind) + u"</span><table width='100%' cellspacing='0' cellpadding='1'>"_s;
    std::vector<Details::Part> parts = m_details.parts;
    if (m_details.title.size() > longestTitle) {
        const auto afterFirst = parts.empty() ? parts.end() : parts.begin() + 1;
        parts.insert(afterFirst, {.title = "Name", .lines = {{.name = "In full", .value = m_details.title}}});
    }
    const bool canUnfold = parts.size() > m_details.unfoldedParts;
    if (canUnfold && !m_isUnfolded)
        parts.resize(m_details.unfoldedParts);
    m_links.clear();
    for (const Details::Part &part : parts) {
        if (!part.title.empty() && part.kind != Details::Part::Kind::Summary)
            html += u"<tr><td colspan='2' style='padding-top:5px'><b"_s + muted + u'>' + text(part.title) +
                    u"</b></td></tr>"_s;
        for (const Details::Line &line : part.lines) {
            QString value = text(line.text());
            if (line.link) {
                value = u"<a href='#%1' style='text-decoration:none; color:%2'>"_s.arg(m_links.size())
                            .arg(theme.accent.name()) +
                        value + u"</a>"_s;
                m_links.push_back(*line.link);
            }
            if (line.name.empty()) {
                html += u"<tr><td colspan='2'>"_s + value + u"</td></tr>"_s;
                continue;
            }
            html += u"<tr><td width='%1%'"_s.arg(part.kind == Details::Part::Kind::Summary ? 54 : 42) + muted + u'>' +
                    text(line.name) + u"</td><td style='padding-left:6px'>"_s + value + u"</td></tr>"_s;
        }
    }
    if (canUnfold)
        html += u"<tr><td colspan='2'><a href='#fold' style='text-decoration:none; color:%1'>%2</a></td></tr>"_s.arg(
            theme.accent.name(), m_isUnfolded ? u"Show fewer"_s : u"Show all facts"_s);
    setHtml(html + u"</table>"_s);
}

} // namespace layerscope
