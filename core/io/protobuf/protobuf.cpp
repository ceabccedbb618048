#include "core/io/protobuf/protobuf.h"

#include "core/io/protobuf/wiremessage.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <protozero/pbf_writer.hpp>

#include <algorithm>

namespace layerscope {

namespace {

namespace pb = google::protobuf;

struct FirstError : pb::io::ErrorCollector {
    // Protobuf 22 gave this a new name, and later releases dropped the old one.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int, absl::string_view message) override
    {
        keep(line, {message.data(), message.size()});
    }
#else
    void AddError(int line, int, const std::string &message) override { keep(line, message); }
#endif

    void keep(int line, std::string_view message)
    {
        if (text.empty())
            text = fmt::format("invalid text on line {}: {}", line + 1, printable(elideMiddle(message, 200)));
    }

    std::string text;
};

/// A cut message less what is incomplete. Down to `depth`, the field that was cut keeps its own whole fields.
std::string wholeFields(std::string_view bytes, size_t depth)
{
    constexpr uint32_t firstReservedNumber = 19'000; // Protozero asserts on these, and only damage produces them.
    std::string whole;
    WireMessage message(bytes);
    while (const auto field = message.next()) {
        if (!field->isCut)
            whole += field->encoded;
        else if (depth > 0 && field->number < firstReservedNumber)
            protozero::pbf_writer(whole).add_bytes(field->number, wholeFields(field->bytes, depth - 1));
    }
    return whole;
}

/// The place of the quote that ends the string which starts at `start`; past the text if there is none.
size_t closingQuote(std::string_view text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size() && text[at] != text[start])
        at += text[at] == '\\' ? 2 : 1;
    return at;
}

/// If braces are left open: the text up to the last message that ended at most `depth` deep, closed.
std::optional<std::string> closedText(std::string_view text, size_t depth)
{
    std::string open; // The brackets that are due, innermost first.
    std::string openAtEnd;
    size_t end = 0;
    size_t messages = 0;
    for (size_t at = 0; at < text.size() && open.size() < limits::jsonDepth; ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            at = closingQuote(text, at);
        } else if (c == '#') {
            at = std::min(text.find('\n', at), text.size());
        } else if (const size_t kind = std::string_view("{<[").find(c); kind != std::string_view::npos) {
            open.insert(open.begin(), "}>]"[kind]);
            if (c != '[')
                ++messages;
        } else if (open.starts_with(c)) {
            open.erase(0, 1);
            if (c == ']')
                continue;
            --messages;
            if (messages <= depth) {
                end = at + 1;
                openAtEnd = open;
            }
        }
    }
    if (open.empty())
        return std::nullopt;
    return std::string(text.substr(0, end)) + openAtEnd;
}

/// Overwrites in place, so that errors further on keep their line and column.
void replaceUnknownValues(std::string &text, const std::string &field, const pb::EnumDescriptor &known)
{
    for (size_t at = text.find(field); at != std::string::npos; at = text.find(field, at + 1)) {
        const size_t start = text.find_first_not_of(": \t", at + field.size());
        const size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", start);
        if (end == std::string::npos || end == start || !contains(text.substr(at, start - at), ":"))
            continue;
        const std::string value = text.substr(start, end - start);
        if (!known.FindValueByName(value) &&
            !known.FindValueByNumber(static_cast<int>(parseInteger(value).value_or(-1))))
            text.replace(start, value.size(), fmt::format("{:<{}}", 0, value.size()));
    }
}

/// The text parser fails on an enum name that our schema lacks, so such names become the enum's first.
void replaceUnknownNames(std::string &text, const pb::FileDescriptor &schema)
{
    for (int m = 0; m < schema.message_type_count(); ++m) {
        for (int f = 0; f < schema.message_type(m)->field_count(); ++f) {
            const pb::FieldDescriptor &field = *schema.message_type(m)->field(f);
            if (field.enum_type())
                replaceUnknownValues(text, std::string(field.name()), *field.enum_type());
        }
    }
}

/// Gives the error, or nothing.
std::string parseText(std::string text, ProtobufForm form, pb::Message &message)
{
    if (form == ProtobufForm::Json) {
        pb::util::JsonParseOptions options;
        options.ignore_unknown_fields = true;
        const auto status = pb::util::JsonStringToMessage(text, &message, options);
        return status.ok() ? "" : "invalid JSON: " + printable(elideMiddle(before(status.ToString(), "\n"), 200));
    }
    replaceUnknownNames(text, *message.GetDescriptor()->file());
    FirstError error;
    pb::TextFormat::Parser parser;
    parser.AllowUnknownField(true);

    parser.SetRecursionLimit(limits::jsonDepth);
    parser.RecordErrorsTo(&error);
    return parser.MergeFromString(text, &message) ? "" : error.text + ".";
}

} // namespace

void parseProtobuf(std::string_view bytes, ProtobufForm form, size_t depth, pb::Message &message,
                   const std::string &file, Diagnostics &diagnostics)
{

    bool isCut = false;
    if (form == ProtobufForm::Binary) {
        isCut = !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
        if (isCut && !message.ParseFromString(wholeFields(bytes, depth)))
            throw FileError(file, "it is damaged, and cannot be decoded.");
    } else {
        // The parser ends a comment only at an LF.
        const std::string text = replaced(replaced(bytes, "\r\n", "\n"), "\r", "\n");
        // JSON has one more level: the braces around the whole.
        const auto closed = closedText(text, form == ProtobufForm::Json ? depth + 1 : depth);
        isCut = closed.has_value();
        if (const std::string error = parseText(closed ? *closed : text, form, message); !error.empty())
            throw FileError(file, error);
    }
    if (isCut)
        warnOfCutMessage(file, diagnostics);
}

void warnOfCutMessage(const std::string &file, Diagnostics &diagnostics)
{
    diagnostics.warn(
        file, "The file is cut short or damaged; what was whole before that was read, so totals may be too low.");
}

std::string_view firstTextField(std::string_view text)
{
    text = trimmed(text);
    while (text.starts_with('#'))
        text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
    const size_t end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"), text.size());
    return startsWithAny(trimmed(text.substr(end)), {":", "{", "<"}) ? text.substr(0, end) : std::string_view();
}

} // namespace layerscope
