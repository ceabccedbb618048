import unittest

from layers import faults_in

LAYERS = "core/support: \ncore/model: core/support\ncore/io: core/model\ncore/table: core/model\ncore/readers: core/io\n"


def faults(path, header):
    return " ".join(faults_in({path: f'#include "{header}"\n'}, LAYERS))


class LayersTest(unittest.TestCase):
    def test_lower_layers_may_be_included(self):
        self.assertEqual(faults("core/readers/paddle/a.cpp", "core/support/text.h"), "")
        self.assertEqual(faults("core/readers/paddle/a.cpp", "core/readers/common/nesting.h"), "")
        self.assertEqual(faults("core/readers/paddle/a.cpp", "core/readers/paddle/b.h"), "")

    def test_upward_and_sideways_are_faults(self):
        self.assertIn("no layer below core/model", faults("core/model/a.h", "core/table/table.h"))
        self.assertIn("no layer below core/io", faults("core/io/a.h", "core/table/table.h"))
        self.assertIn("root", faults("core/model/a.h", "../table/table.h"))

    def test_a_format_keeps_its_headers_to_itself(self):
        self.assertIn("only the paddle reader", faults("core/readers/chrome/a.cpp", "core/readers/paddle/b.h"))

    def test_core_has_no_qt(self):
        self.assertIn("no Qt", faults("core/model/a.h", "QString"))

    def test_every_file_needs_a_layer(self):
        self.assertIn("lies in no layer", faults("core/stray.h", "vector"))


unittest.main()
