#pragma once

#include "core/support/diagnostics.h"
#include "core/support/task.h"
#include "core/table/table.h"

#include <iosfwd>
#include <ostream>

namespace layerscope {

enum class TimeUnit : uint8_t { Micros, Millis, Seconds };

struct TextOptions {
    TimeUnit unit = TimeUnit::Micros;
    /// One space after each cell, and no padding.
    bool compact = false;
    /// Show every column of the table in full; otherwise only the main ones, with long names cut.
    bool verbatim = false;
};

void writeText(std::ostream &out, const Table &table, const TextOptions &options);
/// A time in a fixed unit, as text tables print it.
std::string fixedTime(double micros, TimeUnit unit);
std::string_view nameOf(TimeUnit unit);

/// Text that a spreadsheet would run as a formula gets an apostrophe, its own mark for text.
std::string spreadsheetSafe(std::string_view text);
/// With a tab as the separator, this is what spreadsheets take from the clipboard.
void writeCsv(std::ostream &out, const Table &table, char separator = ',', const Task &task = {});

/// One cell.
std::string toJson(const Value &value);

struct Envelope {
    std::string format;
    std::string run;
    std::string table;
    Diagnostics diagnostics;
    /// Further keys, each with an object of one row.
    std::vector<std::pair<std::string, Table>> records = {};
};

void writeJson(std::ostream &out, const Table &table, const Envelope &envelope);

} // namespace layerscope
