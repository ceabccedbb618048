#include "ui/window/projectkeeper.h"

#include "core/runs/projectfile.h"
#include "core/support/errors.h"
#include "ui/session/savefile.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <ranges>

namespace layerscope {

ProjectKeeper::ProjectKeeper(Session &session, QWidget &window, WindowView view)
    : m_session(session), m_window(window), m_view(std::move(view))
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(500);
    connect(&m_pause, &QTimer::timeout, this, [this] {
        // Writing waits for the disk, so a mere change of view is left until the window closes.
        if (m_kept != essenceOf(m_session.runs.project()))
            keep();
    });
    connect(&session.runs, &RunList::changed, this, [this] {
        m_pause.start();
        emit changed();
    });
    connect(&session.document, &Document::changed, this, [this](bool isNewRun) {
        if (!isNewRun || !m_session.document.isOpen() || !m_viewToRestore)
            return;
        ProjectView view = *std::exchange(m_viewToRestore, std::nullopt);
        // Another run stands in for the one that is missing.
        if (view.shown != m_session.runs.shown())
            view.controls.clear();
        m_view.restore(view);
    });
}

void ProjectKeeper::resume(Showing showing)
{
    const QString file = Settings().resumeFile();
    QFileInfo(file).dir().mkpath(u"."_s);
    m_lock = std::make_unique<QLockFile>(file + u".lock"_s);
    m_lock->setStaleLockTime(0); // It is stale only once its process has gone.
    if (!m_lock->tryLock())
        return m_lock.reset();
    if (!QFileInfo::exists(file))
        return;
    Project project;
    try {
        project = readProject(toPath(file));
    } catch (const FileError &failure) {
        // It may hold notes, so it is never written over.
        const QString aside = file + u".%1.damaged"_s.arg(QDateTime::currentSecsSinceEpoch());
        const bool isSetAside = !isOfLaterVersion(toPath(file)) && QFile::rename(file, aside);
        if (!isSetAside)
            m_lock.reset();
        emit m_session.failed(u"The runs of last time could not be brought back. %1 %2"_s.arg(
            plainLines(failure.what()),
            isSetAside ? u"It is kept as "_s + aside : u"Save a project to keep today's."_s));
        return;
    }
    const Settings::OpenProject last = Settings().openProject();
    m_file = last.file;
    m_checksum = last.checksum;
    try {
        if (!m_file.isEmpty()) {
            Project saved = readProject(toPath(m_file));
            m_saved = essenceOf(saved);
            // Someone else may have saved it since.
            if (const QByteArray now = checksumOf(saved, m_file); !last.hasUnsavedWork && now != m_checksum) {
                m_checksum = now;
                project = std::move(saved);
            }
        }
    } catch (const FileError &) {
        // It has moved. The list itself is whole, and can be saved anew.
        m_file.clear();
        m_saved = last.hasUnsavedWork ? Project() : essenceOf(project);
    }
    take(std::move(project), showing);
}

void ProjectKeeper::open(const QString &file)
{
    try {
        readProject(toPath(file)); // A bad file must not cost the user a question.
        if (!mayDiscard())
            return;
        // Again, since the answer may have been to save into this very file.
        Project project = readProject(toPath(file));
        m_file = QFileInfo(file).absoluteFilePath();
        m_saved = essenceOf(project);
        m_checksum = checksumOf(project, m_file);
        Settings().addRecentItem({m_file}, Settings::Recent::Projects);
        take(std::move(project), Showing::LastView);
    } catch (const FileError &failure) {
        emit m_session.failed(plainLines(failure.what()));
    }
}

void ProjectKeeper::startAnew()
{
    if (!mayDiscard())
        return;
    m_file.clear();
    m_saved = {};
    take({}, Showing::Nothing);
}

void ProjectKeeper::take(Project project, Showing showing)
{
    const ProjectView view = project.view;
    m_kept.reset();
    m_viewToRestore.reset();
    m_session.comparer.rest();
    m_session.runs.replace(std::move(project));
    if (showing == Showing::Nothing || m_session.runs.project().entries.empty())
        return;
    m_viewToRestore = view;
    m_session.selectOnceShown(view.shown, view.selection);
    m_session.runs.showAny(view.shown);
}

bool ProjectKeeper::save()
{
    if (m_file.isEmpty())
        return saveAs();
    return mayOverwrite() && saveTo(m_file);
}

