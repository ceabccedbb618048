#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace layerscope {

// Text is looked at eight bytes at a time, so eight must be readable from every place that is given.

/// The first byte is the lowest.
inline uint64_t eightBytesAt(const char *place)
{
    uint64_t bytes = 0;
    std::memcpy(&bytes, place, sizeof bytes);
    if constexpr (std::endian::native == std::endian::big)
        bytes = __builtin_bswap64(bytes);
    return bytes;
}

/// How many of the bytes are digits, before the first that is none.
inline size_t leadingDigits(uint64_t bytes)
{
    // Adding sets the top bit of a byte above '9', and subtracting that of one below '0'.
    const uint64_t others = ((bytes + 0x4646464646464646) | (bytes - 0x3030303030303030)) & 0x8080808080808080;
    return static_cast<size_t>(std::countr_zero(others)) / 8;
}

inline const char *afterDigits(const char *place)
{
    size_t count = leadingDigits(eightBytesAt(place));
    while (count == 8) {
        place += 8;
        count = leadingDigits(eightBytesAt(place));
    }
    return place + count;
}

/// Of the first `count` bytes: 1 to 8 digits.
inline uint64_t valueOfDigits(uint64_t bytes, size_t count)
{
    // Each line joins neighbours: into numbers of two digits, then four, then eight.
    uint64_t value = (bytes << (64 - 8 * count)) & 0x0F0F0F0F0F0F0F0F;
    value = (value * 10 + (value >> 8)) & 0x00FF00FF00FF00FF;
    value = (value * 100 + (value >> 16)) & 0x0000FFFF0000FFFF;
    return (value * 10000 + (value >> 32)) & 0xFFFFFFFF;
}

inline constexpr std::array<uint64_t, 9> powersOfTen = {1,       10,        100,        1000,       10'000,
                                                        100'000, 1'000'000, 10'000'000, 100'000'000};

/// Of 1 to 16 digits.
inline uint64_t valueOfDigitsAt(const char *place, size_t count)
{
    if (count <= 8)
        return valueOfDigits(eightBytesAt(place), count);
    return valueOfDigits(eightBytesAt(place), 8) * powersOfTen[count - 8] +
           valueOfDigits(eightBytesAt(place + 8), count - 8);
}

} // namespace layerscope
