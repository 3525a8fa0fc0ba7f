"""Files of token vectors: as editors save them, damaged, and in a cached archive."""

import os
import tempfile
import unittest
import zipfile

from mxnet.contrib.text import embedding


class VectorFiles(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name

    def load(self, data):
        path = os.path.join(self.folder, "vectors.txt")
        with open(path, "wb") as file:
            file.write(data)
        return embedding.CustomEmbedding(path)

    def test_a_byte_order_mark_and_crlf_change_nothing(self):
        loaded = self.load(b"\xef\xbb\xbfa 1 2\r\nb 3 4\r\n\r\n")
        self.assertEqual(loaded.get_vecs_by_tokens(["a", "b"]).asnumpy().tolist(), [[1, 2], [3, 4]])

    def test_damage_is_named_with_its_line(self):
        with self.assertRaisesRegex(AssertionError, "vectors.txt, line 2.*1 numbers, not 2"):
            self.load(b"a 1 2\nb 3")
        with self.assertRaisesRegex(ValueError, "vectors.txt, line 2.*x"):
            self.load(b"a 1 2\nb 3 x")

    def test_a_cached_archive_is_unpacked_and_checked(self):
        os.mkdir(os.path.join(self.folder, "fasttext"))
        for language in ("la", "simple"):
            with zipfile.ZipFile(os.path.join(self.folder, "fasttext", f"wiki.{language}.zip"), "w") as archive:
                archive.writestr(f"wiki.{language}.vec", "1 2\nave 1 2\n")
        with self.assertWarnsRegex(UserWarning, "header"):
            latin = embedding.create("fasttext", pretrained_file_name="wiki.la.vec", embedding_root=self.folder)
        self.assertEqual(latin.idx_to_token, ["<unk>", "ave"])
        with self.assertRaisesRegex(ValueError, "digest of wiki.simple.vec"):
            embedding.FastText(embedding_root=self.folder)
        self.assertNotIn("wiki.simple.vec", os.listdir(os.path.join(self.folder, "fasttext")))


if __name__ == "__main__":
    unittest.main()
