#include "core/analysis/precision/precision.h"
#include "core/present/advice.h"
#include "core/support/containers.h"
#include "core/support/unicode.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/viewkind.h"

#include <QScrollBar>
#include <QTextBrowser>
#include <QtGui/qevent.h>

#include <set>

namespace layerscope {

namespace {

QString coloured(const QString &html, const QColor &colour)
{
    return u"<span style='color:%1'>%2</span>"_s.arg(colour.name(), html);
}

QString muted(std::string_view text)
{
    return coloured(escaped(text), Theme::current().muted);
}

/// Its target is `verb:group/entry`.
QString link(const QString &html, const QString &verb, size_t group, size_t entry = 0)
{
    return u"<a href='%1:%2/%3' style='color:%4; text-decoration:none'>%5</a>"_s.arg(
        verb, QString::number(group), QString::number(entry), Theme::current().accent.name(), html);
}

QString paragraph(const QString &html, int top, int left = 0)
{
    return u"<p style='margin:%1px 0 0 %2px'>%3</p>"_s.arg(QString::number(top), QString::number(left), html);
}

QString badgeOf(Priority priority)
{
    const Theme &theme = Theme::current();
    const std::array colours = {theme.muted, theme.accent, theme.warning};
    const QColor colour = colours[static_cast<size_t>(priority)];
    return u"<span style='color:%1; background-color:%2; font-weight:600'>&nbsp;%3&nbsp;</span>&nbsp; "_s.arg(
        colour.name(), blend(theme.base, colour, 0.16F).name(), plain(upperCase(nameOf(priority))));
}

/// Groups of advice, with their layers folded beneath. Each name is a link that selects what it is about.
class AdviceView : public View
{
public:
    using Source = Advice (*)(const Analysis &);

    /// The dock's title is `name`, with the number of ranked groups.
    AdviceView(Session &session, const QString &name, Source source);

private:
    void forgetRun() override;
    void showRun(bool isNewRun) override;
    void changeEvent(QEvent *event) override;

    void followLink(const QUrl &link);
    QString groupHtml(size_t index) const;
    void render();

    QString m_name;
    Source m_source;
    QTextBrowser *m_text;
    Advice m_advice;
    /// By their titles, so that they stay open in another scope.
    std::set<std::string> m_unfolded;
    Job m_job;
};

AdviceView::AdviceView(Session &session, const QString &name, Source source)
    : View(session), m_name(name), m_source(source), m_text(new QTextBrowser)
{
    m_text->setOpenLinks(false);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setAccessibleName(name);
    m_text->setContextMenuPolicy(Qt::NoContextMenu);
    m_text->document()->setDocumentMargin(8);
    addRow(m_text, 1);
    connect(m_text, &QTextBrowser::anchorClicked, this, &AdviceView::followLink);
    connect(&session.document, &Document::failed, this, [this] {
        if (document().isOpen() && isVisible())
            showRun(false);
    });
}

void AdviceView::forgetRun()
{
    m_job.cancel();
    m_advice = {};
    m_unfolded.clear();
    m_text->clear();
}

void AdviceView::showRun(bool)
{
    if (analysis()->depth() == Depth::Quick) {
        m_job.cancel();
        m_advice = {.lead = document().isAnalysing() ? "Looking…" : "The run could not be examined. Reload it."};
        return render();
    }
    m_job.start([source = m_source, analysis = analysis()](const Task &) { return source(*analysis); },
                [this](Advice advice) {
                    m_advice = std::move(advice);
                    render();
                },
                Job::forRows(document().profile().network.layers.size()));
}

void AdviceView::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        render();
}

void AdviceView::followLink(const QUrl &link)
{
    const AdviceGroup &group = m_advice.groups.at(link.path().section(u'/', 0, 0).toULongLong());
    if (link.scheme() == u"select"_s) {
        select(group.entries.at(link.path().section(u'/', 1).toULongLong()).subjects);
    } else if (link.scheme() == u"select-all"_s) {
        Refs all;
        for (const AdviceGroup::Entry &entry : group.entries)
            appendAll(all, entry.subjects);
        select(all);
    } else {
        toggle(m_unfolded, group.title);
        render();
    }
}

QString AdviceView::groupHtml(size_t index) const
{

    constexpr size_t mostShown = 200;
    const AdviceGroup &group = m_advice.groups[index];
    const size_t count = group.entries.size();
    const size_t whenFolded = count == 1 && group.priority != Priority::Low ? 1 : 0;
    const bool isUnfolded = m_unfolded.contains(group.title);
    const size_t shown = isUnfolded ? std::min(count, mostShown) : whenFolded;

    QString html = paragraph(u"%1<b>%2</b><br>%3"_s.arg(group.priority ? badgeOf(*group.priority) : QString(),
                                                        escaped(group.title), muted(group.stake)),
                             12);
    // A lone entry leads up to its remedy. A list would push that out of sight.
    const QString remedy = paragraph(u"→ "_s + escaped(group.remedy), 3);
    const bool leadsUpToRemedy = count == 1 && whenFolded == 1;
    if (!leadsUpToRemedy)
        html += remedy;
    for (size_t i = 0; i < shown; ++i) {
        const AdviceGroup::Entry &entry = group.entries[i];
        const QString name = escaped(elideMiddle(entry.name, 90));
        html += paragraph(u"%1 %2<br>%3"_s.arg(entry.subjects.empty() ? name : link(name, u"select"_s, index, i),
                                               muted(entry.figure), escaped(entry.detail)),
                          4, 10);
    }
    QStringList commands;
    if (isUnfolded && shown < count)
        commands << muted("The table has the other " + std::to_string(count - shown));
    if (isUnfolded)
        commands << link(u"Fold"_s, u"fold"_s, index);
    else if (shown < count)
        commands << link(count == 1 ? u"Show"_s : u"Show all %1"_s.arg(count), u"fold"_s, index);
    if (count > 1)
        commands << link(u"Select all"_s, u"select-all"_s, index);
    if (!commands.isEmpty())
        html += paragraph(commands.join(muted(" · ")), 4, 10);
    return leadsUpToRemedy ? html + remedy : html;
}

void AdviceView::render()
{
    // Ranked findings speak for themselves, so what their figures are of can wait until after them.
    const bool isRanked = !m_advice.groups.empty() && m_advice.groups.front().priority;
    QString html = isRanked ? QString() : paragraph(muted(m_advice.lead), 0);
    for (size_t i = 0; i < m_advice.groups.size(); ++i)
        html += groupHtml(i);
    if (isRanked)
        html += paragraph(muted(m_advice.lead), 14);
    const int scroll = m_text->verticalScrollBar()->value();
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(scroll);
    setWindowTitle(isRanked ? u"%1 (%2)"_s.arg(m_name).arg(m_advice.groups.size()) : m_name);
}

} // namespace

ViewKind findingsView()
{
    const QString title = u"Findings"_s;
    return {.id = u"findings"_s,
            .title = title,
            .workspace = Workspace::Overview,
            .place = DockPlace::LowerLeft,
            .create = [title](Session &session) { return new AdviceView(session, title, adviceOnFindings); }};
}

ViewKind precisionView()
{
    const QString title = u"Why this precision"_s;
    return {.id = u"why-precision"_s,
            .title = title,
            .workspace = Workspace::Overview,
            .place = DockPlace::LowerLeft,
            .create = [title](Session &session) { return new AdviceView(session, title, adviceOnPrecision); },
            .applies = [](const Session &session) { return hasPrecisions(*session.document.analysis()); }};
}

} // namespace layerscope
