#pragma once

#include "ui/session/session.h"

#include <QComboBox>

namespace layerscope {

/// The toolbar's choice of run: those of the Runs list, then the others that were found with the open one.
class RunChooser : public QComboBox
{
public:
    explicit RunChooser(Session &session);

private:
    void refill();
    void showChosen(int index);

    Session &m_session;
    /// For each item, its entry or its place among the runs that were found. The separator has neither.
    std::vector<std::variant<std::monostate, EntryId, size_t>> m_runs;
};

} // namespace layerscope
