#include "ui/style/text.h"

#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "core/table/value.h"

namespace layerscope {

namespace {

/// Qt would lose the bytes of a path that are no UTF-8, such as Latin-1 letters. They travel as characters for private
/// use, from this one on.
constexpr char32_t strayBytes = 0x10FE00;

/// Escaped, and broken into lines: at a space, unless that would leave the line less than half full.
QString wrapped(std::string_view text)
{
    constexpr qsizetype lineLength = 90;
    QStringList lines;
    QString rest = plain(elideMiddle(text, 600));
    while (!rest.isEmpty()) {
        const qsizetype space = rest.lastIndexOf(u' ', lineLength);
        const bool breaksAtSpace = rest.size() > lineLength && space > lineLength / 2;
        const qsizetype length = breaksAtSpace ? space + 1 : lineLength;
        lines << rest.left(length).toHtmlEscaped();
        rest = rest.mid(length);
    }
    return lines.join(u"<br>"_s);
}

} // namespace

QString plain(std::string_view text)
{
    return QString::fromStdString(printable(text));
}

QString plainLines(std::string_view text)
{
    QStringList lines;
    for (const std::string_view line : split(text, "\n"))
        lines << plain(line);
    return lines.join(u'\n');
}

QString plainShort(std::string_view text)
{
    return plain(elideMiddle(text, 300));
}

QString escaped(std::string_view text)
{
    return plain(text).toHtmlEscaped();
}

QString toolTipOf(std::string_view title, const Names &lines)
{
    // Without <qt>, Qt guesses whether this is rich text, and would show the escapes of "Host -> Device".
    QString html = u"<qt><p style='white-space:pre'><b>"_s + wrapped(title) + u"</b>"_s;
    for (const std::string &line : lines) {
        if (!line.empty())
            html += u"<br>"_s + wrapped(line);
    }
    return html + u"</p></qt>"_s;
}

QString menuText(const QString &text)
{
    return QString(text).replace(u'&', u"&&"_s);
}

QString quantity(Number value, Unit unit)
{
    return plain(formatValue(value, unit));
}

std::string toPath(const QString &path)
{
    std::string bytes;
    for (const char32_t code : path.toStdU32String()) {
        if (code >= strayBytes && code <= strayBytes + UINT8_MAX)
            bytes += static_cast<char>(code - strayBytes);
        else
            appendUtf8(bytes, code);
    }
    return bytes;
}

QString fromPath(const std::string &path)
{
    std::string text;
    for (std::string_view rest = path; !rest.empty();) {
        const size_t length = utf8SequenceLength(rest);
        if (length > 0)
            text += rest.substr(0, length);
        else
            appendUtf8(text, strayBytes + static_cast<uint8_t>(rest.front()));
        rest.remove_prefix(std::max<size_t>(length, 1));
    }
    return QString::fromStdString(text);
}

Names toPaths(const QStringList &paths)
{
    Names result;
    for (const QString &path : paths)
        result.push_back(toPath(path));
    return result;
}

} // namespace layerscope
