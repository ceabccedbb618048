#include "ui/session/selection.h"

namespace layerscope {

void Selection::reset(RunPtr run)
{
    m_run = std::move(run);
    m_history = {{}};
    m_place = 0;
    m_highlight = {};
}

void Selection::select(const Refs &refs, const QObject *source)
{
    if (!m_run || refs == this->refs())
        return;
    constexpr size_t remembered = 200;
    m_history.resize(m_place + 1);
    if (m_history.size() == remembered)
        m_history.erase(m_history.begin());
    m_history.push_back(refs);
    moveTo(m_history.size() - 1, source);
}

void Selection::back()
{
    if (canGoBack())
        moveTo(m_place - 1, nullptr);
}

void Selection::forward()
{
    if (canGoForward())
        moveTo(m_place + 1, nullptr);
}

void Selection::moveTo(size_t place, const QObject *source)
{
    m_place = place;
    m_highlight = Highlight(m_run, refs());
    emit changed(source);
}

} // namespace layerscope
