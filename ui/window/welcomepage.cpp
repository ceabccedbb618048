#include "ui/window/welcomepage.h"

#include "core/readers/reader.h"
#include "ui/paint/labels.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/widgets/folderbrowser.h"
#include "ui/window/samples.h"

#include <QEvent>
#include <QGridLayout>
#include <QScrollBar>
#include <QTextBrowser>

namespace layerscope {

WelcomePage::WelcomePage() : m_text(new QTextBrowser)
{
    m_text->setOpenLinks(false);
    m_text->setAcceptDrops(false);
    m_text->setAccessibleName(u"Welcome"_s);
    m_text->document()->setDocumentMargin(28);
    auto *browser = new FolderBrowser;
    browser->setMaximumWidth(460);
    auto *layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_text, 0, 0, 2, 1);
    layout->addWidget(makeNote(u"Double-click a profile folder. Those that hold runs are bold."_s), 0, 1);
    layout->addWidget(browser, 1, 1);
    layout->setColumnStretch(0, 2);
    layout->setColumnStretch(1, 1);
    layout->setRowStretch(1, 1);
    connect(browser, &FolderBrowser::opened, this, [this](const QString &folder) { emit openRequested({folder}); });
    connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
        // A copy, because an action may render the page again, which replaces the list.
        const std::function<void()> action = m_actions.at(url.fragment().toUInt());
        action();
    });
}

QString WelcomePage::link(const QString &text, std::function<void()> action)
{
    m_actions.push_back(std::move(action));
    return u"<a href='#%1' style='text-decoration:none; color:%2'>"_s.arg(m_actions.size() - 1)
               .arg(Theme::current().accent.name()) +
           text.toHtmlEscaped() + u"</a>"_s;
}

QString WelcomePage::formatList()
{
    QStringList names;
    for (size_t i = 0; i < allReaders().size(); ++i) {
        const QString title = plain(allReaders()[i]->info().title);
        const auto showFormat = [this, i] {
            m_shownFormat = i;
            render();
        };
        if (i == m_shownFormat)
            names << u"<b>"_s + title + u"</b>"_s;
        else
            names << link(title, showFormat);
    }
    const FormatInfo info = allReaders()[m_shownFormat]->info();
    return names.join(u" &nbsp;·&nbsp; "_s) + u"<p>Drop "_s + escaped(info.files) +
           u".</p><table width='100%' cellpadding='10' bgcolor='"_s + Theme::current().window.name() +
           u"'><tr><td style='font-family:monospace; white-space:pre-wrap'>"_s +
           plainLines(info.recipe).toHtmlEscaped() + u"</td></tr></table>"_s;
}

void WelcomePage::render()
{
    m_actions.clear();
    const QString muted = u"<span style='color:%1'>"_s.arg(Theme::current().muted.name());
    QString html =
        u"<p style='font-size:26px; font-weight:600; margin:0'>Layerscope</p><p style='font-size:15px; margin-top:2px'>"_s +
        muted +
        u"Where does the time go, in terms of the layers that you wrote?</span></p><p style='font-size:15px'>Drop a profile's folder or files anywhere on this window, or "_s +
        link(u"open files"_s, [this] { emit fileDialogRequested(); }) + u" or "_s +
        link(u"open a folder"_s, [this] { emit folderDialogRequested(); }) + u".</p>"_s;
    const auto heading = [&html](const QString &text) {
        html += u"<p style='margin-top:20px; margin-bottom:6px; font-size:14px; font-weight:600'>"_s + text + u"</p>"_s;
    };
    const QList<QStringList> recent = Settings().recentItems().mid(0, 4);
    if (!recent.isEmpty())
        heading(u"Recent"_s);
    for (const QStringList &paths : recent)
        html += u"<div>"_s + link(recentLabel(paths), [this, paths] { emit openRequested(paths); }) + u"</div>"_s;
    const std::vector<Sample> samples = installedSamples();
    if (!samples.empty())
        heading(u"Samples"_s);
    for (const Sample &sample : samples)
        html += u"<div>"_s + link(sample.title, [this, sample] { emit openRequested({sample.folder}); }) +
                u" &nbsp;"_s + muted + sample.description.toHtmlEscaped() + u"</span></div>"_s;
    heading(u"How to record a profile"_s);
    html += formatList();
    const int scrolled = m_text->verticalScrollBar()->value();
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(scrolled);
}

void WelcomePage::showEvent(QShowEvent *)
{
    render();
}

void WelcomePage::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange && isVisible())
        render();
}

} // namespace layerscope
