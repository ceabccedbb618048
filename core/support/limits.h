#pragma once

#include <cstddef>
#include <cstdint>

// What Layerscope refuses to go beyond. docs/limits.md lists these for users.
namespace layerscope::limits {

constexpr size_t mebibyte = size_t(1) << 20;

constexpr size_t jsonDepth = 256;
/// One trace event, one log line, or one name.
constexpr size_t recordBytes = 64 * mebibyte;
/// A file that is held whole: anything but a JSON trace, a log, an ONNX model or an event file.
constexpr size_t documentBytes = 2047 * mebibyte;
constexpr size_t eventCount = 500'000'000;
/// Compressed input may expand this many times, once it has passed `expansionAllowance`.
constexpr uint64_t expansionRatio = 500;
constexpr uint64_t expansionAllowance = 256 * mebibyte;
constexpr size_t treeDepth = 200;
constexpr size_t folderEntries = 50'000;
constexpr size_t folderDepth = 16;
/// Archives that were found in a folder or in another archive, rather than named.
constexpr size_t archiveDepth = 2;
/// How far into a file that was found in a folder, not named, we look for the signs of a log.
constexpr uint64_t logSearchBytes = 16 * mebibyte;
constexpr size_t sourceFileBytes = 8 * mebibyte;
constexpr int pictureSide = 16'384;
/// One call may last 26 days, and times lie within 126 years of zero, so that no difference of two overflows.
constexpr int64_t durationNanos = int64_t(1) << 51;
constexpr int64_t timeNanos = 4'000'000'000'000'000'000;

} // namespace layerscope::limits
