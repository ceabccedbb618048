#include "ui/session.h"

#include "core/analysis/names.h"
#include "core/report/writers.h"
#include "core/support/containers.h"
#include "ui/picture.h"
#include "ui/text.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

namespace layerscope {

Session::Session()
    : back(u"Back"_s), forward(u"Forward"_s), copyName(u"Copy Name"_s), clearSelection(u"Clear Selection"_s),
      clearRange(u"Clear Time Range"_s), compareWithFolder(u"Compare With Fol&der…"_s),
      compareWithFiles(u"Compare With F&iles…"_s), swapSides(u"S&wap Sides"_s)
{
    back.setShortcut(QKeySequence::Back);
    back.setIconText(u"←"_s);
    back.setToolTip(u"Back to the previous selection (Alt+Left)"_s);
    forward.setShortcut(QKeySequence::Forward);
    forward.setIconText(u"→"_s);
    forward.setToolTip(u"Forward to the next selection (Alt+Right)"_s);
    copyName.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    clearSelection.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_A);
    clearRange.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    connect(&back, &QAction::triggered, &selection, &Selection::back);
    connect(&forward, &QAction::triggered, &selection, &Selection::forward);
    connect(&clearSelection, &QAction::triggered, &selection, &Selection::clear);
    connect(&clearRange, &QAction::triggered, this, [this] { setRange(std::nullopt); });
    connect(&copyName, &QAction::triggered, this, [this] {
        QStringList names;
        for (const Ref ref : selection.highlight().chosen())
            names << plain(spreadsheetSafe(fullNameOf(document.profile(), ref)));
        QApplication::clipboard()->setText(names.join(u'\n'));
    });

    compareWithFolder.setShortcut(Qt::CTRL | Qt::Key_D);
    compareWithFolder.setIconText(u"Compare With…"_s);
    connect(&swapSides, &QAction::triggered, &comparer, &Comparer::swapSides);
    connect(&comparer, &Comparer::changed, this, &Session::updateActions);
    connect(&comparer.other(), &Document::failed, this, &Session::failed);

    connect(&document, &Document::failed, this, &Session::failed);
    connect(&document, &Document::aboutToShow, this, [this](bool isNewRun) {
        if (isNewRun)
            selection.reset(document.isOpen() ? document.analysis()->sharedProfile() : nullptr);
        updateActions();
    });
    connect(&selection, &Selection::changed, this, &Session::updateActions);
    updateActions();
}

void Session::updateActions()
{
    swapSides.setEnabled(comparer.other().isOpen());
    back.setEnabled(selection.canGoBack());
    forward.setEnabled(selection.canGoForward());
    copyName.setEnabled(!selection.highlight().isEmpty());
    clearSelection.setEnabled(!selection.refs().empty());
    clearRange.setEnabled(document.scope().range.has_value());
}

void Session::setRange(std::optional<Span> range)
{
    Scope scope = document.scope();
    scope.range = range;
    document.setScope(scope);
}

void Session::saveAs(QWidget *parent, const QString &suggestedName, const QString &filters,
                     const std::function<QByteArray(const QString &)> &content)
{
    static const QRegularExpression unsafe(uR"([^\w.\-]+)"_s, QRegularExpression::UseUnicodePropertiesOption);
    QSettings settings;
    const QString name = QString(plain(document.profile().name) + u'-' + suggestedName).replace(unsafe, u"_"_s);
    Names inputs = document.profile().files;
    appendAll(inputs, comparer.other().isOpen() ? comparer.other().profile().files : Names());
    QFileDialog dialog(parent, u"Export"_s, QDir(settings.value(u"export/folder"_s).toString()).filePath(name),
                       filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestedName).suffix());
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString &filter) { dialog.setDefaultSuffix(filter.section(u'.', -1).chopped(1)); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString file = dialog.selectedFiles().constFirst();
    settings.setValue(u"export/folder"_s, QFileInfo(file).absolutePath());
    try {
        saveFile(file, content(file), inputs);
        emit announced(u"Saved "_s + QDir::toNativeSeparators(file));
    } catch (const std::exception &failure) {
        emit failed(plainLines(failure.what()));
    }
}

} // namespace layerscope
