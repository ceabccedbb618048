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
constexpr size_t mostCores = 256;
constexpr uint32_t knownVersion = 2;

// Offsets in the file header.
constexpr size_t versionAt = 4;
constexpr size_t chipIdAt = 8;
constexpr size_t networkCountAt = 12;
constexpr size_t coreCountAt = 16;

// A network header starts with its name, padded with NULs.
constexpr size_t nameSize = 64;
constexpr size_t recordsOffsetAt = 64;
constexpr size_t recordCountAt = 72;
constexpr size_t recordSizeAt = 76;

// Offsets in a record.
constexpr size_t nodeIdAt = 0;
constexpr size_t coreIdAt = 8;
/// Of cycles, DDR bytes read, DDR bytes written and MACs.
constexpr std::array<size_t, 4> counterOffsets = {24, 40, 56, 88};
/// A counter is a 32-bit value and then a word of flags, of which only this one has a meaning.
constexpr uint32_t overflowFlag = 1U << 31;

/// Little-endian, as all numbers of the file are.
uint32_t read32(std::string_view bytes, size_t offset)
{
    uint32_t value = 0;
    for (size_t i = 0; i < sizeof(value); ++i)
        value |= uint32_t{static_cast<uint8_t>(bytes[offset + i])} << (8 * i);
    return value;
}

uint64_t read64(std::string_view bytes, size_t offset)
{
    return (uint64_t{read32(bytes, offset + sizeof(uint32_t))} << 32) | read32(bytes, offset);
}

size_t networkHeaderAt(size_t network)
{
    return fileHeaderSize + network * networkHeaderSize;
}

/// Checks that the headers are whole and have this network. Gives the number of cores.
size_t readFileHeader(const InputFile &file, std::string_view bytes, size_t network, Profile &profile)
{
    if (bytes.size() < fileHeaderSize || bytes.size() < networkHeaderAt(read32(bytes, networkCountAt)))
        throw FileError(file.path(), "it is cut short within its headers.");
    const size_t networkCount = read32(bytes, networkCountAt);
    if (network >= networkCount || networkCount > mostNetworks)
        throw FileError(file.path(),
                        fmt::format("it claims {} networks; 1 to {} can be read.", networkCount, mostNetworks));
    const size_t coreCount = read32(bytes, coreCountAt);
    if (coreCount == 0 || coreCount > mostCores)
        throw FileError(file.path(), fmt::format("it claims {} cores; 1 to {} are possible.", coreCount, mostCores));
    const uint32_t version = read32(bytes, versionAt);
    if (version != knownVersion)
        profile.diagnostics.warn(
            file.path(), fmt::format("Its version is {}, and it was read as version {}.", version, knownVersion));
    profile.addFact("Device", "Chip id", fmt::format("0x{:08X}", read32(bytes, chipIdAt)));
    return coreCount;
}

/// The whole records of one network.
struct Records {
    std::string_view bytes;
    size_t recordSize;
    size_t count;

    std::string_view at(size_t index) const { return bytes.substr(index * recordSize, recordSize); }
};

Records findRecords(const InputFile &file, std::string_view bytes, size_t network, Diagnostics &diagnostics)
{
    const size_t header = networkHeaderAt(network);
    const size_t first = std::min<size_t>(read32(bytes, header + recordsOffsetAt), bytes.size());
    const size_t claimed = read32(bytes, header + recordCountAt);
    const size_t recordSize = read32(bytes, header + recordSizeAt);
    if (recordSize < leastRecordSize)
        throw FileError(file.path(),
                        fmt::format("its records have {} bytes; at least {} are needed.", recordSize, leastRecordSize));
    const size_t count = std::min(claimed, (bytes.size() - first) / recordSize);
    if (count < claimed)
        diagnostics.warn(file.path(),
                         fmt::format("The file is cut short: {} of its {} were read, so totals are too low.", count,
                                     counted(claimed, "record")));
    return {.bytes = bytes.substr(first), .recordSize = recordSize, .count = count};
}

} // namespace

Names networkNames(const InputFile &file)
{
    std::string head;
    file.open()->append(head, networkHeaderAt(mostNetworks));
    const size_t claimed = head.size() < fileHeaderSize ? 0 : read32(head, networkCountAt);
    if (claimed == 0 || head.size() < networkHeaderAt(claimed))
        return {stemOf(file.name())};
    Names names;
    for (size_t i = 0; i < claimed; ++i) {
        const std::string_view padded = std::string_view(head).substr(networkHeaderAt(i), nameSize);
        const std::string_view name = padded.substr(0, padded.find('\0'));
        names.push_back(name.empty() ? fmt::format("net_{}", i) : validUtf8(name));
    }
    return names;
}

Counters readCounters(const InputFile &file, size_t network, Profile &profile, const Task &task)
{
    const std::string bytes = file.readAll(profile.diagnostics, task);
    const auto warn = [&](std::string message) { profile.diagnostics.warn(file.path(), std::move(message)); };
    Counters counters{.coreCount = readFileHeader(file, bytes, network, profile), .nodes = {}};
    const Records records = findRecords(file, bytes, network, profile.diagnostics);

    std::unordered_map<uint64_t, size_t> places;
    size_t strays = 0;
    size_t overflows = 0;
    for (size_t i = 0; i < records.count; ++i) {
        const std::string_view record = records.at(i);
        const uint64_t core = read64(record, coreIdAt);
        if (core >= counters.coreCount) {
            ++strays;
            continue;
        }
        const auto [place, isNew] = places.try_emplace(read64(record, nodeIdAt), counters.nodes.size());
        if (isNew)
            counters.nodes.push_back({.number = NodeNumber{place->first}, .costs = {}});
        Counters::Node &node = counters.nodes[place->second];
        ++node.recordCount;
        for (size_t measure = 0; measure < counterOffsets.size(); ++measure) {
            node.costs.perCore[measure].resize(counters.coreCount);
            node.costs.perCore[measure][core] += static_cast<double>(read32(record, counterOffsets[measure]));
            const uint32_t flags = read32(record, counterOffsets[measure] + sizeof(uint32_t));
            if (flags & overflowFlag)
                ++overflows;
        }
    }
    if (strays)
        warn(fmt::format("Left out {} for cores that the chip does not have.", counted(strays, "record")));
    if (overflows)
        warn(fmt::format("{} overflowed, so some figures are too low.", counted(overflows, "counter")));
    return counters;
}

} // namespace layerscope::netrans
