#pragma once

#include <QLabel>

namespace layerscope {

/// Gives the text if it can be wrapped into the lines. Otherwise it gives as many whole sentences or clauses as can,
/// but at least one, with `mark` after them.
QString sentencesThatFit(const QString &text, const QFontMetrics &metrics, int width, int lines,
                         const QString &mark = {});
int wrappedHeight(const QString &text, const QFontMetrics &metrics, int width);

/// Muted text that never makes its dock wider. It shows whole sentences, and the rest after a click or Space.
class Caption : public QLabel
{
public:
    /// It grows to this many lines by itself.
    explicit Caption(int mostLines = 1);
    void setCaption(const QString &text);
    const QString &shownText() const { return m_shown; }
    QSize minimumSizeHint() const override { return {20, m_height}; }
    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void fitText();
    void toggleUnfolded();

    int m_mostLines;
    bool m_isUnfolded = false;
    QString m_shown;
    int m_height = 0;
};

/// Muted plain text that wraps.
QLabel *makeNote(const QString &text = {});

/// Puts a thin line around the widget, in a frame that owns it.
QWidget *bordered(QWidget *content);

/// Draws why a view is empty, in its middle.
void drawEmptyState(QWidget &widget, const QString &text);
void drawEmptyState(QPainter &painter, const QRect &area, const QString &text);

/// An item view that says why it has no rows.
template <class ItemView>
class WithEmptyState : public ItemView
{
public:
    void setEmptyText(const QString &text)
    {
        m_emptyText = text;
        this->viewport()->update();
    }

protected:
    void paintEvent(QPaintEvent *event) override
    {
        ItemView::paintEvent(event);
        if (this->model() && this->model()->rowCount() == 0)
            drawEmptyState(*this->viewport(), m_emptyText);
    }

private:
    QString m_emptyText;
};

} // namespace layerscope
