"""Hyperscan, as an oracle."""
import ctypes as c

CASELESS, MULTILINE = 1, 4
library = c.CDLL("libhs.so.5")
Handler = c.CFUNCTYPE(c.c_int, c.c_uint, c.c_ulonglong, c.c_ulonglong, c.c_uint, c.c_void_p)


def scan(patterns, text, ignore_case=False):
    """Each match's end and its pattern's index, in order."""
    count, matches = len(patterns), set()
    database, scratch, error = c.c_void_p(), c.c_void_p(), c.POINTER(c.c_char_p)()
    flags = [MULTILINE | CASELESS * ignore_case] * count
    if library.hs_compile_multi((c.c_char_p * count)(*patterns), (c.c_uint * count)(*flags),
                                (c.c_uint * count)(*range(count)), count, 1, None,
                                c.byref(database), c.byref(error)):
        raise ValueError(error[0])
    assert library.hs_alloc_scratch(database, c.byref(scratch)) == 0
    assert library.hs_scan(database, text, len(text), 0, scratch,
                           Handler(lambda id, start, end, *_: matches.add((end, id)) or 0),
                           None) == 0
    return sorted(matches)
