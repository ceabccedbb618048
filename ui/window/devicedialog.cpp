#include "ui/window/devicedialog.h"

#include "core/present/whytext.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace layerscope {

namespace {

QString recordedText(const Analysis &analysis)
{
    const std::optional<RecordedGpu> gpu = analysis.format().recordedGpu();
    if (!gpu)
        return u"None is recorded"_s;
    if (const GpuSheet *sheet = findGpu(*gpu))
        return u"As recorded: "_s + plain(sheet->name);
    return u"As recorded: %1, of unknown peaks"_s.arg(plainShort(gpu->name));
}

QString reachText(const Analysis &analysis)
{
    const QString format = plain(analysis.profile().info.formatTitle);
    if (!usesDevice(*analysis.run()))
        return u"This is remembered for all %1 runs on a CPU."_s.arg(format);
    if (analysis.format().recordedGpu())
        return u"This is remembered for all runs on this GPU."_s;
    return u"This is remembered for all %1 runs on a device that they do not name."_s.arg(format);
}

class DeviceDialog : public QDialog
{
public:
    DeviceDialog(Session &session, QWidget *parent)
        : QDialog(parent), m_device(session.document.scope().device), m_reach(reachText(*session.document.analysis())),
          m_form(new QFormLayout(this)), m_problem(makeNote()),
          m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(u"Device"_s);
        setMinimumWidth(460);
        const Analysis &analysis = *session.document.analysis();
        if (analysis.isInCycles()) {
            addBox(u"&Clock in MHz"_s, u"to estimate time and frames a second"_s, &DeviceSettings::clockMegahertz);
            addBox(u"Peak &MACs a cycle"_s, u"of all cores together"_s, &DeviceSettings::peakCompute);
            addBox(u"Peak DDR &bytes a cycle"_s, u"the highest that a layer reached"_s, &DeviceSettings::peakBandwidth);
        } else if (!usesDevice(*analysis.run())) {
            addBox(u"Peak G&MAC/s"_s, u"of the CPU's cores in use; 1 TFLOPS is 500"_s, &DeviceSettings::peakCompute);
            addBox(u"Peak G&B/s"_s, u"of the main memory"_s, &DeviceSettings::peakBandwidth);
        } else {
            addGpuChooser(analysis);
            addBox(u"Peak G&MAC/s"_s, u"the GPU's; 1 TFLOPS is 500"_s, &DeviceSettings::peakCompute);
            addBox(u"Peak G&B/s"_s, u"the GPU's"_s, &DeviceSettings::peakBandwidth);
        }
        m_form->addRow(m_problem);
        m_form->addRow(m_buttons);
        readBoxes();
        connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(this, &QDialog::accepted, this, [this, &session] { session.setDevice(m_device); });
        // What was typed is about the run that was open.
        connect(&session.document, &Document::changed, this, [this](bool isNewRun) {
            if (isNewRun)
                reject();
        });
    }

private:
    void addGpuChooser(const Analysis &analysis)
    {
        auto *chooser = new QComboBox;
        chooser->addItem(recordedText(analysis), QString());
        for (const GpuSheet &sheet : knownGpus()) {
            if (chooser->findData(plain(sheet.name)) < 0)
                chooser->addItem(plain(sheet.name), plain(sheet.name));
        }
        if (const GpuSheet *sheet = m_device.gpu.empty() ? nullptr : gpuCalled(m_device.gpu))
            chooser->setCurrentIndex(chooser->findData(plain(sheet->name)));
        const auto take = [this, chooser] { m_device.gpu = chooser->currentData().toString().toStdString(); };
        take();
        connect(chooser, &QComboBox::currentIndexChanged, this, take);
        m_form->addRow(u"&GPU"_s, chooser);
    }

    void addBox(const QString &label, const QString &whenEmpty, Number DeviceSettings::*figure)
    {
        const Number value = m_device.*figure;
        auto *box = new QLineEdit(value ? plain(exactNumber(*value)) : QString());
        box->setPlaceholderText(whenEmpty);
        box->setAccessibleName(QString(label).remove(u'&'));
        connect(box, &QLineEdit::textChanged, this, &DeviceDialog::readBoxes);
        m_form->addRow(label, box);
        m_boxes.emplace_back(box, figure);
    }

    void readBoxes()
    {
        QString problem;
        for (const auto &[box, figure] : m_boxes) {
            const QString text = box->text().trimmed();
            m_device.*figure = parseNumber(text.toStdString());
            // A comma could be either a decimal mark or one for thousands.
            if (!text.isEmpty() && !DeviceSettings::isSensible(m_device.*figure))
                problem = box->accessibleName() + u" takes a number above 0, without commas or a unit."_s;
        }
        m_buttons->button(QDialogButtonBox::Ok)->setEnabled(problem.isEmpty());
        m_problem->setText(problem.isEmpty() ? m_reach : problem);
    }

    DeviceSettings m_device;
    /// Which runs it will hold for.
    QString m_reach;
    QFormLayout *m_form;
    QLabel *m_problem;
    QDialogButtonBox *m_buttons;
    std::vector<std::pair<QLineEdit *, Number DeviceSettings::*>> m_boxes;
};

} // namespace

void showDeviceDialog(Session &session, QWidget *parent)
{
    (new DeviceDialog(session, parent))->open();
}

} // namespace layerscope
