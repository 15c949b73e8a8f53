//===- Bundle.cpp - A loaded and verified .vyre file ----------------------===//

#include "Bundle.h"

#include "Format.h"
#include "Scalars.h"
#include "Verifier.h"

using namespace vyre;
using namespace vyre::rt;

/// The table of scalars, the schema and the C API give a kind the same number.
static constexpr bool agrees(const format::ScalarType &scalar) {
  auto is = [&](fb::ScalarKind stored, VyreScalarKind shown) {
    return &scalar == &format::getScalarType(scalar.kind) &&
           &scalar == &format::getScalarType(stored) &&
           &scalar == &format::getScalarType(shown);
  };
  switch (scalar.kind) {
  case format::ScalarKind::Bool:
    return is(fb::ScalarKind::Bool, VYRE_SCALAR_BOOL);
  case format::ScalarKind::Int8:
    return is(fb::ScalarKind::Int8, VYRE_SCALAR_INT8);
  case format::ScalarKind::Int16:
    return is(fb::ScalarKind::Int16, VYRE_SCALAR_INT16);
  case format::ScalarKind::Int32:
    return is(fb::ScalarKind::Int32, VYRE_SCALAR_INT32);
  case format::ScalarKind::Int64:
    return is(fb::ScalarKind::Int64, VYRE_SCALAR_INT64);
  case format::ScalarKind::Float32:
    return is(fb::ScalarKind::Float32, VYRE_SCALAR_FLOAT32);
  case format::ScalarKind::Float16:
    return is(fb::ScalarKind::Float16, VYRE_SCALAR_FLOAT16);
  case format::ScalarKind::BFloat16:
    return is(fb::ScalarKind::BFloat16, VYRE_SCALAR_BFLOAT16);
  case format::ScalarKind::Float64:
    return is(fb::ScalarKind::Float64, VYRE_SCALAR_FLOAT64);
  }
  return false;
}
static_assert(std::size(format::scalarTypes) ==
                  size_t(fb::ScalarKind::MAX) + 1 &&
              std::ranges::all_of(format::scalarTypes, agrees));

static std::vector<uint64_t> copyAligned(std::span<const uint8_t> bytes) {
  std::vector<uint64_t> words(bytes.size() / sizeof(uint64_t) + 1);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t *>(words.data()));
  return words;
}

/// Null unless the first `size` bytes of `words` are a well-formed `Root`.
template <typename Root>
static const Root *getVerifiedRoot(const std::vector<uint64_t> &words,
                                   size_t size) {
  // Each nested repeat adds two levels of FlatBuffers tables. One repeat more
  // than the limit is let through, so that our own verifier refuses it with a
  // clearer message.
  constexpr unsigned maxDepth = 2 * (maxRepeatDepth + 1) + 5;
  // Tables may be shared; this keeps the work in proportion to the file.
  size_t maxTables = size + 1024;
  if (size >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return nullptr;
  flatbuffers::Verifier verifier(
      reinterpret_cast<const uint8_t *>(words.data()), size, maxDepth,
      maxTables);
  if (!verifier.VerifyBuffer<Root>(nullptr))
    return nullptr;
  return flatbuffers::GetRoot<Root>(words.data());
}

bool Bundle::hasIdentifier(std::span<const uint8_t> file) {
  return file.size() >= 2 * sizeof(uint32_t) &&
         fb::BundleBufferHasIdentifier(file.data());
}

StatusOr<std::shared_ptr<const Bundle>>
Bundle::load(std::span<const uint8_t> file) {
  if (!hasIdentifier(file))
    return fail(VYRE_INVALID_BUNDLE, "not a vyre bundle");
  std::vector<uint64_t> words = copyAligned(file);
  const auto *envelope = getVerifiedRoot<fb::Bundle>(words, file.size());
  if (!envelope)
    return fail(VYRE_INVALID_BUNDLE, "the bundle is truncated or damaged");
  if (envelope->format_version() != format::bundleVersion)
    return fail(VYRE_INVALID_BUNDLE, "the bundle's format version is ",
                envelope->format_version(), ", and this runtime reads version ",
                format::bundleVersion);
  std::span bytes(envelope->contents()->data(), envelope->contents()->size());
  if (format::checksum(bytes) != envelope->checksum())
    return fail(VYRE_INVALID_BUNDLE,
                "the bundle is damaged: its checksum is wrong");

  auto bundle = std::make_shared<Bundle>();
  bundle->storage = copyAligned(bytes);
  bundle->contents =
      getVerifiedRoot<fb::Contents>(bundle->storage, bytes.size());
  if (!bundle->contents)
    return fail(VYRE_INVALID_BUNDLE,
                "the bundle is malformed, or nests too deeply");
  if (Status status = verifyContents(*bundle->contents); !status.ok())
    return fail(VYRE_INVALID_BUNDLE,
                "the bundle is malformed: ", status.getMessage());
  for (const fb::Entry *entry :
       *bundle->contents->variants()->Get(0)->entries())
    bundle->describe(*entry);
  return std::shared_ptr<const Bundle>(std::move(bundle));
}

const VyreType *Bundle::describe(const fb::ElementType &type) {
  auto &[view, leaves] = types.emplace_back();
  for (const fb::Leaf *leaf : *type.leaves())
    leaves.append({static_cast<VyreScalarKind>(leaf->kind()), leaf->offset(),
                   format::getScalarType(leaf->kind()).getSize(),
                   type.is_signed() && type.is_signed()->Get(leaves.size())});
  view = {type.spelling()->c_str(), type.size(), leaves.size(), leaves.data()};
  return &view;
}

const VyreShape *Bundle::describe(const fb::Shape *shape) {
  if (!shape)
    return nullptr;
  auto &[view, sizes] = shapes.emplace_back();
  for (uint32_t axis = 0; shape->sizes() && axis < shape->sizes()->size();
       ++axis)
    sizes.push_back(shape->sizes()->Get(axis));
  view = {sizes.size(), sizes.data()};
  return &view;
}

void Bundle::describe(const fb::Entry &entry) {
  auto &[view, parameters, results] = signatures.emplace_back();
  for (const fb::Parameter *parameter : *entry.parameters())
    parameters.append({parameter->name()->c_str(),
                       static_cast<VyreParameterKind>(parameter->kind()),
                       describe(*parameter->type()),
                       describe(parameter->shape())});
  for (const fb::Result *result : *entry.results())
    results.append(
        {result->name()->c_str(), describe(*result->type()),
         result->status_of() ? result->status_of()->c_str() : nullptr,
         result->status_input(), describe(result->shape())});
  view = {entry.name()->c_str(), entry.is_kernel(), parameters.size(),
          parameters.data(),     results.size(),    results.data()};
}

StatusOr<size_t> Bundle::findEntry(std::string_view name) const {
  for (size_t i = 0; i < signatures.size(); ++i)
    if (name == signatures[i].entry.name)
      return i;
  return fail(VYRE_NOT_FOUND, "the bundle has no entry '", name, "'");
}
