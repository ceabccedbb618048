#include "ui/window/runchooser.h"

#include "core/analysis/labels.h"
#include "ui/style/text.h"

namespace layerscope {

namespace {

/// Their own names where a folder's would stand for several of them.
QStringList labelsOfRuns(const std::vector<RunSource> &runs)
{
    QStringList labels;
    QStringList names;
    for (const RunSource &run : runs) {
        labels << plain(labelOfRun(run.name, run.files.front().file.path()));
        names << plain(run.name);
    }
    return labels.removeDuplicates() > 0 ? names : labels;
}

} // namespace

RunChooser::RunChooser(Session &session) : m_session(session)
{
    setObjectName(u"runChooser"_s);
    setAccessibleName(u"Run"_s);
    setToolTip(u"The run that is shown"_s);
    setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setMaximumWidth(200);
    connect(this, &QComboBox::activated, this, &RunChooser::showChosen);
    connect(&session.runs, &RunList::changed, this, &RunChooser::refill);
    // A load that fails or is cancelled leaves the run of before.
    connect(&session.document, &Document::loadingChanged, this, [this] {
        const auto shown = std::ranges::find(m_runs, decltype(m_runs)::value_type(m_session.runs.shown()));
        if (!m_session.document.isLoading() && shown != m_runs.end())
            setCurrentIndex(static_cast<int>(shown - m_runs.begin()));
    });
}

void RunChooser::refill()
{
    const RunList &runs = m_session.runs;
    clear();
    m_runs.clear();
    if (m_session.document.isOpen()) {
        const Discovery &discovery = *m_session.document.state().discovery;
        std::set<std::pair<std::string, size_t>> listed;
        for (const Entry &entry : runs.project().entries) {
            addItem(plain(runs.labelOf(entry.id)));
            m_runs.emplace_back(entry.id);
            listed.emplace(entry.location.file, entry.location.part);
            if (entry.id == runs.shown())
                setCurrentIndex(count() - 1);
        }
        const QStringList labels = labelsOfRuns(discovery.runs);
        for (size_t i = 0; i < discovery.runs.size(); ++i) {
            const RunSource &run = discovery.runs[i];
            if (listed.contains({absolutePath(run.files.front().file.path()), run.part}))
                continue;
            if (m_runs.size() == runs.project().entries.size()) {
                insertSeparator(count());
                m_runs.emplace_back();
            }
            addItem(labels[static_cast<qsizetype>(i)]);
            m_runs.emplace_back(i);
        }
    }
    // In a toolbar, only its action can hide it.
    for (QAction *action : actions())
        action->setVisible(count() > 1);
}

void RunChooser::showChosen(int index)
{
    if (const auto *entry = std::get_if<EntryId>(&m_runs.at(index)))
        m_session.runs.show(*entry);
    else if (const auto *found = std::get_if<size_t>(&m_runs.at(index)))
        m_session.document.chooseRun(*found);
}

} // namespace layerscope
