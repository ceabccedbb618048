#include "core/io/csvline.h"

#include <csv.h>

namespace layerscope {

Names csvFields(std::string_view line, char separator)
{
    const auto addField = [](void *text, size_t size, void *list) {
        static_cast<Names *>(list)->emplace_back(trimmed({static_cast<const char *>(text), size}));
    };
    Names fields;
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    csv_parse(&parser, line.data(), line.size(), addField, nullptr, &fields);
    csv_fini(&parser, addField, nullptr, &fields);
    csv_free(&parser);
    while (!fields.empty() && fields.back().empty())
        fields.pop_back();
    return fields;
}

} // namespace layerscope
