#pragma once

#include <QLabel>

namespace layerscope {

/// A muted line or two that elides, and never makes its dock wider.
class Caption : public QLabel
{
public:
    /// It keeps room for the least number of lines, and grows to the most while its text needs them.
    explicit Caption(int leastLines = 1, int mostLines = 1);

    void setCaption(const QString &text);
    QSize minimumSizeHint() const override { return {20, m_lines * fontMetrics().height() + 4}; }
    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitLines();

    int m_leastLines;
    int m_mostLines;
    int m_lines;
};

/// Muted plain text that wraps.
QLabel *makeNote(const QString &text = {});

/// Draws why a view is empty, in its middle.
void drawEmptyState(QWidget &widget, const QString &text);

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
