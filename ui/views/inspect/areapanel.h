#pragma once

#include "core/analysis/timeline/area.h"
#include "ui/timeline/timelinescene.h"
#include "ui/widgets/tablepanel.h"

namespace layerscope {

/// Lists the slices in an area of the timeline, with their sums. It hides while there is no area.
class AreaPanel : public QWidget
{
    Q_OBJECT

public:
    /// It takes the table over.
    explicit AreaPanel(TablePanel *table);

    void showArea(const std::shared_ptr<const TimelineData> &data, const Area &area, const QString &length);
    void clear();

signals:
    /// First the area's slices, if they are few, and then those of the rows that the user picks.
    void chosen(const layerscope::Refs &slices);
    void closed();

private:
    TablePanel *m_table;
    QLabel *m_title;
    Job m_job;
};

} // namespace layerscope
