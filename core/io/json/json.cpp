#include "core/io/json/json.h"

#include "core/model/calls.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace layerscope {
namespace {

using Document = nlohmann::ordered_json;

/// nlohmann's own builder searches an ordered object at every key, which is quadratic, and has no limit on depth.
class Builder : public nlohmann::json_sax<Document>
{
public:
    explicit Builder(Document &root) : m_root(root) {}

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(value); }
    bool number_unsigned(number_unsigned_t value) override { return put(value); }
    bool number_float(number_float_t value, const string_t &) override { return put(value); }
    bool string(string_t &value) override { return put(std::move(value)); }
    bool binary(binary_t &) override { return false; }
    bool start_object(size_t) override { return open(true); }
    bool start_array(size_t) override { return open(false); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool parse_error(size_t, const std::string &, const nlohmann::detail::exception &) override { return false; }

    bool key(string_t &name) override
    {
        m_open.back().keys.push_back(std::move(name));
        return true;
    }

private:
    struct Container {
        bool isObject;
        Names keys;
        Document::array_t values;
    };

    bool put(Document value)
    {
        if (m_open.empty())
            m_root = std::move(value);
        else
            m_open.back().values.push_back(std::move(value));
        return true;
    }

    bool open(bool isObject)
    {
        m_open.push_back({.isObject = isObject, .keys = {}, .values = {}});
        return m_open.size() <= limits::jsonDepth;
    }

    bool close()
    {
        Container done = std::move(m_open.back());
        m_open.pop_back();
        if (!done.isObject)
            return put(std::move(done.values));
        Document::object_t object;
        object.reserve(done.keys.size());
        for (size_t i = 0; i < done.keys.size(); ++i)
            object.emplace_back(std::move(done.keys[i]), std::move(done.values[i]));
        return put(std::move(object));
    }

    Document &m_root;
    std::vector<Container> m_open;
};

std::string dump(const Document &value)
{
    return value.dump(-1, ' ', false, Document::error_handler_t::replace);
}

} // namespace

struct Json::Node {
    std::shared_ptr<const Document> value;

    Json at(const Document &inner) const { return Json(std::make_shared<Node>(Node{{value, &inner}})); }
};

std::optional<Json> Json::parse(std::string_view text)
{
    const auto document = std::make_shared<Document>();
    Builder builder(*document);
    if (!Document::sax_parse(text.begin(), text.end(), &builder))
        return std::nullopt;
    return Json(std::make_shared<Node>(Node{document}));
}

Json Json::parseLeniently(std::string_view text, const std::string &file, Diagnostics &diagnostics,
                          std::span<const LooseString> loose)
{
    if (auto strict = parse(text))
        return *strict;
    std::string repaired;
    JsonFaults faults;
    const auto [outcome, end] = repairJsonValue(text, repaired, faults, loose);
    if (outcome == JsonRepair::Outcome::TooDeep)
        throw FileError(file, fmt::format("its JSON nests deeper than the limit of {} levels.", limits::jsonDepth));
    std::optional<Json> result;
    if (outcome != JsonRepair::Outcome::Invalid)
        result = parse(repaired);
    if (!result) {
        constexpr size_t excerptBytes = 30;
        const auto line = std::ranges::count(text.substr(0, end), '\n') + 1;
        const std::string excerpt = printable(before(text.substr(end, excerptBytes), "\n"));
        throw FileError(file, fmt::format("invalid JSON on line {}, near “{}”.", line, excerpt));
    }
    if (outcome == JsonRepair::Outcome::Truncated)
        faults.add(JsonFault::CutShort, text.size());
    else if (!trimmed(text.substr(end)).empty())
        faults.add(JsonFault::TrailingText, end);
    faults.report(file, diagnostics);
    return *result;
}

Json Json::read(const InputFile &file, Diagnostics &diagnostics, const Task &task, std::span<const LooseString> loose)
{
    return parseLeniently(file.readAll(diagnostics, task), file.path(), diagnostics, loose);
}

std::vector<std::string_view> appendedDocuments(std::string_view text, std::span<const LooseString> loose)
{
    static const Pattern joint(R"([\]}]\s*[\[{])");
    std::vector<std::string_view> documents;
    while (joint.foundIn(text)) {
        std::string repaired;
        JsonFaults ignored;
        const auto [outcome, end] = repairJsonValue(text, repaired, ignored, loose);
        if (outcome != JsonRepair::Outcome::Complete || !startsWithAny(trimmed(text.substr(end)), {"[", "{"}))
            break;
        documents.push_back(text.substr(0, end));
        text.remove_prefix(end);
    }
    documents.push_back(text);
    return documents;
}

bool Json::isNull() const
{
    return !m_node || m_node->value->is_null();
}
bool Json::isObject() const
{
    return m_node && m_node->value->is_object();
}
bool Json::isArray() const
{
    return m_node && m_node->value->is_array();
}
bool Json::isString() const
{
    return m_node && m_node->value->is_string();
}

Json Json::operator[](std::string_view key) const
{
    if (isObject()) {
        for (const auto &[name, value] : m_node->value->get_ref<const Document::object_t &>()) {
            if (name == key)
                return m_node->at(value);
        }
    }
    return {};
}

std::vector<Json> Json::elements() const
{
    std::vector<Json> result;
    if (isArray()) {
        for (const Document &element : *m_node->value)
            result.push_back(m_node->at(element));
    }
    return result;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const
{
    std::vector<std::pair<std::string_view, Json>> result;
    if (isObject()) {
        for (const auto &[name, value] : m_node->value->get_ref<const Document::object_t &>())
            result.emplace_back(name, m_node->at(value));
    }
    return result;
}

Number Json::number() const
{
    if (m_node && m_node->value->is_number())
        return m_node->value->get<double>();
    return parseNumber(trimmed(string()));
}

std::optional<int64_t> Json::integer() const
{
    if (m_node && m_node->value->is_number_integer())
        return m_node->value->get<int64_t>();
    if (const auto exact = parseInteger(string()))
        return exact;
    return asInteger(number());
}

std::vector<int64_t> Json::integers() const
{
    std::vector<int64_t> result;
    for (const Json &element : elements()) {
        if (const auto value = element.integer())
            result.push_back(*value);
    }
    return result;
}

std::string Json::string() const
{
    if (!isString())
        return {};
    return m_node->value->get<std::string>();
}

std::string Json::text() const
{
    if (!m_node || isString())
        return string();
    return dump(*m_node->value);
}

Fields Json::fields() const
{
    Fields result;
    for (const auto &[name, value] : members())
        result.push_back({std::string(name), value.text()});
    return result;
}

} // namespace layerscope
