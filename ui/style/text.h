#pragma once

#include "core/support/quantities.h"
#include "core/support/text.h"

#include <QString>
#include <QStringList>

using namespace Qt::StringLiterals;

// Names from a profile are never markup. All of them pass through here on their way to the screen.
namespace layerscope {

/// For painters and plain-text widgets; control characters become visible symbols.
QString plain(std::string_view text);
/// The same for a message of several lines.
QString plainLines(std::string_view text);
/// Cut to a length that is cheap to measure and elide.
QString plainShort(std::string_view text);
/// For Qt Charts and other widgets that take HTML.
QString escaped(std::string_view text);
/// A bold title and further lines, escaped and wrapped.
QString toolTipOf(std::string_view title, const Names &lines = {});
/// For menus, where & would mark a shortcut.
QString menuText(const QString &text);
QString quantity(Number value, Unit unit);

// Core takes a path as the file system's bytes.
std::string toPath(const QString &path);
QString fromPath(const std::string &path);
Names toPaths(const QStringList &paths);

} // namespace layerscope
