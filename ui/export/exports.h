#pragma once

#include "ui/models/tablemodel.h"
#include "ui/paint/picture.h"
#include "ui/session/session.h"

#include <QWidget>

namespace layerscope {

// Exporting from the window. Each function takes what is open now, and returns while the work goes on in the
// background. The session announces the result, or the failure. A run must be open.

/// Runs off the GUI thread, so it must own all that it uses. Throws NothingToDraw.
using PictureMaker = std::function<Picture(const Task &)>;

/// These three ask where to save. `name` is a part of the file name that they suggest.
void exportPicture(Session &session, QWidget *parent, const QString &name, PictureMaker make);
void exportCsv(Session &session, QWidget *parent, const QString &name, TableSource source);
void exportHtmlReport(Session &session, QWidget *parent);

void exportAllCharts(Session &session, const QString &folder);
void copyPicture(Session &session, PictureMaker make);
/// To the clipboard, as a spreadsheet takes it.
void copyRows(Session &session, TableSource source);

/// Of the exports under way: none if there are none, and 0 while it is not known.
std::optional<double> exportProgress(const Session &session);
/// Files that are complete stay. No other is left behind.
void cancelExports(Session &session);

/// The files of the open runs, which no export may write over.
Names inputsOf(const Session &session);

/// Returns once no export is under way, so that closing the window loses none.
void finishExports(Session &session);

} // namespace layerscope
