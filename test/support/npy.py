"""NumPy's files, as its documentation of the format describes them."""
import ast
import struct

CODES = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q",
         "u8": "Q", "f2": "e", "f4": "f", "f8": "d"}


def encode(descr, shape, data, fortran=False, version=1):
    """`data` is bytes, or the numbers of a plain array."""
    if not isinstance(data, bytes):
        order = ">" if descr[0] == ">" else "<"
        data = struct.pack(f"{order}{len(data)}{CODES[descr[1:]]}", *data)
    length = struct.Struct("<H" if version == 1 else "<I")
    header = f"{{'descr': {descr!r}, 'fortran_order': {fortran}, 'shape': {shape}, }}"
    header += " " * (-(8 + length.size + len(header) + 1) % 64) + "\n"
    return b"\x93NUMPY" + bytes([version, 0]) + length.pack(len(header)) + header.encode() + data


def of(descr, values):
    return encode(descr, (len(values),), values)


def decode(file):
    """Gives the dtype, the shape, and the numbers, or the bytes of records."""
    end = 10 + struct.unpack_from("<H", file, 8)[0]
    header, data = ast.literal_eval(file[10:end].decode()), file[end:]
    descr = header["descr"]
    if isinstance(descr, str):
        data = [value for value, in struct.iter_unpack("<" + CODES[descr[1:]], data)]
    return descr, header["shape"], data
