//===- Input.cpp - What was given for a buffer ----------------------------===//

#include "Input.h"

#include "Literals.h"
#include "Npy.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "vyre/Pipelines/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

namespace {
/// Bytes that something else holds, kept alive without a copy.
template <typename Owner>
class OwningBuffer : public MemoryBuffer {
public:
  explicit OwningBuffer(Owner held) : owner(std::move(held)) {}

  void show(StringRef bytes) {
    init(bytes.begin(), bytes.end(), /*RequiresNullTerminator=*/false);
  }
  BufferKind getBufferKind() const override { return MemoryBuffer_Malloc; }

  Owner owner;
};
} // namespace

static std::unique_ptr<MemoryBuffer> toBuffer(std::string bytes) {
  auto buffer = std::make_unique<OwningBuffer<std::string>>(std::move(bytes));
  buffer->show(buffer->owner);
  return buffer;
}

static std::unique_ptr<MemoryBuffer> slice(std::unique_ptr<MemoryBuffer> whole,
                                           StringRef part) {
  auto buffer =
      std::make_unique<OwningBuffer<decltype(whole)>>(std::move(whole));
  buffer->show(part);
  return buffer;
}

//===----------------------------------------------------------------------===//
// Formats
//===----------------------------------------------------------------------===//

bool tools::asksForArray(const Options &options, StringRef name) {
  if (std::optional<Format> format = options.getFormat(name);
      format && format != Format::Text)
    return format == Format::Npy;
  return name != options.bareInput &&
         isNpyPath(options.inputs.find(name)->second);
}

static Expected<Format> findFormatOfNumbers(const Options &options,
                                            StringRef name, StringRef file) {
  std::optional<Format> given = options.getFormat(name);
  if (given == Format::Raw)
    return Format::Raw;
  std::string extension =
      sys::path::extension(options.inputs.find(name)->second).lower();
  if (file.starts_with(npyMagic) || (!given && extension == ".npy"))
    return Format::Npy;
  std::string option = "--format ";
  if (options.countInputFiles() > 1)
    option += name.str() + "=";
  // An archive starts with the name of its first file.
  if (extension == ".npz" ||
      (file.starts_with("PK\3\4") && file.take_front(512).contains(".npy")))
    return makeError(
        "this is an .npz archive; unzip it and give one of its .npy "
        "files, or give " +
        option + "raw for its bytes");
  if (extension == ".gz" && file.starts_with("\x1f\x8b"))
    return makeError("this is compressed; pipe it through gunzip, or give " +
                     option + "raw for its bytes");
  if (given)
    return *given;
  if (is_contained({".txt", ".csv", ".tsv"}, extension))
    return Format::Text;
  if (looksLikeNumberText(file))
    return makeError("this looks like numbers as text; give " + option +
                     "text to read them, or " + option + "raw for its bytes");
  return Format::Raw;
}

