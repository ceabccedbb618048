#pragma once

#include "ui/session/session.h"

namespace layerscope {

/// Lets the user say which rows of the base and of the run in focus do the same work. It starts with the sets that are
/// selected. There must be a comparison.
void showPairingDialog(Session &session, QWidget *parent);

} // namespace layerscope
