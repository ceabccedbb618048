#include "ui/views/inspect/areapanel.h"

#include "ui/style/icons.h"
#include "ui/style/text.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

namespace layerscope {

AreaPanel::AreaPanel(TablePanel *table) : m_table(table), m_title(new QLabel)
{
    setObjectName(u"area"_s);
    m_title->setTextFormat(Qt::PlainText);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto *close = new QToolButton;
    close->setIcon(lineIcon("close"));
    close->setText(u"Close the list"_s);
    close->setToolTip(u"Close the list (Esc)"_s);
    close->setProperty("flat", true);
    m_table->filterBox()->hide();
    auto *layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_title, 0, 0);
    layout->addWidget(close, 0, 1);
    layout->addWidget(m_table, 1, 0, 1, 2);
    connect(close, &QToolButton::clicked, this, &AreaPanel::closed);
    connect(m_table, &TablePanel::rowsChosen, this, [this](const Rows &rows) {
        Refs slices;
        for (const uint32_t row : rows)
            appendAll(slices, m_table->table().subjectsOf(row));
        emit chosen(slices);
    });
    hide();
}

void AreaPanel::showArea(const std::shared_ptr<const TimelineData> &data, const Area &area, const QString &length)
{
    m_title->setText(length);
    m_table->setContent({.whyEmpty = u"Working…"_s});
    show();
    m_job.start([data, area](const Task &task) { return sumArea(*data->run, data->index, area, task); },
                [this, length, tracks = area.tracks.size()](AreaSums sums) {
                    m_title->setText(
                        plain(counted(sums.sliceCount, "slice") + " on " + counted(tracks, "track") + ", in ") +
                        length);

                    m_table->columns().setSort(plain(col::total.id.key()), true);
                    m_table->setContent({.source = {.table = std::move(sums.table)},
                                         .key = u"area"_s,
                                         .noun = "name",
                                         .caption = u"Slices are cut at the area's ends"_s,
                                         .whyEmpty = u"There is no slice in this area."_s});
                    emit chosen(sums.slices);
                });
}

void AreaPanel::clear()
{
    m_job.cancel();
    m_table->setContent({});
    hide();
}

} // namespace layerscope
