#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace layerscope {

/// A protobuf message in memory, read without a schema. Unlike libprotobuf it gives what is whole of one that was cut.
class WireMessage
{
public:
    struct Field {
        uint32_t number = 0;
        uint64_t value = 0;
        std::string_view bytes;
        /// The field with its tag and length.
        std::string_view encoded;
        bool hasBytes = false;
        /// `bytes` is only the start of what the field claims to hold.
        bool isCut = false;

        int64_t integer() const { return static_cast<int64_t>(value); }
        float real() const;
        /// A repeated integer's values, packed or not.
        std::vector<int64_t> integers() const;
    };

    explicit WireMessage(std::string_view bytes) : m_rest(bytes) {}
    std::optional<Field> next();
    /// Whether next() has met a cut or nonsense.
    bool damaged() const { return m_damaged; }

    /// The last field of that number, as protobuf reads it; an empty one if there is none.
    Field operator[](uint32_t number) const;
    std::vector<Field> all(uint32_t number) const;

private:
    std::string_view m_rest;
    bool m_damaged = false;
};

} // namespace layerscope
