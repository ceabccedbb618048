#pragma once

#include "core/analysis/tree/tree.h"

// The sentences that stand beside tables and charts.

namespace layerscope {

/// The run's name, and ", steps 1–4" or the like unless the scope is the whole run.
/// A label takes the place of the name.
std::string titleOf(const Analysis &analysis, const std::string &label = {});

/// Why a table has no rows, and what would fill it. The table may be another format's.
std::string whyEmpty(const Analysis &analysis, const TableKind &kind);
std::string whyEmpty(const Analysis &analysis, TableId id);

/// " in 5 steps", " per inference": what the run's cost covers.
std::string periodOf(const Analysis &analysis);
/// "device time: 1.2 ms in 5 steps": the run's cost, and over what.
std::string runCostText(const Analysis &analysis);
/// What a percentage leaves of the whole, as text; nothing if that is only rounding.
std::optional<std::string> remainderOf(Number percent);
/// "Shares are of host time: 1.2 ms in 5 steps; 30% lies outside any layer". Empty where there are no shares.
std::string shareCaption(const Analysis &analysis, TableId id);
std::string shareCaption(const Analysis &analysis, const Tree &tree);

/// The format, the sizes and the run's cost, for the status line.
Names headlineOf(const Analysis &analysis);
/// What the device's busy percentage is of, in a sentence.
std::string busyNote(const Analysis &analysis);
/// The first warning and the number of the others, for a picture. Empty if there are none.
std::string warningsOf(const Diagnostics &diagnostics);

/// How a layer's origins are known, in a sentence.
std::string_view explain(Evidence evidence);
/// What became of an origin, to follow "This origin was".
std::string_view explain(Fate fate);

} // namespace layerscope
