#pragma once

#include "core/runs/sql/sqltables.h"

#include <QPlainTextEdit>

class QCompleter;
class QStringListModel;
class QSyntaxHighlighter;

namespace layerscope {

/// A text box for SQL, with colours, completion, and a mark for the place of an error.
class SqlEditor : public QPlainTextEdit
{
    Q_OBJECT

public:
    SqlEditor();

    void setSchema(std::vector<TableSchema> schema) { m_schema = std::move(schema); }
    /// As one step that Ctrl+Z takes back.
    void replaceText(const QString &text);
    /// At the cursor, with a space ahead of it where one is needed.
    void insertWord(const QString &word);
    /// Underlines the word there, until the text is changed.
    void markError(qsizetype place);

signals:
    void runWanted();
    void stopWanted();

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QString wordBeforeCursor() const;
    void offerCompletions(bool isAsked);
    void complete(const QString &word);

    std::vector<TableSchema> m_schema;
    QSyntaxHighlighter *m_colours = nullptr;
    QCompleter *m_completer;
    QStringListModel *m_choices;
};

} // namespace layerscope
