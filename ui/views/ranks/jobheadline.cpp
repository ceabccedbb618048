#include "core/present/captions.h"
#include "core/present/ranktext.h"
#include "ui/paint/labels.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/ranks/jobview.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QToolButton>

namespace layerscope {

namespace {

class JobHeadline : public JobView
{
public:
    explicit JobHeadline(Session &session)
        : JobView(session), m_jobs(new QComboBox), m_title(new QLabel), m_evidence(new Caption(3)),
          m_compare(new QToolButton), m_again(new QToolButton)
    {
        setObjectName(u"job"_s);
        m_jobs->setAccessibleName(u"Job"_s);
        m_jobs->setToolTip(u"Each folder of ranks is judged by itself"_s);
        m_jobs->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        m_title->setTextFormat(Qt::PlainText);
        QFont large = m_title->font();
        large.setPixelSize(m_title->fontInfo().pixelSize() * 3 / 2);
        large.setBold(true);
        m_title->setFont(large);
        m_compare->setObjectName(u"compareRanks"_s);
        m_compare->setIcon(lineIcon("compare"));
        m_compare->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_again->setText(u"Read the Ranks"_s);
        auto *row = new QWidget;
        auto *layout = new QHBoxLayout(row);
        layout->setContentsMargins(7, 0, 0, 4);
        layout->setSpacing(12);
        layout->addWidget(m_jobs);
        layout->addWidget(m_title);
        layout->addWidget(m_again);
        layout->addWidget(m_evidence, 1);
        layout->addWidget(m_compare);
        // It must never make the window wider.
        row->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->setMinimumHeight(fontMetrics().height() * 3);
        addRow(row);
        connect(m_jobs, &QComboBox::activated, this,
                [this] { document().chooseRun(m_jobs->currentData().value<size_t>()); });
        connect(m_again, &QToolButton::clicked, &session.allRuns, &AllRuns::restart);
        connect(m_compare, &QToolButton::clicked, this, &JobHeadline::compareWithTypical);
    }

private:
    // It is always on show with the docks, so it keeps what is chosen in them.
    Fields controls() const override
    {
        const AllRuns::Choice &choice = allRuns().choice();
        Names ranks;
        for (const size_t rank : choice.ranks)
            ranks.push_back(std::to_string(rank));
        if (ranks.empty())
            return {};
        return {{.name = "ranks", .value = join(ranks, " ")},
                {.name = "collective", .value = choice.collective ? std::to_string(*choice.collective) : ""}};
    }

    void setControl(const Field &control) override
    {
        AllRuns::Choice choice = allRuns().choice();
        if (control.name == "collective") {
            choice.collective = parseInteger(control.value);
        } else {
            for (const std::string_view word : splitWords(control.value))
                choice.ranks.push_back(parseInteger(word).value_or(0));
        }
        allRuns().chooseOnceRead(std::move(choice));
    }

    void showJob(const RankJob *job) override
    {
        offerJobs(job);
        m_again->setVisible(allRuns().isCancelled());
        m_compare->setVisible(job && job->straggler && job->ranks[*job->straggler].digest->trace.empty());
        m_compare->setText(u"Compare With a Typical Rank"_s);
        if (!job) {
            m_title->setText(allRuns().status());
            m_evidence->setCaption({});
            return;
        }
        const JobVerdict verdict = verdictOn(*job);
        Names sentences = {verdict.evidence, missingRanksNote(*job), traceNoteOf(*job, job->straggler)};
        if (const Diagnostics warnings = allRuns().runs()->warnings(); !warnings.empty())
            sentences.push_back("⚠\u00A0" + std::string(afterLast(warnings.front().file, "/")) + ": " +
                                warningsOf(warnings));
        m_title->setText(plain(verdict.title));
        m_evidence->setCaption(plain(joinNonEmpty(sentences, " ")));
    }

    void offerJobs(const RankJob *open)
    {
        m_jobs->clear();
        for (size_t i = 0; open && i < allRuns().runs()->jobs().size(); ++i) {
            const RankJob &job = allRuns().runs()->jobs()[i];
            if (job.ranks.size() < 2 && &job != open)
                continue;
            m_jobs->addItem(plainShort(labelOfJob(job)), QVariant::fromValue(job.ranks.front().run));
            if (&job == open)
                m_jobs->setCurrentIndex(m_jobs->count() - 1);
        }
        m_jobs->setVisible(m_jobs->count() > 1);
    }

    void compareWithTypical()
    {
        const RankJob *job = allRuns().job();
        if (!job || !job->straggler)
            return;
        const Document::State &state = document().state();
        RunList &runs = session().runs;
        const auto listed = [&](size_t rank, std::string_view role) {
            const EntryId id =
                runs.add({.discovery = state.discovery, .index = job->ranks[rank].run}, toPaths(state.paths));
            if (runs.project().find(id)->label.empty())
                runs.setLabel(id, labelOfRank(*job, rank) + std::string(role));
            return id;
        };
        const EntryId typical = listed(job->typicalRankBeside(*job->straggler), " (typical)");
        const EntryId straggler = listed(*job->straggler, " (straggler)");
        // The toolbar's steps count only while the run on show is one of the two.
        runs.showInSameSteps(straggler);
        session().comparer.compareOnly({typical, straggler});
    }

    QComboBox *m_jobs;
    QLabel *m_title;
    Caption *m_evidence;
    QToolButton *m_compare;
    QToolButton *m_again;
};

} // namespace

View *createJobHeadline(Session &session)
{
    return new JobHeadline(session);
}

} // namespace layerscope
