"""Known-answer records for `pqvp kat`: generated, edited and written as files."""

import functools
import subprocess

from program import PROGRAM, pqvp

SABER = ["lightsaber", "saber", "firesaber"]
MLKEM = ["mlkem512", "mlkem768", "mlkem1024"]
MLDSA = ["mldsa44", "mldsa65", "mldsa87"]
FALCON = ["falcon512", "falcon1024"]
SCHEMES = [*SABER, *MLKEM, "newhope512", "newhope1024", *MLDSA, *FALCON]


@functools.cache
def generated_text(scheme, *fields):
    command = [PROGRAM.with_name("write_vectors"), scheme, *fields]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def generated_records(scheme, **random_bytes):
    """Each record as a dictionary of bytes, without its count."""
    fields = [f"{name}={value.hex()}" for name, value in random_bytes.items()]
    records = []
    for block in generated_text(scheme, *fields).split("\n\n")[1:]:
        pairs = (line.split(" = ") for line in block.splitlines()[1:])
        records.append({name: bytes.fromhex(value) for name, value in pairs})
    return records


def only(record, *names):
    return {name: record[name] for name in names}


def flipped(data, index, bits=1):
    altered = bytearray(data)
    altered[index] ^= bits
    return bytes(altered)


def kat(folder, scheme, records, engine="cpu", *words, **options):
    """Checks `records`, which are text or a list of dictionaries. Options are those of pqvp()."""
    if not isinstance(records, str):
        records = "\n".join(
            f"count = {count}\n" + "".join(f"{name} = {value.hex()}\n" for name, value in record.items())
            for count, record in enumerate(records)
        )
    path = folder / "records.rsp"
    path.write_text(records, encoding="utf-8")
    return pqvp("kat", scheme, path, "--engine", engine, *words, **options)
