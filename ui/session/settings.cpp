#include "ui/session/settings.h"

#include "ui/style/text.h"

#include <QDir>
#include <QFileInfo>
#include <QVariantList>

#include <algorithm>
#include <array>

namespace layerscope {
namespace {

// Users' files hold these keys and names, so they must never change.
constexpr auto versionKey = "version"_L1;
constexpr auto themeKey = "theme"_L1;
constexpr auto geometryKey = "window/geometry"_L1;
constexpr std::array recentKeys = {"recent"_L1, "project/recent"_L1};
constexpr auto projectFileKey = "project/file"_L1;
constexpr auto projectUnsavedKey = "project/unsaved"_L1;
constexpr auto projectChecksumKey = "project/checksum"_L1;
constexpr auto browserFolderKey = "browser/folder"_L1;
constexpr auto exportFolderKey = "export/folder"_L1;
constexpr auto queriesKey = "query/history"_L1;
constexpr auto relocationsKey = "source/moves"_L1;
constexpr auto devicesKey = "devices/"_L1;
constexpr auto gpuKey = "/gpu"_L1;
constexpr std::array deviceFigures = {std::pair("/peak-compute"_L1, &DeviceSettings::peakCompute),
                                      std::pair("/peak-bandwidth"_L1, &DeviceSettings::peakBandwidth),
                                      std::pair("/clock"_L1, &DeviceSettings::clockMegahertz)};
constexpr std::array themeNames = {"System"_L1, "Light"_L1, "Dark"_L1};

QString layoutKey(const QString &workspace, const QString &part)
{
    return u"layout/%1/%2"_s.arg(workspace, part);
}

QString columnKey(const QString &table, const QString &column)
{
    return u"columns/%1/%2"_s.arg(table, column);
}

QString sortKey(const QString &table, const QString &part)
{
    return u"sort/%1/%2"_s.arg(table, part);
}

/// The keys of a group that hold this value.
QSet<QString> keysWith(const QSettings &file, const QString &group, bool value)
{
    QSet<QString> keys;
    const QString prefix = group + u'/';
    for (const QString &key : file.allKeys()) {
        if (key.startsWith(prefix) && file.value(key).toBool() == value)
            keys << key.mid(prefix.size());
    }
    return keys;
}

} // namespace

std::vector<Settings::Migration> Settings::releasedMigrations()
{
    return {}; // Version 1 is the current one.
}

Settings::Settings(const std::vector<Migration> &migrations)
{
    for (int from = version(); from <= std::ssize(migrations); ++from) {
        migrations[from - 1](m_file);
        m_file.setValue(versionKey, from + 1);
    }
    if (!m_file.contains(versionKey))
        m_file.setValue(versionKey, version());
}

int Settings::version() const
{
    // A file from a first start that did not end properly has no version.
    return std::max(1, m_file.value(versionKey).toInt());
}

ThemeChoice Settings::theme() const
{
    const auto *name = std::ranges::find(themeNames, m_file.value(themeKey).toString());
    if (name == themeNames.end())
        return ThemeChoice::System;
    return static_cast<ThemeChoice>(name - themeNames.begin());
}

void Settings::setTheme(ThemeChoice choice)
{
    m_file.setValue(themeKey, themeNames[static_cast<size_t>(choice)]);
}

QByteArray Settings::windowGeometry() const
{
    return m_file.value(geometryKey).toByteArray();
}

void Settings::setWindowGeometry(const QByteArray &geometry)
{
    m_file.setValue(geometryKey, geometry);
}

Settings::Layout Settings::layout(const QString &workspace) const
{
    Layout layout{.state = m_file.value(layoutKey(workspace, u"docks"_s)).toByteArray(),
                  .knownDocks = keysWith(m_file, layoutKey(workspace, u"open"_s), true),
                  .closedDocks = keysWith(m_file, layoutKey(workspace, u"open"_s), false),
                  .sizedDocks = keysWith(m_file, layoutKey(workspace, u"sized"_s), true)};
    layout.knownDocks += layout.closedDocks;
    const auto partAt = [&](const QString &key) {
        const Number part = parseNumber(m_file.value(layoutKey(workspace, key)).toString().toStdString());
        return part > 0.0 && part <= 1.0 ? part : std::nullopt;
    };
    if (m_file.value(layoutKey(workspace, u"has-shares"_s)).toBool()) {
        layout.shares.emplace();
        for (const QString &dock : std::as_const(layout.knownDocks))
            layout.shares->insert(dock, {.width = partAt(u"width/"_s + dock), .height = partAt(u"height/"_s + dock)});
    }
    return layout;
}

void Settings::setLayout(const QString &workspace, const Layout &layout)
{
    const auto setPart = [&](const QString &key, Number part) {
        if (part)
            m_file.setValue(layoutKey(workspace, key), QString::number(*part, 'f', 4));
        else
            m_file.remove(layoutKey(workspace, key));
    };
    m_file.setValue(layoutKey(workspace, u"docks"_s), layout.state);
    m_file.setValue(layoutKey(workspace, u"has-shares"_s), layout.shares.has_value());
    for (const QString &dock : layout.knownDocks) {
        m_file.setValue(layoutKey(workspace, u"open/"_s + dock), !layout.closedDocks.contains(dock));
        m_file.setValue(layoutKey(workspace, u"sized/"_s + dock), layout.sizedDocks.contains(dock));
        const Share share = layout.shares ? layout.shares->value(dock) : Share();
        setPart(u"width/"_s + dock, share.width);
        setPart(u"height/"_s + dock, share.height);
    }
}

std::optional<Settings::Sort> Settings::sortOf(const QString &table) const
{
    const QVariant column = m_file.value(sortKey(table, u"column"_s));
    if (!column.isValid())
        return std::nullopt;
    return Sort{.column = column.toString(), .descending = m_file.value(sortKey(table, u"descending"_s)).toBool()};
}

void Settings::setSort(const QString &table, const Sort &sort)
{
    m_file.setValue(sortKey(table, u"column"_s), sort.column);
    m_file.setValue(sortKey(table, u"descending"_s), sort.descending);
}

std::optional<bool> Settings::isColumnShown(const QString &table, const QString &column) const
{
    const QVariant stored = m_file.value(columnKey(table, column));
    if (!stored.isValid())
        return std::nullopt;
    return stored.toBool();
}

void Settings::setColumnShown(const QString &table, const QString &column, bool shown)
{
    m_file.setValue(columnKey(table, column), shown);
}

QList<QStringList> Settings::recentItems(Recent list) const
{
    QList<QStringList> items;
    for (const QVariant &entry : m_file.value(recentKeys[static_cast<size_t>(list)]).toList()) {
        if (!entry.toStringList().isEmpty())
            items << entry.toStringList();
    }
    return items;
}

void Settings::addRecentItem(const QStringList &paths, Recent list)
{
    constexpr int remembered = 10;
    QStringList absolute;
    for (const QString &path : paths)
        absolute << QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    QVariantList entries = {QVariant(absolute)};
    for (const QStringList &item : recentItems(list)) {
        if (item != absolute && entries.size() < remembered)
            entries.append(QVariant(item));
    }
    m_file.setValue(recentKeys[static_cast<size_t>(list)], entries);
}

QStringList Settings::queries() const
{
    return m_file.value(queriesKey).toStringList();
}

void Settings::addQuery(const QString &query)
{
    constexpr int remembered = 100;
    QStringList all = queries();
    all.removeAll(query);
    all.prepend(query);
    m_file.setValue(queriesKey, all.mid(0, remembered));
}

void Settings::clearQueries()
{
    m_file.remove(queriesKey);
}

void Settings::clearRecentItems()
{
    for (const QLatin1StringView key : recentKeys)
        m_file.remove(key);
}

QString Settings::resumeFile() const
{
    return QFileInfo(m_file.fileName()).dir().filePath(u"last.layerscope"_s);
}

Settings::OpenProject Settings::openProject() const
{
    return {.file = m_file.value(projectFileKey).toString(),
            .hasUnsavedWork = m_file.value(projectUnsavedKey).toBool(),
            .checksum = m_file.value(projectChecksumKey).toByteArray()};
}

void Settings::setOpenProject(const OpenProject &project)
{
    m_file.setValue(projectFileKey, project.file);
    m_file.setValue(projectUnsavedKey, project.hasUnsavedWork);
    m_file.setValue(projectChecksumKey, project.checksum);
}

QString Settings::browserFolder() const
{
    return m_file.value(browserFolderKey, QDir::currentPath()).toString();
}

void Settings::setBrowserFolder(const QString &folder)
{
    m_file.setValue(browserFolderKey, folder);
}

QString Settings::exportFolder() const
{
    return m_file.value(exportFolderKey).toString();
}

void Settings::setExportFolder(const QString &folder)
{
    m_file.setValue(exportFolderKey, folder);
}

std::vector<Relocation> Settings::relocations() const
{
    // One flat list, in which each old path is followed by its new one.
    const QStringList stored = m_file.value(relocationsKey).toStringList();
    std::vector<Relocation> moves;
    for (qsizetype i = 0; i + 1 < stored.size(); i += 2)
        moves.emplace_back(toPath(stored[i]), toPath(stored[i + 1]));
    return moves;
}

void Settings::addRelocation(const Relocation &relocation)
{
    QStringList stored = m_file.value(relocationsKey).toStringList();
    stored << fromPath(relocation.first) << fromPath(relocation.second);
    m_file.setValue(relocationsKey, stored);
}

Settings::Devices Settings::devices() const
{
    Devices found;
    for (const QString &key : m_file.allKeys()) {
        if (!key.startsWith(devicesKey))
            continue;
        const QString name = key.section(u'/', 1, 1);
        DeviceSettings &device = found[QByteArray::fromPercentEncoding(name.toUtf8()).toStdString()];
        device.gpu = m_file.value(devicesKey + name + gpuKey).toString().toStdString();
        for (const auto &[figure, member] : deviceFigures) {
            const Number stored = parseNumber(m_file.value(devicesKey + name + figure).toString().toStdString());
            device.*member = DeviceSettings::isSensible(stored) ? stored : std::nullopt;
        }
    }
    return found;
}

void Settings::setDevice(const std::string &key, const DeviceSettings &device)
{
    // A slash in a GPU's name would start a group.
    const QString group = devicesKey + QString::fromLatin1(QByteArray::fromStdString(key).toPercentEncoding(" "));
    m_file.remove(group);
    if (!device.gpu.empty())
        m_file.setValue(group + gpuKey, QString::fromStdString(device.gpu));
    for (const auto &[figure, member] : deviceFigures) {
        if (const Number value = device.*member)
            m_file.setValue(group + figure, QString::fromStdString(exactNumber(*value)));
    }
}

QString recentLabel(const QStringList &paths)
{
    QString label = plain(paths.front().section(u'/', -2).toStdString());
    if (paths.size() > 1)
        label += u" and %1 more"_s.arg(paths.size() - 1);
    return label;
}

} // namespace layerscope