bool ProjectKeeper::saveAs()
{
    QString suggestion = m_file;
    const std::vector<Entry> &entries = m_session.runs.project().entries;
    if (suggestion.isEmpty() && !entries.empty()) {
        // Above the runs, so that their folder can be moved or sent as a whole.
        std::string folder = absolutePath(owningFolder(entries.front().location.file));
        const auto liesInside = [&](const Entry &entry) {
            return entry.location.isPiped() || liesIn(entry.location.file, folder);
        };
        while (folder != "/" && (!std::ranges::all_of(entries, liesInside) || !QFileInfo(fromPath(folder)).isDir()))
            folder = absolutePath(folder.append("/.."));
        suggestion =
            QDir(folder == "/" ? QDir::homePath() : fromPath(folder)).filePath(u"runs"_s + plain(projectSuffix));
    }
    QFileDialog dialog(&m_window, u"Save Project"_s, suggestion,
                       u"Layerscope project (*%1)"_s.arg(plain(projectSuffix)));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(plain(projectSuffix));
    if (dialog.exec() != QDialog::Accepted)
        return false;
    const QString file = dialog.selectedFiles().constFirst();
    if (isNamedAsProject(toPath(file)))
        return saveTo(file);
    // As in "resnet-1.5", where the dialog takes the end for a suffix.
    if (!QFileInfo::exists(file + plain(projectSuffix)))
        return saveTo(file + plain(projectSuffix));
    emit m_session.failed(u"A project's name must end in %1."_s.arg(plain(projectSuffix)));
    return false;
}

bool ProjectKeeper::saveTo(const QString &file)
{
    const Project project = withView();
    try {
        saveProject(project, file);
    } catch (const FileError &failure) {
        emit m_session.failed(plainLines(failure.what()));
        return false;
    }
    m_file = QFileInfo(file).absoluteFilePath();
    m_saved = essenceOf(project);
    m_checksum = checksumOf(project, m_file);
    Settings().addRecentItem({m_file}, Settings::Recent::Projects);
    keep();
    emit changed();
    emit m_session.announced(u"Saved "_s + QDir::toNativeSeparators(m_file));
    if (std::ranges::any_of(project.entries, [](const Entry &entry) { return entry.location.isPiped(); }))
        emit m_session.failed(u"The project leaves out what came from standard input, which cannot be read again."_s);
    return true;
}

bool ProjectKeeper::finish()
{
    if (!keep())
        return mayDiscard();
    // The changes would come back here, but whoever is sent the file would lack them.
    return m_file.isEmpty() || !isModified() ||
           offerToSave(
               u"Save the changes to “%1”? Otherwise they wait for the next start."_s.arg(QFileInfo(m_file).fileName()),
               u"Later"_s);
}

bool ProjectKeeper::isModified() const
{
    return essenceOf(m_session.runs.project()) != m_saved;
}

Project ProjectKeeper::essenceOf(Project project)
{
    project.view = {};
    project.devices.clear();
    for (Entry &entry : project.entries) {
        entry.scope = {};
        entry.fingerprint.clear();
    }
    return project;
}

Project ProjectKeeper::withView() const
{
    constexpr size_t mostSelected = 1000;
    Project project = m_session.runs.project();
    if (!m_session.document.isOpen())
        return project;
    project.view = {.shown = m_session.runs.shown()};
    for (const Ref ref : m_session.selection.highlight().chosen() | std::views::take(mostSelected))
        project.view.selection.push_back(bookmarkOf(*m_session.document.analysis(), ref));
    m_view.save(project.view);
    return project;
}

QByteArray ProjectKeeper::checksumOf(const Project &project, const QString &file)
{
    const std::string text = projectText(essenceOf(project), toPath(file));
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256).toHex();
}

bool ProjectKeeper::offerToSave(const QString &text, const QString &refusal)
{
    QMessageBox question(QMessageBox::Question, u"Layerscope"_s, text,
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::Save);
    question.button(QMessageBox::Discard)->setText(refusal);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool ProjectKeeper::mayDiscard()
{
    if (!isModified() || (m_file.isEmpty() && !m_session.runs.project().hasUsersWork()))
        return true;
    return offerToSave(m_file.isEmpty()
                           ? u"The Runs list has labels, notes or blocks that are in no project. Save it as one?"_s
                           : u"Save the changes to “%1”?"_s.arg(QFileInfo(m_file).fileName()),
                       u"Discard"_s);
}

bool ProjectKeeper::mayOverwrite()
{
    try {
        if (checksumOf(readProject(toPath(m_file)), m_file) == m_checksum)
            return true;
    } catch (const FileError &) {
        return true; // It is gone or damaged; or of a later version, which saving refuses.
    }
    QMessageBox question(
        QMessageBox::Warning, u"Layerscope"_s,
        u"“%1” has been changed since you opened it. Write over those changes? Save Project As keeps both."_s.arg(
            QFileInfo(m_file).fileName()),
        QMessageBox::Yes | QMessageBox::No, &m_window);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

bool ProjectKeeper::keep()
{
    if (!m_lock)
        return false;
    m_kept = essenceOf(m_session.runs.project());
    try {
        saveProject(withView(), Settings().resumeFile());
    } catch (const FileError &failure) {
        emit m_session.failed(u"The Runs list cannot be kept for the next start. "_s + plainLines(failure.what()));
        return false;
    }
    Settings().setOpenProject({.file = m_file, .hasUnsavedWork = isModified(), .checksum = m_checksum});
    return true;
}

} // namespace layerscope
