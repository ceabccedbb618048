#include "core/readers/common/logline.h"

#include "core/support/pattern.h"
#include "core/support/text.h"

namespace layerscope {

std::string_view printedText(std::string_view line)
{
    static const Pattern prefix(
        R"(^(?:(?:[>`]+)"
        R"(|(?:\d\d-\d\d \d\d:\d\d:\d\d\.\d+ +(?:\d+ +\d+ )?)?[VDIWEF][ /][\w.-]+ *(?:\( *\d+\))?:(?: |$))" // logcat
        R"(|\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$))"          // CI, ts
        R"(|\[ *\d+\.\d+\])" // a serial console
        R"(|[\w.-]+ +\| )"   // Docker Compose
        R"()\s*)+)");
    line = trimmed(line);
    if (const auto match = prefix.search(line))
        line.remove_prefix(match->front().size());
    while (line.ends_with('`'))
        line.remove_suffix(1);
    return trimmed(line);
}

} // namespace layerscope
