#pragma once

#include "core/present/verdict.h"

#include <QAbstractButton>

namespace layerscope {

/// One part of the verdict, which leads to its evidence.
class StatementButton : public QAbstractButton
{
public:
    enum class Form : uint8_t {
        /// A large figure with short lines below it. It is as wide as they are.
        Figure,
        /// A title, and as many sentences as its width has room for.
        Advice,
    };

    explicit StatementButton(Form form);

    void setStatement(Verdict::Statement statement, const QString &heading, std::optional<Priority> priority = {});
    const Verdict::Statement &statement() const { return m_statement; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QFont figureFont() const;
    QFont smallFont() const;
    void paintFigure(QPainter &painter, QRect area) const;
    void paintAdvice(QPainter &painter, QRect area) const;

    Form m_form;
    Verdict::Statement m_statement;
    QString m_heading;
    std::optional<Priority> m_priority;
};

/// What the parts of the verdict have in common: a tint under the pointer, a frame for the focus, and a line at the
/// left.
void paintVerdictPart(QPainter &painter, const QWidget &part);

} // namespace layerscope
