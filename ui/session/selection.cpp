#include "ui/session/selection.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/support/containers.h"

namespace layerscope {

void Selection::reset(AnalysisPtr analysis)
{
    m_analysis = std::move(analysis);
    m_history = {{}};
    m_place = 0;
    m_lit = std::make_shared<Lit>();
}

void Selection::follow(AnalysisPtr analysis)
{
    const bool hasOtherBlocks = analysis->scope().groups != m_analysis->scope().groups;
    m_analysis = std::move(analysis);
    if (!hasOtherBlocks)
        return;
    for (Refs &refs : m_history)
        std::erase_if(refs, [](Ref ref) { return bool(ref.block()); });
    light();
}

void Selection::select(const Refs &refs, const QObject *source)
{
    if (!m_analysis || refs == this->refs())
        return;
    // For a moment after the groups have changed, a view may still show the blocks of before.
    const auto isGone = [this](Ref ref) {
        return ref.block() && ref.run() == m_analysis->profile().id &&
               ref.block().index() >= m_analysis->blockMap().blocks.size();
    };
    if (std::ranges::any_of(refs, isGone))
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
    light();
    emit changed(source);
}

void Selection::light()
{
    Lit lit{.highlight = Highlight(*m_analysis, refs()), .refs = refs()};
    sortUnique(lit.refs);
    m_lit = shared(std::move(lit));
}

std::function<bool(const Refs &)> Selection::test() const
{
    return [lit = m_lit](const Refs &subjects) {
        return (!lit->highlight.isEmpty() && lit->highlight.coversAny(subjects)) ||
               std::ranges::any_of(subjects,
                                   [&](Ref subject) { return std::ranges::binary_search(lit->refs, subject); });
    };
}

} // namespace layerscope
