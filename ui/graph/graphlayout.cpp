#include "ui/graph/graphlayout.h"

#include "core/present/charts/chartdata.h"
#include "core/present/graphdot.h"
#include "ui/style/text.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>
#include <set>

namespace layerscope {

namespace {

bool runDot(GraphScene &scene, const Task &task)
{
    constexpr int deadlineMs = 5000;
    const QString program = QStandardPaths::findExecutable(u"dot"_s);
    if (program.isEmpty())
        throw NothingToDraw("Drawing the graph needs Graphviz. On Debian or Ubuntu: sudo apt install graphviz");
    QProcess dot;
    dot.start(program, {u"-Tplain"_s});
    dot.write(QByteArray::fromStdString(toDot(scene)));
    dot.closeWriteChannel();
    const QDeadlineTimer deadline(deadlineMs);
    while (dot.state() != QProcess::NotRunning) {
        if (deadline.hasExpired() || task.stop.stop_requested())
            dot.kill();
        dot.waitForFinished(20);
    }
    task.check();
    return dot.exitStatus() == QProcess::NormalExit && applyLayout(scene, dot.readAllStandardOutput().toStdString());
}

} // namespace

GraphScene layOutGraph(const Analysis &analysis, GraphRequest request, const Task &task)
{
    GraphScene scene = graphSceneOf(analysis, request);
    const bool isWorthTrying = !scene.isPartial || request.mostCards <= neighbourhoodSize;
    if (isWorthTrying && runDot(scene, task))
        return scene;
    request.mostCards = std::min(request.mostCards, neighbourhoodSize);
    scene = graphSceneOf(analysis, request);
    if (runDot(scene, task))
        return scene;
    throw NothingToDraw("Graphviz could not lay this graph out.");
}

} // namespace layerscope
