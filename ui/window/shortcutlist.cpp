#include "ui/window/shortcutlist.h"

#include "ui/style/text.h"

#include <QKeySequence>
#include <QMessageBox>

namespace layerscope {
namespace {

QString rowHtml(const QString &action, const QString &keys)
{
    return u"<tr><td style='white-space:pre'>%1</td><td style='padding-left:24px; white-space:pre'><b>%2</b></td></tr>"_s
        .arg(action, keys);
}

} // namespace

void showShortcutList(QWidget *window, const QList<QAction *> &actions)
{
    QString everywhere;
    QString inViews;
    for (const QAction *action : actions) {
        if (action->shortcut().isEmpty())
            continue;
        const QString text = action->text().remove(u'&').remove(u'…');
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        // The timeline is the only view whose actions have keys of their own.
        if (action->shortcutContext() == Qt::WindowShortcut)
            everywhere += rowHtml(text, keys);
        else
            inViews += rowHtml(u"Timeline: "_s + text, keys);
    }
    inViews += rowHtml(u"Timeline: Zoom, Pan"_s, u"W S, A D"_s);
    inViews += rowHtml(u"Fusion map: Walk the Cards"_s, u"Arrow keys"_s);
    inViews += rowHtml(u"Charts: Walk, Zoom the Treemap"_s, u"Arrow keys, Return"_s);
    inViews += rowHtml(u"Graph: Walk, Pan"_s, u"Arrow keys, with Shift"_s);
    inViews += rowHtml(u"Graph: Open, Close, Zoom, Fit"_s, u"Return, Backspace, + −, Home"_s);
    inViews += rowHtml(u"Caption or chart: Show All Its Text"_s, u"Space"_s);
    inViews += rowHtml(u"Table: Copy Rows"_s, u"Ctrl+C"_s);
    inViews += rowHtml(u"Any dock: Its Menu"_s, u"Menu key"_s);

    auto *box = new QMessageBox(
        QMessageBox::NoIcon, u"Keyboard Shortcuts"_s,
        u"<table><tr><td><table>%1</table></td><td style='padding-left:32px'><table>%2</table></td></tr></table>"_s.arg(
            everywhere, inViews),
        QMessageBox::Close, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace layerscope
