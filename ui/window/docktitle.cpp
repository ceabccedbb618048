#include "ui/window/docktitle.h"

#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QApplication>
#include <QDockWidget>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace layerscope {

DockTitle::DockTitle(QDockWidget *dock)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(dock->windowTitle());
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QFont bold = label->font();
    bold.setBold(true);
    label->setFont(bold);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, 0, 1);
    layout->setSpacing(0);
    layout->addWidget(label, 1);
    // So that one sees where F6 has gone.
    connect(qApp, &QApplication::focusChanged, label, [label, dock](const QWidget *, const QWidget *focused) {
        label->setForegroundRole(focused && dock->isAncestorOf(focused) ? QPalette::Link : QPalette::WindowText);
    });
    connect(dock, &QWidget::windowTitleChanged, label, &QLabel::setText);
    connect(addButton("float", u"Float or dock"_s), &QToolButton::clicked, dock,
            [dock] { dock->setFloating(!dock->isFloating()); });
    m_maximise = addButton("maximise", u"Maximise or restore (F11)"_s);
    connect(m_maximise, &QToolButton::clicked, this, &DockTitle::maximiseToggled);
    connect(addButton("close", u"Close"_s), &QToolButton::clicked, dock, &QWidget::close);
}

QToolButton *DockTitle::addButton(const char *icon, const QString &text)
{
    auto *button = new QToolButton;
    button->setIcon(lineIcon(icon));
    button->setIconSize({12, 12});
    button->setText(text);
    button->setToolTip(text);
    button->setProperty("flat", true);
    button->setFocusPolicy(Qt::NoFocus); // The View menu has all three for the keyboard.
    layout()->addWidget(button);
    return button;
}

void DockTitle::setMaximised(bool isMaximised)
{
    m_maximise->setIcon(lineIcon(isMaximised ? "restore" : "maximise"));
}

void DockTitle::mouseDoubleClickEvent(QMouseEvent *)
{
    emit maximiseToggled();
}

} // namespace layerscope
