#pragma once

#include "core/io/inputfile.h"
#include "core/io/json/jsonrepair.h"
#include "core/model/fields.h"
#include "core/support/number.h"

namespace layerscope {

/// A read-only view of a parsed document, in which asking for what is not there gives null instead of an exception.
/// It also keeps nlohmann's heavy header out of the readers.
class Json
{
public:
    Json() = default;
    /// None unless the text is valid JSON.
    static std::optional<Json> parse(std::string_view text);
    /// Repairs what it must, with warnings. Throws FileError if the text is beyond repair.
    static Json parseLeniently(std::string_view text, const std::string &file, Diagnostics &diagnostics,
                               std::span<const LooseString> loose = {});
    static Json read(const InputFile &file, Diagnostics &diagnostics, const Task &task,
                     std::span<const LooseString> loose = {});

    bool isNull() const;
    bool isObject() const;
    bool isArray() const;
    bool isString() const;

    /// Linear in the number of keys: walk large objects with members().
    Json operator[](std::string_view key) const;
    std::vector<Json> elements() const;
    /// In the file's order.
    std::vector<std::pair<std::string_view, Json>> members() const;

    /// A string that holds a number counts as that number.
    Number number() const;
    std::optional<int64_t> integer() const;
    /// The elements that are integers.
    std::vector<int64_t> integers() const;
    /// Empty unless it is a string.
    std::string string() const;
    /// A string as it is; anything else as compact JSON.
    std::string text() const;
    Fields fields() const;

private:
    struct Node;
    explicit Json(std::shared_ptr<const Node> node) : m_node(std::move(node)) {}

    std::shared_ptr<const Node> m_node;
};

/// The documents that were appended to one another in this text. Text that is anything else is one.
std::vector<std::string_view> appendedDocuments(std::string_view text, std::span<const LooseString> loose = {});

} // namespace layerscope
