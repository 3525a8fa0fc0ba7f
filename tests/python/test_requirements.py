"""How pip reads versions, specifiers and markers."""

import random
import unittest

from _gradbook_pip import markers
from _gradbook_pip.requirements import Requirement
from _gradbook_pip.versions import Specifier, Version

ASCENDING = (
    "0.9 1.0.dev2 1.0a1.dev1 1.0a1 1.0b2 1.0rc1 1.0 1.0+a 1.0+2 1.0.post0.dev1 1.0-1 1.0.1 1.9 1.10 2 1!0".split()
)


class Requirements(unittest.TestCase):
    def test_order(self):
        shuffled = random.Random(0).sample(ASCENDING, len(ASCENDING))
        self.assertEqual(sorted(shuffled, key=lambda text: Version(text).key), ASCENDING)

    def test_specifiers(self):
        for text, allowed in {
            "==1": "1.0 1.0+a 1.0+2",
            "==1.0+a": "1.0+a",
            "<1.0": "0.9",
            "<1.0b2": "0.9 1.0.dev2 1.0a1.dev1 1.0a1",
            ">1.0, !=1.9.*, <=2.0": "1.0.1 1.10 2",
            "~=1.0.1": "1.0.1",
            "~=1.9": "1.9 1.10",
        }.items():
            self.assertEqual([each for each in ASCENDING if Specifier(text).allows(Version(each))], allowed.split())

    def test_markers(self):
        for marker, expected in {
            "python_version >= '3.9' and python_full_version < '4'": True,
            "'3.9' > python_version or (os_name == 'posix' and extra == 'A_b')": True,
            "os_name == 'posix' or os_name == 'nt' and extra == 'other'": True,
            "sys_platform not in 'win32 cygwin' and extra != 'a.b'": False,
        }.items():
            self.assertIs(markers.holds(marker, "a-b"), expected, marker)
        for malformed in ("os_name", "os_name ==", "(os_name == 'a'", "colour == 'a'", "os_name == 'a' 'b'", "'"):
            self.assertRaises(ValueError, markers.holds, malformed)

    def test_forms(self):
        wish = Requirement(" My.Name [a, B_c] (>= 1.0, <2) ; os_name == 'nt'")
        self.assertEqual((str(wish), wish.extras, wish.applies(set())), ("my-name>=1.0,<2", {"a", "b-c"}, False))
        wheel = Requirement("some folder/my_name-1.0-py3-none-any.whl[a]")
        self.assertEqual((wheel.name, wheel.address), ("my-name", "some folder/my_name-1.0-py3-none-any.whl"))


if __name__ == "__main__":
    unittest.main()
