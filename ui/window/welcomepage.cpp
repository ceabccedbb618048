#include "ui/window/welcomepage.h"

#include "core/readers/digesthead.h"
#include "core/readers/reader.h"
#include "ui/paint/labels.h"
#include "ui/session/settings.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/runs/runspanel.h"
#include "ui/widgets/folderbrowser.h"
#include "ui/window/samples.h"

#include <QEvent>
#include <QGridLayout>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>

namespace layerscope {

WelcomePage::WelcomePage(Session &session) : m_text(new QTextBrowser)
{
    m_text->setOpenLinks(false);
    m_text->setAcceptDrops(false);
    m_text->setAccessibleName(u"Welcome"_s);
    m_text->document()->setDocumentMargin(16);
    auto *browser = new FolderBrowser;
    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(14, 10, 14, 10);
    layout->setSpacing(12);
    layout->addWidget(makeDropZone(), 0, 0, 1, 2);
    layout->addWidget(bordered(m_text), 1, 0, 2, 1);
    // A project none of whose runs can be opened still has to show them, so that they can be located.
    auto *runs = new RunsPanel(session);
    runs->hide();
    connect(&session.runs, &RunList::changed, runs,
            [runs, &session] { runs->setVisible(!session.runs.project().entries.empty()); });
    auto *side = new QVBoxLayout;
    side->addWidget(runs, 1);
    side->addWidget(browser, 1);
    layout->addLayout(side, 1, 1);
    layout->addWidget(makeNote(u"Double-click a profile folder. Those that hold runs are bold."_s), 2, 1);
    layout->setColumnStretch(0, 7);
    layout->setColumnStretch(1, 3);
    layout->setRowStretch(1, 1);
    connect(browser, &FolderBrowser::opened, this, [this](const QString &folder) { emit openRequested({folder}); });
    connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
        // A copy, because an action may render the page again, which replaces the list.
        const std::function<void()> action = m_actions.at(url.fragment().toUInt());
        action();
    });
}

QWidget *WelcomePage::makeDropZone()
{
    auto *zone = new QFrame;
    zone->setObjectName(u"dropZone"_s);
    auto *question = new QLabel(u"Where does the time go, in terms of the layers that you wrote?"_s);
    QFont large = question->font();
    large.setPixelSize(question->fontInfo().pixelSize() * 3 / 2);
    large.setBold(true);
    question->setFont(large);
    question->setWordWrap(true);
    QLabel *hint = makeNote(u"Drop a profile's folder or files anywhere on this window."_s);
    auto *buttons = new QHBoxLayout;
    buttons->addStretch();
    for (const auto &[text, signal] : {std::pair(u"Open Folder…"_s, &WelcomePage::folderDialogRequested),
                                       {u"Open Files…"_s, &WelcomePage::fileDialogRequested}}) {
        auto *button = new QToolButton;
        button->setText(text);
        button->setIcon(lineIcon("open"));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        connect(button, &QToolButton::clicked, this, signal);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto *layout = new QVBoxLayout(zone);
    layout->setContentsMargins(20, 22, 20, 20);
    for (QLabel *label : {question, hint}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addLayout(buttons);
    return zone;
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
    std::vector<FormatInfo> formats;
    for (const Reader *reader : allReaders()) {
        if (reader->info().id != digestFormat)
            formats.push_back(reader->info());
    }
    QStringList names;
    for (size_t i = 0; i < formats.size(); ++i) {
        const QString title = plain(formats[i].title);
        const auto showFormat = [this, i] {
            m_shownFormat = i;
            render();
        };
        if (i == m_shownFormat)
            names << u"<b>"_s + title + u"</b>"_s;
        else
            names << link(title, showFormat);
    }
    const FormatInfo &info = formats[m_shownFormat];
    return names.join(u" &nbsp;·&nbsp; "_s) + u"<p>Drop "_s + escaped(info.files) +
           u".</p><table width='100%' cellpadding='10' bgcolor='"_s + Theme::current().window.name() +
           u"'><tr><td style='font-family:monospace; white-space:pre-wrap'>"_s +
           plainLines(info.recipe).toHtmlEscaped() + u"</td></tr></table>"_s;
}

void WelcomePage::render()
{
    m_actions.clear();
    const QString muted = u"<span style='color:%1'>"_s.arg(Theme::current().muted.name());
    QString html;
    const auto heading = [&html](const QString &text) {
        html += u"<p style='margin-top:14px; margin-bottom:6px; font-size:14px; font-weight:600'>"_s + text + u"</p>"_s;
    };
    const auto listRecent = [&](const QString &title, const QList<QStringList> &items) {
        if (!items.isEmpty())
            heading(title);
        for (const QStringList &paths : items.mid(0, 4))
            html += u"<div>"_s + link(recentLabel(paths), [this, paths] { emit openRequested(paths); }) + u"</div>"_s;
    };
    listRecent(u"Recent projects"_s, Settings().recentItems(Settings::Recent::Projects));
    listRecent(u"Recent profiles"_s, Settings().recentItems());
    const std::vector<Sample> samples = installedSamples();
    if (!samples.empty())
        heading(u"Samples"_s);
    html += u"<table cellspacing='0' cellpadding='1'>"_s;
    for (const Sample &sample : samples)
        html += u"<tr><td>"_s + link(sample.title, [this, sample] { emit openRequested({sample.folder}); }) +
                u"</td><td style='padding-left:16px'>"_s + muted + sample.description.toHtmlEscaped() +
                u"</span></td></tr>"_s;
    html += u"</table>"_s;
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
