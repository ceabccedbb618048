#pragma once

#include "core/present/queryhelp.h"
#include "core/present/queryresult.h"
#include "ui/session/allruns.h"

namespace layerscope {

/// What the docks of the Query workspace share: the query, its result, and the schema of the open run.
class Queries : public QObject
{
    Q_OBJECT

public:
    struct Result {
        QString query;
        LinkedResult linked;
        bool isCut = false;
        size_t runCount = 1;
        double seconds = 0;
        /// Of the query, and of the other runs that it read.
        Diagnostics diagnostics = {};
    };
    struct Failure {
        QString message;
        QString query = {};
        /// In its characters.
        std::optional<qsizetype> place = {};
    };
    struct Help {
        std::vector<TableSchema> schema;
        std::vector<QueryExample> examples;
    };

    static constexpr size_t mostRows = 1'000'000;

    Queries(const Document &document, const AllRuns &allRuns);

    /// Brings the schema and the result up to the open run and its scope. Nothing is done until a view asks for this.
    void request();
    /// For a query of the user's, which goes into the history.
    void run(const QString &query);
    /// For any other, after request().
    void start(const QString &query);
    /// The last query is not run again for the next run.
    void forgetQuery() { m_standing.clear(); }
    void cancel();
    bool isRunning() const { return m_running.isRunning(); }
    /// Otherwise a query is over the open run alone.
    bool isOverAllRuns() const { return m_isOverAllRuns; }
    void setOverAllRuns(bool isOverAll);

    /// That of the last query that succeeded, which stays on show when the next one fails. Null if there is none.
    const std::shared_ptr<const Result> &result() const { return m_result; }
    const std::optional<Failure> &failure() const { return m_failure; }
    /// Null until it is known.
    const std::shared_ptr<const Help> &help() const { return m_help; }

signals:
    /// A query has begun or ended.
    void stateChanged();
    void resultChanged();
    void helpChanged();
    void historyChanged();
    /// The part of the runs that has been read.
    void progressed(double fraction);
    // For the editor, from the other docks.
    void queryChosen(const QString &query);
    void wordChosen(const QString &word);

private:
    using Outcome = std::variant<Result, Failure>;

    void forgetRun(bool isNewRun);
    void finish(Outcome outcome);
    std::shared_ptr<RunLibrary> library();
    void dropResult();

    const Document &m_document;
    const AllRuns &m_allRuns;
    /// The open run, with all its columns even while the window shows it at Depth::Quick. Null until requested.
    AnalysisPtr m_analysis;
    /// That of all runs stays while the user goes from one of them to another.
    std::shared_ptr<RunLibrary> m_library;
    std::shared_ptr<const Discovery> m_libraryOf;
    Scope m_libraryScope;
    bool m_isOverAllRuns = false;
    /// To be run again for another run or scope.
    QString m_standing;
    std::shared_ptr<const Result> m_result;
    std::optional<Failure> m_failure;
    std::shared_ptr<const Help> m_help;
    Job m_running;
    Job m_describing;
};

} // namespace layerscope
