#include "ui/views/query/sqleditor.h"

#include "core/present/queryhelp.h"
#include "core/support/containers.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QFontDatabase>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStringListModel>
#include <QSyntaxHighlighter>

namespace layerscope {

namespace {

class SqlColours : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString &line) override
    {
        static const QRegularExpression tokens(uR"(--.*|'[^']*'?|"[^"]*"?|\w+)"_s);
        const Theme &theme = Theme::current();
        for (const QRegularExpressionMatch &match : tokens.globalMatch(line)) {
            const QString token = match.captured();
            QTextCharFormat format;
            if (token.startsWith(u"--"))
                format.setForeground(theme.muted);
            else if (token.startsWith(u'\''))
                format.setForeground(theme.better);
            else if (hasElement(sqlWords(), token.toUpper().toStdString()))
                format.setForeground(theme.accent);
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(token.size()), format);
        }
    }
};

bool isOfWord(QChar character)
{
    return character.isLetterOrNumber() || character == u'_';
}

bool isRunKey(const QKeyEvent &event)
{
    return (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) &&
           event.modifiers().testFlag(Qt::ControlModifier);
}

} // namespace

SqlEditor::SqlEditor() : m_completer(new QCompleter(this)), m_choices(new QStringListModel(this))
{
    setAccessibleName(u"Query"_s);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setStyleHint(QFont::Monospace);
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    setPlaceholderText(u"SELECT … FROM events"_s);
    m_colours = new SqlColours(document());
    m_completer->setModel(m_choices);
    m_completer->setWidget(this);
    m_completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    m_completer->popup()->setAccessibleName(u"Completions"_s);
    connect(m_completer, qOverload<const QString &>(&QCompleter::activated), this, &SqlEditor::complete);
    connect(this, &QPlainTextEdit::textChanged, this, [this] { setExtraSelections({}); });
}

void SqlEditor::replaceText(const QString &text)
{
    selectAll();
    insertPlainText(text);
}

void SqlEditor::insertWord(const QString &word)
{
    insertPlainText(wordBeforeCursor().isEmpty() ? word : u' ' + word);
}

void SqlEditor::markError(qsizetype place)
{
    const QString text = toPlainText();
    if (text.isEmpty())
        return;
    // A query that stops too early has its error after the last character.
    const qsizetype start = std::min(place, text.size() - 1);
    qsizetype end = start + 1;
    while (end < text.size() && isOfWord(text[start]) && (isOfWord(text[end]) || text[end] == u'.'))
        ++end;
    QTextEdit::ExtraSelection mark{.cursor = textCursor(), .format = {}};
    mark.cursor.setPosition(static_cast<int>(std::min(place, text.size())));
    setTextCursor(mark.cursor);
    mark.cursor.setPosition(static_cast<int>(start));
    mark.cursor.setPosition(static_cast<int>(end), QTextCursor::KeepAnchor);
    const Theme &theme = Theme::current();
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(theme.worse);
    mark.format.setBackground(blend(theme.base, theme.worse, 0.2F));
    setExtraSelections({mark});
}

QString SqlEditor::wordBeforeCursor() const
{
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    const auto start = std::find_if_not(line.rbegin(), line.rend(), isOfWord);
    return line.right(start - line.rbegin());
}

void SqlEditor::offerCompletions(bool isAsked)
{
    constexpr int leastTyped = 2;
    const QString word = wordBeforeCursor();
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    const bool isInText = line.count(u'\'') % 2 == 1 || line.count(u'"') % 2 == 1 || line.contains(u"--");
    QStringList choices;
    if (isAsked || (word.size() >= leastTyped && !isInText)) {
        const QString typed = line.endsWith(u'.' + word) ? u'.' + word : word;
        for (const std::string &choice : completionsFor(toPlainText().toStdString(), typed.toStdString(), m_schema))
            choices << plain(choice);
    }
    QAbstractItemView *popup = m_completer->popup();
    // After a whole word, Enter should start a new line.
    if (choices.isEmpty() || (!isAsked && choices.contains(word, Qt::CaseInsensitive)))
        return popup->hide();
    m_choices->setStringList(choices);
    QRect place = cursorRect().translated(-fontMetrics().horizontalAdvance(word), 0);
    place.setWidth(popup->sizeHintForColumn(0) + popup->verticalScrollBar()->sizeHint().width() + 16);
    m_completer->complete(place);
    popup->setCurrentIndex(m_completer->completionModel()->index(0, 0));
}

void SqlEditor::complete(const QString &word)
{
    QTextCursor cursor = textCursor();
    cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, static_cast<int>(wordBeforeCursor().size()));
    cursor.insertText(word);
    setTextCursor(cursor);
}

bool SqlEditor::event(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange && m_colours)
        m_colours->rehighlight();
    // The window has shortcuts on these keys too.
    if (event->type() == QEvent::ShortcutOverride &&
        (isRunKey(*static_cast<QKeyEvent *>(event)) || static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)) {
        event->accept();
        return true;
    }
    // Tab takes the completion, and must not move the focus then.
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Tab &&
        m_completer->popup()->isVisible()) {
        event->ignore();
        return false;
    }
    return QPlainTextEdit::event(event);
}

void SqlEditor::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const bool isOffering = m_completer->popup()->isVisible();
    if (isRunKey(*event)) {
        m_completer->popup()->hide();
        emit runWanted();
    } else if (isOffering && (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape)) {
        event->ignore(); // The completer handles what the editor leaves.
    } else if (key == Qt::Key_Escape) {
        emit stopWanted();
    } else if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
        offerCompletions(true);
    } else {
        QPlainTextEdit::keyPressEvent(event);
        const bool hasTyped = !event->text().isEmpty() && isOfWord(event->text().front());
        if (hasTyped || (isOffering && key == Qt::Key_Backspace))
            offerCompletions(false);
        else if (key != Qt::Key_Shift)
            m_completer->popup()->hide();
    }
}

} // namespace layerscope
