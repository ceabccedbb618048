#pragma once

#include "core/io/json/json.h"
#include "core/support/diagnostics.h"

#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace layerscope {

enum class ProtobufForm : uint8_t { Binary, Text, Json };

/// Reads a message in any of its three forms, skipping unknown fields and enum names. Of a file that is cut short it
/// keeps the fields that are whole, looking `depth` messages deep into the one that is not, and warns. Throws
/// FileError.
void parseProtobuf(std::string_view bytes, ProtobufForm form, size_t depth, google::protobuf::Message &message,
                   const std::string &file, Diagnostics &diagnostics);

void warnOfCutMessage(const std::string &file, Diagnostics &diagnostics);

/// The first word of a text message, past blanks and comments, if `:`, `{` or `<` follows it.
std::string_view firstTextField(std::string_view text);

} // namespace layerscope
