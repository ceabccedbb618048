#pragma once

#include "ui/session/session.h"

namespace layerscope {

/// Asks for the open run's GPU, peaks or clock rate, and hands them to the session.
void showDeviceDialog(Session &session, QWidget *parent);

} // namespace layerscope
