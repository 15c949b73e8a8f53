//===- Folders.cpp - The files under a folder -----------------------------===//

#include "Folders.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace vyre;

Error tools::walkFolder(StringRef folder, FileVisitor visit) {
  std::vector<std::string> paths;
  std::error_code fault;
  for (sys::fs::directory_iterator
           entry(folder, fault, /*follow_symlinks=*/false),
       end;
       !fault && entry != end; entry.increment(fault))
    paths.push_back(
        (folder.rtrim('/') + "/" + sys::path::filename(entry->path())).str());
  if (fault)
    if (Error error = visit(folder, fault))
      return error;
  llvm::sort(paths);
  for (StringRef path : paths) {
    sys::fs::file_status status;
    fault = sys::fs::status(path, status, /*follow=*/false);
    if (fault || is_regular_file(status)) {
      if (Error error = visit(path, fault))
        return error;
    } else if (is_directory(status)) {
      if (Error error = walkFolder(path, visit))
        return error;
    }
  }
  return Error::success();
}
