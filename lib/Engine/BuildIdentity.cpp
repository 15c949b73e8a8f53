//===- BuildIdentity.cpp - Which build of the compiler runs ---------------===//
//
// A build ID is the linker's hash of a program or a shared library. It is read
// from memory, since an upgrade may have replaced the file that is running.
//
//===----------------------------------------------------------------------===//

#include "BuildIdentity.h"

#include "vyre/Registration.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <link.h>

using namespace llvm;

namespace vyre::engine {

using ElfSegment = ElfW(Phdr);

static StringRef findBuildIdNote(StringRef notes, uint64_t alignment) {
  for (ElfW(Nhdr) header; notes.size() >= sizeof(header);) {
    std::memcpy(&header, notes.data(), sizeof(header));
    uint64_t start = alignTo(sizeof(header) + header.n_namesz, alignment);
    if (header.n_type == NT_GNU_BUILD_ID &&
        notes.substr(sizeof(header), header.n_namesz).rtrim('\0') == "GNU")
      return notes.substr(start, header.n_descsz);
    notes = notes.substr(alignTo(start + header.n_descsz, alignment));
  }
  return "";
}

/// Empty unless `object` has a build ID, and holds `address`.
static StringRef findBuildIdIn(const dl_phdr_info &object, uintptr_t address) {
  ArrayRef segments(object.dlpi_phdr, object.dlpi_phnum);
  if (none_of(segments, [&](const ElfSegment &segment) {
        return segment.p_type == PT_LOAD &&
               address - object.dlpi_addr - segment.p_vaddr < segment.p_memsz;
      }))
    return "";
  for (const ElfSegment &segment : segments) {
    if (segment.p_type != PT_NOTE)
      continue;
    StringRef notes(
        reinterpret_cast<const char *>(object.dlpi_addr + segment.p_vaddr),
        segment.p_memsz);
    if (StringRef id =
            findBuildIdNote(notes, std::max<uint64_t>(segment.p_align, 4));
        !id.empty())
      return id;
  }
  return "";
}

/// That of the program or the shared library that holds `function`.
template <typename Function>
static StringRef findBuildId(Function *function) {
  struct Search {
    uintptr_t address;
    StringRef id;
  } search = {reinterpret_cast<uintptr_t>(function), ""};
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *data) -> int {
        auto &[address, id] = *static_cast<Search *>(data);
        id = findBuildIdIn(*object, address);
        return !id.empty();
      },
      &search);
  return search.id;
}

StringRef getBuildIdentity() {
  static const std::string identity = [] {
    // One function from each part that may be a shared library of its own.
    StringRef ids[] = {findBuildId(getBuildIdentity),
                       findBuildId(registerVyreDialects),
                       findBuildId(mlir::isBytecode), findBuildId(pruneCache)};
    return is_contained(ids, "") ? "" : join(ArrayRef(ids), " ");
  }();
  return identity;
}

} // namespace vyre::engine
