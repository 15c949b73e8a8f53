# RUN: %python %s
# REQUIRES: whole-library
"""The detectors on marked samples, and those of addresses against Python's parsers."""
import base64
import bz2
import collections
import gzip
import ipaddress
import json
import lzma
import math
import random
import re
import uuid

from harness import bound, check_op, expect, has_feature, run, unpack

rng = random.Random(1)


def encode(data):
    return base64.urlsafe_b64encode(data.encode()).decode().rstrip("=")


def make_token(*parts, **header):
    return ".".join([encode(json.dumps(header, separators=(",", ":"))), *parts])


def mark_if_valid(parse, text):
    try:
        parse(text)
        return f"«{text}»"
    except ValueError:
        return text


def make_ipv4():
    return ".".join(rng.choices("0 7 25 99 100 249 255 256 01 1000".split(), [9] * 7 + [1] * 3,
                                k=rng.choice([3, 4, 4, 4, 5])))


def make_ipv6():
    groups = [f"{rng.getrandbits(rng.choice([1, 8, 16, 16])):x}" for _ in range(rng.randrange(10))]
    if rng.randrange(3) == 0:
        return ":".join(groups)
    cut = rng.randrange(len(groups) + 1)
    return ":".join(groups[:cut]) + "::" + ":".join(groups[cut:])


def hide(text, key):
    return "".join(chr(ord(char) ^ key) for char in text)


def make_pem(first, body, last):
    return f"-----BEGIN {first}-----\r\n{body}\n-----END {last}-----"


# In the order of the ids. A match is between the guillemets, and a line with none has none.
SAMPLES = {
    "file_magic": ["«MZ»", "MZ", "«\x7fELF\2\1\1»", "x«\x89PNG\r\n\x1a\n»", "«%PDF-1.7»", "GIF88a",
                   "«RIFF\n\0\0\0WEBP»", "«ustar\x0000»",
                   *(f"«{compress(b'a')[:size].decode('latin-1')}»" for compress, size in
                     ((gzip.compress, 4), (bz2.compress, 10), (lzma.compress, 6)))],
    "base64_run": [f"«{'Zm9v' * 8}»", "Z" * 31, f"x=«{'a+/9' * 9}Zg==»="],
    "hex_run": [f"«{'aF09' * 8}»", "f" * 31, f"0x«{'0' * 99}»g"],
    "high_entropy_window": [],
    "email": ["<«first.last+tag@mx-1.example.org»>.", '«"a b@\\"c"@example.com»', "«a@b».", "a@-b",
              "a.@b", "a..«b@c»", "«me@[192.0.2.1]»", "«me@[IPv6:2001:db8::1]»", "me@[300.1.1.1]",
              f"«{'a' * 64}@{'b' * 63}.c»", "a" * 65 + "@b", "a@" + "b" * 64,
              f"«a@{'b.' * 125}cc»", f"a@{'b.' * 126}c"],
    "url": ['"«https://u:p@example.org:8080/a%20b/?q=1&r=/?#top»"', "«file:///tmp/a»<", "http:// a",
            "«ldap://[2001:db8::7]/c=GB?one»", "1«git+ssh://host»\\", "«http://a/»%zz", "mailto:a"],
    "uuid": [f"{{«{uuid.UUID(int=rng.getrandbits(128))}»}}",
             f"«{uuid.UUID(int=2**128 - 1)}»".upper(),
             f"{uuid.UUID(int=1)}0", str(uuid.UUID(int=1))[1:]],
    "ipv4": ["at «10.0.0.1».", "«1.2.3.4»:80", "v1.2.3.4", "v1.2.3.4.5",
             *(mark_if_valid(ipaddress.IPv4Address, make_ipv4()) for _ in range(100))],
    "ipv6": ["[«::1»]:80", "«::ffff:192.0.2.1»", "«1:2:3:4:5:6:1.2.3.4»", "«fe80::1»%eth0",
             "std::add", "1::2::3", ":::", "12345::", "00:1a:2b:3c:4d:5e",
             *(mark_if_valid(ipaddress.IPv6Address, make_ipv6()) for _ in range(200))],
    "jwt": [*(f"Bearer «{make_token('e30', 'c2ln-w', kid='k' * size, alg='HS256')}»;"
              for size in range(3)), f"«{make_token('e30', '', alg='none')}»",
            f"«{make_token('', 'aXY', 'Yw', 'dGFn', alg='dir', enc='A128GCM')}»",
            make_token("e30", "c2ln", typ="JWT"), make_token("e30", alg="none"),
            make_token("e", "c2ln", alg="none"), make_token("e30", "c2lnb", alg="none")],
    "pem_block": [f"«{make_pem('RSA PRIVATE KEY', 'Zm9v' * 999 + 'Zg==', 'RSA PRIVATE KEY')}»",
                  f"«{make_pem('', '', '')}»", make_pem("KEY", "Zm9v", "PUBLIC KEY"),
                  make_pem("A", "Zm9v", "B"), make_pem("A", "Zm?v", "A")],
    "sql_injection": ["id=1«' OR '1'='»1", "-1«%27%20or%201%3d1»", "«UNION/**/ALL/**/SELECT »1",
                      "«order by 9--»", "«and sleep(5»)", "«'; DROP TABLE »t", "select a or b"],
    "command_injection": ["a«;id|»", "«$(whoami»)", "«%0acat%20/etc/»x", "«| /bin/sh»", "a; idle"],
    "xss": ["«<ScRiPt»>", "<img« onerror=»«alert(1»)>", "«%3Ciframe%20»", "on loan = 3"],
    "xxe": ['«<!ENTITY % x SYSTEM "»a">', '<!ENTITY x "text">',
            '«<xi:include xmlns:xi="a b"\n  parse="text"\r\n href="file:»///a"/>'],
    "ssrf": ["u«=http://127.0.0.1:»80", "http«://169.254.1.1»/", "u=http://10.example.org/"],
    "lfi": ["p=«php://filter»/", "«../etc/passwd»", "a«.png%00»", "see /etc/passwd"],
    "rfi": ["«?page=http://»example.org", "x«=ftp://example.org/a.txt%00»", "?next=http://a/"],
    "path_traversal": ["«../..\\»a", "«%2e%2e%2f»a", "f«=../»a", "cd ../a"],
    "obfuscated_js": ["«eval(atob(»x", "var «_0x1a2b» =", "«'" + "\\x41" * 8 + "»'", "eval(x)"],
    "packed_binary": ["«UPX0\0\0\0\0»", "«.aspack\0»", "UPX is a packer"],
    "xor_single_byte": [*(f"\0«{hide('GetProcAddress', key)}»" for key in (1, 0x20, 0xff)),
                        "GetProcAddress"],
}


