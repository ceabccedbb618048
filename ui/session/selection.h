#pragma once

#include "core/analysis/highlight.h"

#include <QObject>

namespace layerscope {

/// What is pointed at, with its history. Views write to it and listen to it; no view knows another.
class Selection : public QObject
{
    Q_OBJECT
public:
    /// Forgets everything, without a signal: the views are about to show another run anyway.
    void reset(AnalysisPtr analysis);
    /// The same run in another scope, likewise. Other groups make other blocks, so the selected ones are forgotten.
    void follow(AnalysisPtr analysis);

    /// `source` is the view that the user acted in; it need not scroll to what it already shows.
    void select(const Refs &refs, const QObject *source = nullptr);
    void clear() { select({}); }
    void back();
    void forward();
    bool canGoBack() const { return m_place > 0; }
    bool canGoForward() const { return m_place + 1 < m_history.size(); }

    /// These may name a run that is being compared, too.
    const Refs &refs() const { return m_history[m_place]; }
    const Highlight &highlight() const { return m_lit->highlight; }
    /// Whether any of some subjects is selected at this moment, in the open run or another. Any thread may ask.
    std::function<bool(const Refs &)> test() const;

signals:
    void changed(const QObject *source);

private:
    struct Lit {
        Highlight highlight;
        /// Sorted. Those of the compared run are not in the highlight.
        Refs refs;
    };

    void light();
    void moveTo(size_t place, const QObject *source);

    AnalysisPtr m_analysis;
    std::vector<Refs> m_history = {{}};
    size_t m_place = 0;
    /// Shared with the tests that were given out, which would otherwise each copy it.
    std::shared_ptr<const Lit> m_lit = std::make_shared<Lit>();
};

} // namespace layerscope
