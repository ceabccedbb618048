#include "core/readers/common/logline.h"

#include "core/support/pattern.h"
#include "core/support/text.h"

namespace layerscope {

std::string printedText(std::string_view saved)
{
    static const Pattern prefix(
        R"(^(?:(?:[>`]+)"
        R"(|(?:\d\d-\d\d \d\d:\d\d:\d\d\.\d+ +(?:\d+ +\d+ )?)?[VDIWEF][ /][\w.-]+ *(?:\( *\d+\))?:(?: |$))" // logcat
        R"(|\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$))"          // CI, ts
        R"(|\[ *\d+\.\d+\])" // a serial console
        R"(|[\w.-]+ +\| )"   // Docker Compose
        R"()\s*)+)");
    const std::string plain = replaced(saved, "\u00A0", " ");
    std::string_view line = trimmed(plain);
    if (const auto match = prefix.search(line))
        line.remove_prefix(match->front().size());
    while (line.ends_with('`'))
        line.remove_suffix(1);
    return std::string(trimmed(line));
}

} // namespace layerscope
