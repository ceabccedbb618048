#pragma once

#include "app/cli/commands.h"

#include <QSize>

namespace layerscope {

/// `layerscope`: the window, and every command.
Program desktopProgram();

Command windowCommand();
Command exportCommand(const Drawing &drawing);

/// What --size says.
std::optional<QSize> sizeOf(const Arguments &arguments);

enum class Display : uint8_t { Needed, Never };
/// Makes sure that a QApplication exists for as long as the result is kept.
std::shared_ptr<void> startQt(Display display);

} // namespace layerscope
