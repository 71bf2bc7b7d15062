"""What a reader of a PDF gets, by poppler's account."""

import shutil
import subprocess

import pytest


def pdf_pages(path):
    """Each page's text on one line."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    done = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, encoding="utf-8", check=True)
    return [" ".join(page.split()) for page in done.stdout.split("\f")[:-1]]