def unmark(lines):
    text, spans = b"", []
    for index, part in enumerate(re.split("[«»]", "\n".join(lines))):
        spans += [(len(text), len(text) + len(part))] * (index % 2)
        text += part.encode("latin-1")
    return text, spans


def find_random_windows(text):
    """A window that is near the limit would make the test depend on rounding."""
    flags = ""
    for at in range(0, len(text) - 255, 256):
        shares = [count / 256 for count in collections.Counter(text[at:at + 256]).values()]
        entropy = -sum(share * math.log2(share) for share in shares)
        assert abs(entropy - 6.8) > 0.001
        flags += "01"[entropy >= 6.8]
    return [(256 * run.start(), 256 * run.end()) for run in re.finditer("1+", flags)]


cases = {name: unmark(lines) for name, lines in SAMPLES.items()}
noise = rng.randbytes(700) + bytes(600) + rng.randbytes(1100)
cases["high_entropy_window"] = noise, find_random_windows(noise)
# What differs between detectors is data, so a driver need not compile each.
IS_INTERPRETER = has_feature("interpreter")
for name in cases if IS_INTERPRETER else ["email"]:
    text, spans = cases[name]
    check_op("samples", "detect." + name, {"text": text}, {}, (0, len(spans)),
             starts=[start for start, _ in spans], ends=[end for _, end in spans])
text, spans = cases["email"]
check_op("too many", "detect.email", {"text": text}, {"capacity": 2}, (5, len(spans) + 3))
check_op("nothing", "detect.email", {"text": b""}, {}, (0, 0), starts=[], ends=[])

if has_feature("native"):
    texts = [text + b"\n" for text, _ in cases.values()]
    text, places = b"".join(texts), bound(texts)
    got = run(None, ["starts", "ids", "ends"], {"text": text}, flags=["--op", "detect.all"])
    found = list(zip(*(unpack("i32", column) for column in got.values())))
    expect("the order", found, sorted(found))
    for id, (name, (_, spans)) in enumerate(cases.items()):
        own = [(start - places[id], end - places[id]) for start, other, end in found
               if other == id and places[id] <= start < places[id + 1]]
        if name == "high_entropy_window":
            own = [(start, end) for start, other, end in found if other == id]
            spans = find_random_windows(text)
        expect(f"{name} among all", own, spans)
