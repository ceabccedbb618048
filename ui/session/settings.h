#pragma once

#include "core/analysis/scope.h"
#include "core/present/listing.h"
#include "ui/style/theme.h"

#include <QSet>
#include <QSettings>

namespace layerscope {

/// All that is remembered from one start to the next. Make one where it is needed; they share one file.
class Settings
{
public:
    /// Turns a file of one version into the next. It adds keys and never changes what one means, so that an older
    /// release can go on using the file.
    using Migration = void (*)(QSettings &);

    struct Layout {
        /// As QMainWindow::saveState() gives it.
        QByteArray state;
        /// By the docks' ids. A dock that is in neither set is open, and has yet to be given its size.
        QSet<QString> closedDocks;
        QSet<QString> sizedDocks;
    };

    /// Brings the file up to date. Migration n leads from version n + 1 to n + 2.
    explicit Settings(const std::vector<Migration> &migrations = releasedMigrations());

    int version() const;

    ThemeChoice theme() const;
    void setTheme(ThemeChoice choice);

    QByteArray windowGeometry() const;
    void setWindowGeometry(const QByteArray &geometry);

    Layout layout(const QString &workspace) const;
    /// What is stored about docks other than `docks` stays.
    void setLayout(const QString &workspace, const QStringList &docks, const Layout &layout);

    /// None if the user has never chosen.
    std::optional<bool> isColumnShown(const QString &table, const QString &column) const;
    void setColumnShown(const QString &table, const QString &column, bool shown);

    /// What was opened lately, the newest first. Each entry is the paths that were opened together.
    QList<QStringList> recentItems() const;
    void addRecentItem(const QStringList &paths);
    void clearRecentItems();

    QString browserFolder() const;
    void setBrowserFolder(const QString &folder);
    QString exportFolder() const;
    void setExportFolder(const QString &folder);

    /// Where the user has said that source files are now.
    std::vector<Relocation> relocations() const;
    void addRelocation(const Relocation &relocation);

    /// What the user has said about each device, by deviceKeyOf().
    using Devices = std::map<std::string, DeviceSettings>;
    Devices devices() const;
    void setDevice(const std::string &key, const DeviceSettings &device);

private:
    static std::vector<Migration> releasedMigrations();

    QSettings m_file;
};

/// What menus and the welcome page call one of the recent items.
QString recentLabel(const QStringList &paths);

} // namespace layerscope
