#include "core/io/protobuf.h"

#include "core/io/json.h"
#include "core/io/wiremessage.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <protozero/pbf_writer.hpp>

namespace layerscope {

namespace {

namespace pb = google::protobuf;

struct FirstError : pb::io::ErrorCollector {
    void AddError(int line, int, const std::string &message) override
    {
        if (text.empty())
            text = fmt::format("invalid text on line {}: {}", line + 1, printable(elideMiddle(message, 200)));
    }
    std::string text;
};

std::string wholeFields(std::string_view bytes, size_t depth)
{
    std::string whole;
    for (WireMessage message(bytes); const auto field = message.next();) {
        if (!field->isCut)
            whole += field->encoded;
        else if (depth > 0 && field->number < 19'000)
            protozero::pbf_writer(whole).add_bytes(field->number, wholeFields(field->bytes, depth - 1));
    }
    return whole;
}

/// If braces are left open: the text up to the last message that ended at most `depth` deep, closed.
std::optional<std::string> closedText(std::string_view text, size_t depth)
{
    std::string open;
    std::string openAtEnd;
    size_t end = 0;
    size_t messages = 0;
    for (size_t at = 0; at < text.size() && open.size() < limits::jsonDepth; ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            for (++at; at < text.size() && text[at] != c; ++at)
                at += text[at] == '\\';
        } else if (c == '#') {
            at = std::min(text.find('\n', at), text.size());
        } else if (const size_t kind = std::string_view("{<[").find(c); kind != std::string_view::npos) {
            open.insert(open.begin(), "}>]"[kind]);
            messages += c != '[';
        } else if (open.starts_with(c)) {
            open.erase(0, 1);
            messages -= c != ']';
            if (c != ']' && messages <= depth) {
                end = at + 1;
                openAtEnd = open;
            }
        }
    }
    return open.empty() ? std::nullopt : std::optional(std::string(text.substr(0, end)) + openAtEnd);
}

/// The text parser fails on an enum name that our schema lacks, so such names become the enum's first.
void replaceUnknownNames(std::string &text, const pb::FileDescriptor &schema)
{
    for (int m = 0; m < schema.message_type_count(); ++m) {
        for (int f = 0; f < schema.message_type(m)->field_count(); ++f) {
            const pb::FieldDescriptor &field = *schema.message_type(m)->field(f);
            for (size_t at = field.enum_type() ? text.find(field.name()) : text.npos; at != text.npos;
                 at = text.find(field.name(), at + 1)) {
                const size_t start = text.find_first_not_of(": \t", at + field.name().size());
                const size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", start);
                if (end == text.npos || end == start || !contains(text.substr(at, start - at), ":"))
                    continue;
                const std::string name = text.substr(start, end - start);
                if (!field.enum_type()->FindValueByName(name) &&
                    !field.enum_type()->FindValueByNumber(static_cast<int>(parseInteger(name).value_or(-1))))
                    for (size_t i = start; i < end; ++i)
                        text[i] = i == start ? '0' : ' ';
            }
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
    const pb::LogSilencer silence;
    bool isCut = false;
    if (form == ProtobufForm::Binary) {
        isCut = !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
        if (isCut && !message.ParseFromString(wholeFields(bytes, depth)))
            throw FileError(file, "it is damaged, and cannot be decoded.");
    } else {
        const auto closed = closedText(bytes, depth + (form == ProtobufForm::Json));
        isCut = closed.has_value();
        if (const std::string error = parseText(closed ? *closed : std::string(bytes), form, message); !error.empty())
            throw FileError(file, error);
    }
    if (isCut)
        diagnostics.warn(
            file, "The file is cut short or damaged; what was whole before that was read, so totals may be too low.");
}

std::string_view firstTextField(std::string_view text)
{
    for (text = trimmed(text); text.starts_with('#');)
        text = trimmed(after(text, "\n"));
    const size_t end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"), text.size());
    return startsWithAny(trimmed(text.substr(end)), {":", "{", "<"}) ? text.substr(0, end) : std::string_view();
}

} // namespace layerscope
