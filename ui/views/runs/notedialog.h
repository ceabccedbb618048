#pragma once

#include "ui/session/session.h"

namespace layerscope {

/// Lets the user write or change a note of that run. Without a note, it is the one on the run itself.
void showNoteDialog(Session &session, QWidget *parent, EntryId run, const std::optional<Note> &note);

} // namespace layerscope
