#pragma once

#include "core/present/details.h"

#include <QTextBrowser>

namespace layerscope {

/// Shows Details as selectable text with links. Nothing in it can load a file or follow a URL.
class DetailsPane : public QTextBrowser
{
    Q_OBJECT
public:
    DetailsPane();

    void setDetails(Details details);
    QVariant loadResource(int, const QUrl &) override { return {}; }
    QSize minimumSizeHint() const override { return {160, 60}; }

signals:
    void chosen(layerscope::Ref subject);

protected:
    void changeEvent(QEvent *event) override;

private:
    void render();

    Details m_details;
    Refs m_links;
    bool m_isUnfolded = false;
};

} // namespace layerscope
