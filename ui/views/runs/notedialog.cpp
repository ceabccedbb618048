#include "ui/views/runs/notedialog.h"

#include "ui/style/text.h"

#include <QInputDialog>
#include <QPlainTextEdit>
#include <QShortcut>

namespace layerscope {

void showNoteDialog(Session &session, QWidget *parent, EntryId run, const std::optional<Note> &note)
{
    const Entry *entry = session.runs.project().find(run);
    if (!entry)
        return;
    auto *dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
    dialog->setWindowTitle(u"Note"_s);
    const std::string subject = (note ? note->label + " in " : "") + session.runs.labelOf(run);
    dialog->setLabelText(
        u"<qt>Note on <b>%1</b> (Ctrl+Return keeps it):</qt>"_s.arg(plainShort(subject).toHtmlEscaped()));
    dialog->setTextValue(QString::fromStdString(note ? note->text : entry->note));
    auto *editor = dialog->findChild<QPlainTextEdit *>();
    editor->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    editor->setTabChangesFocus(true);
    editor->setAccessibleName(u"Note"_s);
    new QShortcut(Qt::CTRL | Qt::Key_Return, dialog, dialog, &QDialog::accept);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &session, [&session, run, note](const QString &text) {
        if (note)
            session.runs.setNote(run, {.subject = note->subject, .label = note->label, .text = text.toStdString()});
        else
            session.runs.setNote(run, text.toStdString());
    });
    dialog->resize(520, 220);
    dialog->open();
}

} // namespace layerscope
