# RUN: %python %s
# REQUIRES: whole-library
"""Escapes and UTF-8 against Python's own."""
import itertools
import json
import random
import re
import urllib.parse

from each import check_each

TILE = 4096
rng = random.Random(1)


def make_texts(parts, bad_parts):
    """Short texts with faults here and there, and long ones with none or a late one."""
    good = [b"".join(rng.choices(parts, k=count)) for count in (TILE // 2, 2 * TILE)]
    return [b"", *good, good[0] + bad_parts[0] + good[0],
            *(b"".join(rng.choices(parts * 4 + bad_parts, k=rng.randrange(14))) for _ in range(90))]


def unquote(text):
    if bad := re.search(rb"%(?![0-9a-fA-F]{2})", text):
        return 2, bad.start(), b""
    data = urllib.parse.unquote_to_bytes(text.replace(b"+", b" "))
    return 0, len(data), data


def unescape(text):
    escape = rb"""\\(u[dD][89abAB]H{2}\\u[dD][c-fC-F]H{2}|uH{4}|xH{2}|UH{8}|[0abfnrtv\\"'/])"""
    data = b""
    for token in re.finditer(escape.replace(b"H", b"[0-9a-fA-F]") + rb"|[^\\]+|\\", text):
        try:
            if token[1] and token[1][:1] in b"u/":
                data += json.loads(b'"%s"' % token[0]).encode()
            elif token[1] or token[0] == b"\\":
                data += token[0].decode("unicode_escape").encode()
            else:
                data += token[0]
        except UnicodeError:
            return 2, token.start(), b""
    return 0, len(data), data


def validate(text):
    try:
        text.decode()
    except UnicodeDecodeError as error:
        return 2, error.start, b""
    return 0, 0, b""


check_each("%bytes, %status = vyre.decode.url_percent %text {form}",
           make_texts([b"a", b"+", b"%41", b"%fF", b"%25", b"\xff"], [b"%g0", b"%", b"%4"]),
           unquote)
check_each("%bytes = vyre.encode.url_percent %text",
           [b"", bytes(range(256)), rng.randbytes(TILE + 1)],
           lambda data: (0, 0, urllib.parse.quote_from_bytes(data, safe="").encode()))

escapes = (rb"a u n \\ \\\\\\ \n \0 \/ \" \x41 \xe9 \u20AC \u07ff \ud83d\uDE00 \U0010ffff").split()
check_each("%bytes, %status = vyre.decode.unicode_escapes %text",
           make_texts(escapes, rb"\q \ \u12 \ud83d \ude00 \U00110000 \x".split())
           + [b"a" * shift + b"\\" * (TILE + 100) + b"n" for shift in (0, 1)]
           + [b"\\" * (TILE + 101) + b"n"], unescape)

edges = [0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff]
leads = [0x80, 0xc0, 0xc1, 0xc2, 0xe0, 0xe1, 0xed, 0xf0, 0xf4, 0xf5, 0xf8, 0xff]
check_each("%status = vyre.decode.utf8_validate %text\n"
           "%none = arith.constant 0 : i64\n%bytes = vyre.alloc %none : !bytes",
           make_texts([chr(point).encode() for point in edges], [b"\xe2\x82", b"\x80", b"\xf0"])
           + [b"a" * rng.randrange(11, 17) + bytes([lead, second]) + b"\x80" * (lead >= 0xe0)
              + b"\x80" * (lead >= 0xf0)
              for lead, second in itertools.product(leads, [0x41, 0x8f, 0x90, 0x9f, 0xa0])]
           + [b"a" * (16 * TILE - cut) + "\U0001f600".encode()[:cut] for cut in (1, 3, 4)],
           validate)
