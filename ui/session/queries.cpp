#include "ui/session/queries.h"

#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <QElapsedTimer>

namespace layerscope {

namespace {

/// The open run's metric is an index into its own list, and its device is its own too.
Scope scopeOfOthers(const Scope &open)
{
    return {.steps = open.steps, .range = open.range, .groups = open.groups};
}

} // namespace

Queries::Queries(const Document &document, const AllRuns &allRuns) : m_document(document), m_allRuns(allRuns)
{
    m_running.onProgress = [this](double fraction) { emit progressed(fraction); };
    m_running.onFailure = [this](const QString &message) { finish(Failure{.message = message}); };
    connect(&document, &Document::aboutToShow, this, &Queries::forgetRun);
}

void Queries::forgetRun(bool isNewRun)
{
    if (!isNewRun && m_analysis && m_analysis->scope() == m_document.analysis()->scope())
        return;
    m_running.cancel();
    m_describing.cancel();
    m_failure.reset();
    releaseInBackground(std::exchange(m_analysis, nullptr));
    if (!m_document.isOpen() || m_libraryOf != m_document.state().discovery) {
        releaseInBackground(std::exchange(m_library, nullptr));
        m_libraryOf.reset();
    }
    if (isNewRun) {
        m_help.reset();
        emit helpChanged();
    }
    dropResult();
    emit stateChanged();
}

void Queries::dropResult()
{
    std::shared_ptr<const Result> old = std::exchange(m_result, nullptr);
    emit resultChanged();
    releaseInBackground(std::move(old));
}

void Queries::request()
{
    if (m_analysis || !m_document.isOpen())
        return;
    const AnalysisPtr &shown = m_document.analysis();
    m_analysis = shown->depth() == Depth::Full ? shown : std::make_shared<const Analysis>(shown->run(), shown->scope());
    m_describing.start(
        [analysis = m_analysis, source = m_document.state().found().source()](const Task &task) {
            const std::vector<TableSchema> schema = schemaOf(analysis, source, task);
            return shared(Help{.schema = schema, .examples = examplesFor(schema, analysis->profile())});
        },
        [this](std::shared_ptr<const Help> help) {
            m_help = std::move(help);
            emit helpChanged();
        });
    if (!m_standing.isEmpty())
        start(m_standing);
}

void Queries::setOverAllRuns(bool isOverAll)
{
    if (std::exchange(m_isOverAllRuns, isOverAll) == isOverAll)
        return;
    dropResult();
    if (m_analysis && !m_standing.isEmpty())
        start(m_standing);
}

std::shared_ptr<RunLibrary> Queries::library()
{
    const Document::State &state = m_document.state();
    const Scope scope = scopeOfOthers(m_analysis->scope());
    RunLibrary::Options options{
        .runs = {state.run},
        .analyse = [scope](const RunPtr &run, Diagnostics &) { return std::make_shared<const Analysis>(run, scope); },
        .steps = scope.steps};
    if (m_isOverAllRuns) {
        options.runs.resize(state.discovery->runs.size());
        std::iota(options.runs.begin(), options.runs.end(), 0);
    }
    const bool fits = m_library && m_libraryScope == scope && m_library->runs() == options.runs;
    if (!fits) {
        releaseInBackground(
            std::exchange(m_library, std::make_shared<RunLibrary>(state.discovery, std::move(options))));
        m_libraryOf = state.discovery;
        m_libraryScope = scope;
    }
    return m_library;
}

void Queries::run(const QString &query)
{
    if (!m_document.isOpen() || query.trimmed().isEmpty())
        return;
    Settings().addQuery(query.trimmed());
    emit historyChanged();
    m_standing.clear();
    request();
    start(query);
}

void Queries::start(const QString &query)
{
    m_standing = query;
    m_failure.reset();
    const auto work = [query, runs = library(), open = m_analysis, index = m_document.state().run,
                       digests = m_allRuns.runs()](const Task &task) -> Outcome {
        QElapsedTimer timer;
        timer.start();
        // Here, as a query that was cancelled may hold the library for a moment yet.
        runs->keep(index, open);
        if (digests)
            runs->keep(digests);
        const std::string text = query.toStdString();
        try {
            const SqlResult result = runSql(text, *runs, mostRows, task);
            const bool isOfSeveral =
                runs->size() > 1 || std::ranges::count(result.sources, "runs", &SqlResult::Source::table) > 0;
            return Result{.query = query,
                          .linked = linkResult(result, *open, isOfSeveral, task),
                          .isCut = result.isCut,
                          .runCount = runs->size(),
                          .seconds = static_cast<double>(timer.elapsed()) / 1000,
                          .diagnostics = diagnosticsOf(result, *runs)};
        } catch (const SqlError &error) {
            Failure failure{.message = plainLines(error.summary()), .query = query};
            if (error.offset)
                failure.place = QString::fromUtf8(text.data(), static_cast<qsizetype>(*error.offset)).size();
            return failure;
        }
    };
    m_running.start(work, [this](Outcome outcome) { finish(std::move(outcome)); });
    emit stateChanged();
}

void Queries::finish(Outcome outcome)
{
    if (Result *result = std::get_if<Result>(&outcome)) {
        releaseInBackground(std::exchange(m_result, shared(std::move(*result))));
        emit resultChanged();
    } else {
        m_failure = std::get<Failure>(std::move(outcome));
        m_standing = m_result ? m_result->query : QString();
    }
    emit stateChanged();
}

void Queries::cancel()
{
    if (!isRunning())
        return;
    m_running.cancel();
    finish(Failure{.message = u"The query was stopped."_s});
}

} // namespace layerscope
