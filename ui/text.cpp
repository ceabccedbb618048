#include "ui/text.h"

#include "core/report/quantities.h"
#include "core/support/text.h"

#include <QFile>

namespace layerscope {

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
    const auto wrapped = [](std::string_view text) {
        constexpr qsizetype lineLength = 90;
        QStringList parts;
        for (QString rest = plain(elideMiddle(text, 600)); !rest.isEmpty(); rest = rest.mid(parts.back().size())) {
            const qsizetype space = rest.size() > lineLength ? rest.lastIndexOf(u' ', lineLength) : -1;
            parts << rest.left(space > lineLength / 2 ? space + 1 : lineLength);
        }
        for (QString &part : parts)
            part = part.toHtmlEscaped();
        return parts.join(u"<br>"_s);
    };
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
    return QFile::encodeName(path).toStdString();
}

Names toPaths(const QStringList &paths)
{
    Names result;
    for (const QString &path : paths)
        result.push_back(toPath(path));
    return result;
}

} // namespace layerscope
