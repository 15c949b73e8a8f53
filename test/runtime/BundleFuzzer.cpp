//===- BundleFuzzer.cpp - libFuzzer's entry to the bundle loader ----------===//

#include "Bundle.h"
#include "Expressions.h"
#include "PlanBuilder.h"

using namespace vyre;

/// Reads all that a loaded bundle offers, so that the sanitizers see it.
static void use(const rt::Bundle &bundle) {
  std::string text;
  auto read = [&](const char *name, const VyreType &type) {
    text = std::string(name) + type.spelling;
    for (const VyreLeaf *leaf : runtime::getLeaves(type))
      if (uint64_t(leaf->offset) + leaf->size > type.size)
        std::abort();
  };
  for (size_t i = 0; i < bundle.getEntryCount(); ++i) {
    const VyreEntry &entry = bundle.getSignature(i);
    for (const VyreParameter *parameter : runtime::getParameters(entry))
      read(parameter->name, *parameter->type);
    for (const VyreResult *result : runtime::getResults(entry)) {
      read(result->name, *result->type);
      if (result->statusInput >= 0)
        text = entry.parameters[result->statusInput]->name;
    }
  }
  for (const fb::Variant *variant : *bundle.getContents().variants())
    for (const fb::Entry *entry : *variant->entries())
      rt::Expressions(*entry,
                      std::vector<uint64_t>(entry->parameters()->size(), 3),
                      {1, 2, 3})
          .setTrip(0, 1);
}

static void load(std::span<const uint8_t> file) {
  auto bundle = rt::Bundle::load(file);
  if (bundle.ok())
    use(**bundle);
  else if (bundle.getStatus().getCode() != VYRE_INVALID_BUNDLE)
    std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  load({data, size});
  // Hardly any change would get past the checksum, so it is made right.
  flatbuffers::Verifier verifier(data, size);
  if (verifier.VerifyBuffer<fb::Bundle>(nullptr)) {
    const auto &contents = *fb::GetBundle(data)->contents();
    load(test::seal({contents.data(), contents.size()}));
  }
  return 0;
}
