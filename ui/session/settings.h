#pragma once

#include "core/analysis/scope.h"
#include "core/present/listing.h"
#include "ui/style/theme.h"

#include <QHash>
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

    /// The parts of its workspace's width and height that the user has given a dock.
    struct Share {
        Number width;
        Number height;

        bool operator==(const Share &) const = default;
    };

    struct Layout {
        /// As QMainWindow::saveState() gives it.
        QByteArray state;
        // By the docks' ids.
        /// Those that the state has a place for.
        QSet<QString> knownDocks = {};
        QSet<QString> closedDocks = {};
        /// Those whose size in the state means anything.
        QSet<QString> sizedDocks = {};
        /// None in a file from a release that kept sizes only in the state.
        std::optional<QHash<QString, Share>> shares = {};
    };

    struct Sort {
        /// Empty for the table's own order.
        QString column;
        bool descending = true;
    };

    /// Brings the file up to date. Migration n leads from version n + 1 to n + 2.
    explicit Settings(const std::vector<Migration> &migrations = releasedMigrations());

    int version() const;

    ThemeChoice theme() const;
    void setTheme(ThemeChoice choice);

    QByteArray windowGeometry() const;
    void setWindowGeometry(const QByteArray &geometry);

    Layout layout(const QString &workspace) const;
    /// What is stored about docks that the layout does not know stays.
    void setLayout(const QString &workspace, const Layout &layout);

    /// None if the user has never chosen.
    std::optional<bool> isColumnShown(const QString &table, const QString &column) const;
    void setColumnShown(const QString &table, const QString &column, bool shown);

    std::optional<Sort> sortOf(const QString &table) const;
    void setSort(const QString &table, const Sort &sort);

    enum class Recent : uint8_t { Profiles, Projects };
    /// What was opened lately, the newest first. Each entry is the paths that were opened together.
    QList<QStringList> recentItems(Recent list = Recent::Profiles) const;
    void addRecentItem(const QStringList &paths, Recent list = Recent::Profiles);
    void clearRecentItems();

    /// The queries that were run, the newest first.
    QStringList queries() const;
    void addQuery(const QString &query);
    void clearQueries();

    /// The file in which the Runs list waits for the next start.
    QString resumeFile() const;
    /// The project that the Runs list belongs to, if it has been saved as one.
    struct OpenProject {
        QString file;
        bool hasUnsavedWork = false;
        /// Of what the file held when it was last read or written.
        QByteArray checksum;
    };
    OpenProject openProject() const;
    void setOpenProject(const OpenProject &project);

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