static Expected<Format> findFormat(const Options &options, StringRef name,
                                   Content content, StringRef file) {
  if (content == Content::Numbers)
    return findFormatOfNumbers(options, name, file);
  bool isKnownByMagic = content == Content::Sample &&
                        file.starts_with(npyMagic) &&
                        options.getFormat(name) != Format::Raw;
  return isKnownByMagic || asksForArray(options, name) ? Format::Npy
                                                       : Format::Raw;
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

Error Input::advise(Error error) const {
  if (!error || (!isFile && content == Content::Numbers))
    return error;
  std::string advice =
      isFile
          ? "a text file holds only numbers, with no header, and --format raw "
            "reads its bytes"
          : formatv("to give text or hexadecimal, write {0}=text:TEXT or "
                    "{0}=hex:DIGITS, and for a file {0}=@PATH",
                    name)
                .str();
  return makeError(toString(std::move(error)) + "; " + advice);
}

Error Input::readLiteral(StringRef literal) {
  if (content != Content::Numbers && literal.consume_front("text:")) {
    file = toBuffer(literal.str());
  } else if (content != Content::Numbers && literal.consume_front("hex:")) {
    Expected<std::string> bytes = parseHex(literal);
    if (!bytes)
      return bytes.takeError();
    file = toBuffer(std::move(*bytes));
  } else {
    return advise(NumberText::scan(literal, /*isFile=*/false).moveInto(text));
  }
  return Error::success();
}

Error Input::interpretFile(Format format) {
  data = file->getBuffer();
  if (format == Format::Text) {
    std::string storage;
    data = decodeText(data, storage);
    if (!storage.empty())
      data = (file = toBuffer(std::move(storage)))->getBuffer();
    if (looksLikeUtf16(data))
      return makeError("this looks like UTF-16; save it as UTF-8, or give "
                       "--format raw for its bytes");
    return NumberText::scan(data, /*isFile=*/true).moveInto(text);
  }
  if (format == Format::Raw)
    return Error::success();
  if (Error error = NpyHeader::take(data).moveInto(array))
    return error;
  if (content != Content::Numbers && array->itemSize != 1)
    return makeError("the dtype is " + array->fields.front().getDtype() +
                     ", but this takes bytes; save the array as uint8, or give "
                     "--format raw for the file's own");
  return Error::success();
}

Expected<Input> Input::read(const Options &options, StringRef name,
                            Content content, engine::BufferLimit limit) {
  Input input;
  input.name = name;
  input.content = content;
  StringRef value = options.inputs.find(name)->second;
  input.isFile = value.consume_front("@");
  if (!input.isFile) {
    if (Error error = input.readLiteral(value))
      return error;
    return input;
  }
  constexpr uint64_t npyHeaderBytes = 1 << 16;
  bool mayHaveHeader = content != Content::Bytes || asksForArray(options, name);
  if (Error error = readFile(value, limit.bytes,
                             Twine("the limit for a buffer on ") + limit.device,
                             mayHaveHeader ? npyHeaderBytes : 0)
                        .moveInto(input.file))
    return error;
  Expected<Format> format =
      findFormat(options, name, content, input.file->getBuffer());
  if (!format)
    return format.takeError();
  if (Error error = input.interpretFile(*format))
    return error;
  return input;
}

//===----------------------------------------------------------------------===//
// Types and shapes
//===----------------------------------------------------------------------===//

std::optional<Number> Input::getNumber() const {
  if (array && array->fields.size() == 1)
    return array->fields.front().number;
  return text ? text->number : std::nullopt;
}

bool Input::mayBeFloats() const { return text && text->mayBeFloats; }

Shape Input::getShape() const {
  return array ? array->shape : text ? text->shape : Shape();
}

Expected<Shape> Input::getShape(const ElementType &type) const {
  Shape shape = getShape();
  uint64_t width = type.fields.size();
  if (shape.size() < 2 || width == 1 ||
      (array && (array->isRecord() || array->isComplex())))
    return shape;
  // A line of text may have several elements.
  if (text && shape.back() > width && shape.back() % width == 0)
    return Shape{shape.front(), shape.back() / width};
  Shape inner;
  while (countElements(inner) < width && !shape.empty())
    inner.push_back(shape.pop_back_val());
  if (countElements(inner) == width)
    return shape;
  Shape whole = getShape();
  return makeError(
      formatv("the shape is ({0:$[, ]}), but {1} needs rows of {2}",
              make_range(whole.begin(), whole.end()), type.spelling, width));
}

Expected<Shape> Input::getTensorShape(const ElementType &type) const {
  return text && type.fields.size() == 1 ? text->getNesting() : getShape(type);
}

Expected<std::shared_ptr<MemoryBuffer>> Input::convert(ElementType &type) && {
  if (text) {
    Expected<std::string> bytes = text->parse(type);
    if (!bytes)
      return advise(bytes.takeError());
    return toBuffer(std::move(*bytes));
  }
  if (!array)
    return std::move(file);
  Expected<std::optional<std::string>> bytes = decodeNpy(*array, data, type);
  if (!bytes)
    return bytes.takeError();
  return *bytes ? toBuffer(std::move(**bytes)) : slice(std::move(file), data);
}
