#pragma once

#include "ui/window/mainwindow.h"

class QAbstractItemView;

namespace layerscope {
class FusionCanvas;
class TimelineWidget;
} // namespace layerscope

namespace layerscope::test {

/// The real window, driven with real input events. Every item model in it is under a QAbstractItemModelTester.
class Driver
{
public:
    explicit Driver(const std::string &path = {});

    MainWindow window;

    /// Waits until no job is left.
    static void settle();
    void open(const std::string &path);
    /// Brings a view to the front.
    void show(const char *view);
    /// Triggers the action of that text, in the widget's menus or toolbars.
    void trigger(const QWidget *within, const QString &text);
    void drop(const Names &paths);
    void type(QWidget *widget, const QString &text);
    /// Picks by the keyboard.
    void choose(QComboBox *box, const QString &text);

    template <class Widget>
    Widget *in(const char *view) const
    {
        return window.findChild<QWidget *>(QString::fromLatin1(view))->findChild<Widget *>();
    }
    template <class Widget>
    Widget *named(const char *name) const
    {
        return window.findChild<Widget *>(QString::fromLatin1(name));
    }
    QAbstractItemView *table() const;
    QAbstractItemView *tree() const;
    FusionCanvas *fusion() const;
    TimelineWidget *timeline() const;
    QString details() const;
    QString message() const;
    /// The line below a view's table.
    QString totalsIn(const char *view) const;

    static QStringList column(const QAbstractItemView *view, int column = 0);
    static QStringList selectedNames(const QAbstractItemView *view);
    void clickRow(QAbstractItemView *view, int row, Qt::KeyboardModifiers modifiers = {});
    void clickHeading(const QString &label);
    QStringList cards(size_t column) const;
    void clickCard(size_t column, size_t card);
    /// The middle of the first slice of that name.
    QPoint sliceAt(std::string_view name) const;
};

} // namespace layerscope::test
