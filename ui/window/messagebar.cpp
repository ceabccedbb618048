#include "ui/window/messagebar.h"

#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QHBoxLayout>
#include <QSizePolicy>

namespace layerscope {

MessageBar::MessageBar() : m_text(new QLabel), m_button(new QToolButton)
{
    setObjectName(u"messageBar"_s);
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto *dismissButton = new QToolButton;
    dismissButton->setText(u"Dismiss"_s);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 6, 5);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_button);
    layout->addWidget(dismissButton);

    connect(dismissButton, &QToolButton::clicked, this, &MessageBar::dismiss);
    connect(m_button, &QToolButton::clicked, this, [this] {
        const std::function<void()> action = m_action;
        dismiss();
        action();
    });
    hide();
}

void MessageBar::showMessage(const QString &text, const QString &actionText, std::function<void()> action)
{
    setStyleSheet(
        u"#messageBar { background: %1; }"_s.arg(blend(Theme::current().base, QColor(0xF0AE3C), 0.28F).name()));
    m_text->setText(text);
    m_button->setText(actionText);
    m_button->setVisible(action != nullptr);
    m_action = std::move(action);
    show();
}

void MessageBar::dismiss()
{
    m_action = nullptr;
    hide();
}

} // namespace layerscope
