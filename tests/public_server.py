"""Stands in for Figshare, Xena and GEO, on loopback. All its data are synthetic."""

import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kaosgui.workflows.data import public

DEPMAP_MATRIX, DEPMAP_MODELS = "/figshare/51065489", "/figshare/51065297"
LUAD_MATRIX = "/xena/TCGA.LUAD.sampleMap/HiSeqV2.gz"
PLATFORM = "/geo/platforms/GPLnnn/GPL96/annot/GPL96.annot.gz"
BARCODES = ["TCGA-05-0001-01", "TCGA-05-0002-01", "TCGA-05-0002-11"]


def tsv(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()


def series(platform, *rows):
    return gzip.compress(
        tsv(
            ["!Series_title", '"Synthetic"'],
            ["!Series_platform_id", '"GPL1"'],
            ["!Series_supplementary_file", '"ftp://example.invalid/suppl/counts.csv.gz"'],
            ["!Sample_geo_accession", '"GSM1"', '"GSM2"'],
            ["!Sample_characteristics_ch1", '"tissue: liver"', '"tissue: lung"'],
            ["!Sample_platform_id", f'"{platform}"', f'"{platform}"'],
            ["!series_matrix_table_begin"],
            ['"ID_REF"', '"GSM1"', '"GSM2"'],
            *rows,
            ["!series_matrix_table_end"],
        )
    )


def published():
    probes = ['"1_at"', 5.5, 6.25], ['"2_at"', 7.5, 8.125]
    files = {
        DEPMAP_MATRIX: b",TSPAN6 (7105),ALK (238)\nACH-000001,4.5,0.0\nACH-000002,3.25,7.5\n",
        DEPMAP_MODELS: b"ModelID,OncotreeLineage\nACH-000002,Lung\nACH-000001,Bowel\n",
        LUAD_MATRIX: gzip.compress(tsv(["sample", *BARCODES], ["ALK", 1.5, 9.5, 0], ["RET", 2.5, 3, 4])),
        "/xena/TCGA.LUAD.sampleMap/LUAD_clinicalMatrix": tsv(
            ["sampleID", "sample_type"],
            *zip(BARCODES, ["Primary Tumor", "Primary Tumor", "Solid Tissue Normal"], strict=True),
        ),
        PLATFORM: gzip.compress(
            tsv(
                ["^Annotation"],
                ["!platform_table_begin"],
                *(["ID", "Gene symbol"], ["1_at", "ERG"], ["2_at", "ETV1///ETV4"]),
                ["!platform_table_end"],
            )
        ),
    }
    for folder, matrices in {
        "GSEnnn/GSE7": {"GSE7": series("GPL96", *probes)},
        "GSE1nnn/GSE1000": {"GSE1000": series("GPL9000")},
        "GSE14nnn/GSE14001": {
            "GSE14001-GPL96": series("GPL96", *probes),
            "GSE14001-GPL1234": series("GPL1234", *probes),
        },
    }.items():
        folder = f"/geo/series/{folder}/matrix/"
        named = {f"{name}_series_matrix.txt.gz": data for name, data in matrices.items()}
        links = "".join(f'<a href="{name}">{name}</a>\n' for name in named)
        files[folder] = f'<html><a href="{folder}..">Parent Directory</a>\n{links}</html>'.encode()
        files |= {folder + name: data for name, data in named.items()}
    return files


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """A file is its bytes, an HTTP status, or a function that answers in its own way."""
        self.server.asked.append(self.path)
        file = self.server.files.get(self.path, 404)
        if isinstance(file, int):
            self.send_error(file)
        elif callable(file):
            file(self)
        else:
            self.send(file)

    def send(self, data, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(data)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *message):
        pass


def stall(reply):
    reply.send(b"x" * 600_000, Content_Length=1_000_000)
    reply.server.ending.wait()


@pytest.fixture
def public_server(monkeypatch):
    """No address of the real services is left for a test to reach."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.ending = published(), [], threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for service in ("FIGSHARE", "XENA", "GEO"):
            monkeypatch.setattr(public, service, f"{server.address}/{service.lower()}")
        for name, path in {"matrix": DEPMAP_MATRIX, "models": DEPMAP_MODELS}.items():
            monkeypatch.setitem(public.DEPMAP_MD5, name, hashlib.md5(server.files[path]).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.ending.set()
        server.shutdown()
