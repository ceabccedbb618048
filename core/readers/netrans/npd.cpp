#include "core/readers/netrans/npd.h"

#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace layerscope::netrans {

namespace {

constexpr size_t fileHeaderSize = 256;
constexpr size_t networkHeaderSize = 128;
constexpr size_t leastRecordSize = 128;
constexpr size_t mostNetworks = 1024;
/// Of cycles, DDR bytes read, DDR bytes written and MACs.
constexpr std::array<size_t, 4> counterOffsets = {24, 40, 56, 88};

uint64_t littleEndian(std::string_view bytes, size_t offset, size_t width = 4)
{
    uint64_t value = 0;
    for (size_t i = width; i-- > 0;)
        value = value << 8 | static_cast<uint8_t>(bytes[offset + i]);
    return value;
}

} // namespace

Names networkNames(const InputFile &file)
{
    std::string head;
    file.open()->append(head, fileHeaderSize + mostNetworks * networkHeaderSize);
    const size_t claimed = head.size() < fileHeaderSize ? 0 : littleEndian(head, 12);
    Names names;
    for (size_t i = 0; i < claimed && fileHeaderSize + (i + 1) * networkHeaderSize <= head.size(); ++i) {
        const std::string_view name =
            before(std::string_view(head).substr(fileHeaderSize + i * networkHeaderSize, 64), {"\0", 1});
        names.push_back(name.empty() ? fmt::format("net_{}", i) : validUtf8(name));
    }
    return names.empty() || names.size() < claimed ? Names{stemOf(file.name())} : names;
}

Counters readCounters(const InputFile &file, size_t network, Profile &profile, const Task &task)
{
    const std::string bytes = file.readAll(profile.diagnostics, task);
    const auto warn = [&](std::string message) { profile.diagnostics.warn(file.path(), std::move(message)); };
    if (bytes.size() < fileHeaderSize || bytes.size() < fileHeaderSize + littleEndian(bytes, 12) * networkHeaderSize)
        throw FileError(file.path(), "it is cut short within its headers.");
    if (network >= littleEndian(bytes, 12) || littleEndian(bytes, 12) > mostNetworks)
        throw FileError(file.path(), fmt::format("it claims {} networks; 1 to {} can be read.", littleEndian(bytes, 12),
                                                 mostNetworks));
    Counters counters{littleEndian(bytes, 16), {}};
    if (counters.coreCount == 0 || counters.coreCount > 256)
        throw FileError(file.path(), fmt::format("it claims {} cores; 1 to 256 are possible.", counters.coreCount));
    if (littleEndian(bytes, 4) != 2)
        warn(fmt::format("Its version is {}, and it was read as version 2.", littleEndian(bytes, 4)));
    profile.addFact("Device", "Chip id", fmt::format("0x{:08X}", littleEndian(bytes, 8)));

    const size_t header = fileHeaderSize + network * networkHeaderSize;
    const size_t first = std::min<size_t>(littleEndian(bytes, header + 64), bytes.size());
    const size_t claimed = littleEndian(bytes, header + 72);
    const size_t recordSize = littleEndian(bytes, header + 76);
    if (recordSize < leastRecordSize)
        throw FileError(file.path(),
                        fmt::format("its records have {} bytes; at least {} are needed.", recordSize, leastRecordSize));
    const size_t count = std::min(claimed, (bytes.size() - first) / recordSize);
    if (count < claimed)
        warn(fmt::format("The file is cut short: {} of its {} were read, so totals are too low.", count,
                         counted(claimed, "record")));

    std::unordered_map<uint64_t, size_t> places;
    size_t strays = 0;
    size_t overflows = 0;
    for (size_t i = 0; i < count; ++i) {
        const std::string_view record = std::string_view(bytes).substr(first + i * recordSize, recordSize);
        const uint64_t core = littleEndian(record, 8, 8);
        if (core >= counters.coreCount) {
            ++strays;
            continue;
        }
        const auto [place, isNew] = places.try_emplace(littleEndian(record, 0, 8), counters.nodes.size());
        if (isNew)
            counters.nodes.push_back({NodeNumber{place->first}, {}});
        Counters::Node &node = counters.nodes[place->second];
        ++node.recordCount;
        for (size_t measure = 0; measure < counterOffsets.size(); ++measure) {
            node.costs.perCore[measure].resize(counters.coreCount);
            node.costs.perCore[measure][core] += static_cast<double>(littleEndian(record, counterOffsets[measure]));
            overflows += littleEndian(record, counterOffsets[measure] + 4) >> 31;
        }
    }
    if (strays)
        warn(fmt::format("Left out {} for cores that the chip does not have.", counted(strays, "record")));
    if (overflows)
        warn(fmt::format("{} overflowed, so some figures are too low.", counted(overflows, "counter")));
    return counters;
}

} // namespace layerscope::netrans
