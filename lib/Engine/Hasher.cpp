//===- Hasher.cpp - Many messages of any size, each hashed ----------------===//
//
// Messages are read straight into one batch while the device hashes another.
//
//===----------------------------------------------------------------------===//

#include "vyre/Engine/Hasher.h"

#include "Internals.h"

using namespace llvm;

namespace vyre::engine {

struct HashedMessage {
  enum class State { Batched, Hashed, Unreadable };

  Hasher::Receiver receiver;
  State state = State::Batched;
  /// The digest once it is `Hashed`, or why it is `Unreadable`.
  std::string result = {};
};

/// Consecutive messages. Those that are not `Batched` only wait for their turn.
struct MessageBatch {
  std::vector<HashedMessage> messages;
  SmallVector<char, 0> bytes;
  std::vector<uint32_t> offsets = {0};
  uint64_t bytesHashedAlone = 0;
  /// It comes last, so that the run ends before its data is freed.
  std::future<Expected<std::vector<std::string>>> results;
};

class Hasher::Batcher {
public:
  Batcher(Program single, LoadedEntry batched, StringMap<Argument> shared)
      : single(std::move(single)), batched(std::move(batched)),
        shared(std::move(shared)) {}
  Batcher(const Batcher &) = delete;
  ~Batcher() {
    if (running->results.valid())
      consumeError(running->results.get().takeError());
  }

  Error add(const ReadFunction &read, Receiver receiver);
  /// Retires the batch that is running, and starts the one that is filling.
  Error submit();
  Error retire();

private:
  Error hashAlone(StringRef head, const ReadFunction &readRest,
                  HashedMessage &message);

  Program single;
  LoadedEntry batched;
  StringMap<Argument> shared;
  MessageBatch batches[2];
  MessageBatch *filling = &batches[0], *running = &batches[1];
};

static void markUnreadable(HashedMessage &message, Error error) {
  message.state = HashedMessage::State::Unreadable;
  message.result = toString(std::move(error));
}

Error Hasher::Batcher::add(const ReadFunction &read, Receiver receiver) {
  // A batch takes as long as its longest message, which few invocations share.
  constexpr uint64_t leastMessages = 16, mostMessages = 1 << 16;
  uint64_t pieceSize = batched.state->getPieceSize(),
           batchSize =
               std::min(2 * pieceSize, batched.state->getMaxPieceSize());
  HashedMessage &message =
      filling->messages.emplace_back(HashedMessage{std::move(receiver)});
  SmallVectorImpl<char> &bytes = filling->bytes;
  size_t start = bytes.size();
  Expected<bool> isSmall =
      readUpTo(read, bytes, start + pieceSize / leastMessages + 1);
  if (!isSmall)
    markUnreadable(message, isSmall.takeError());
  else if (*isSmall)
    filling->offsets.push_back(bytes.size());
  else if (Error error =
               hashAlone({&bytes[start], bytes.size() - start}, read, message))
    return error;
  bytes.truncate(filling->offsets.back());
  bool isFull = bytes.size() + filling->bytesHashedAlone >= batchSize ||
                filling->messages.size() == mostMessages;
  return isFull ? submit() : Error::success();
}

Error Hasher::Batcher::hashAlone(StringRef head, const ReadFunction &readRest,
                                 HashedMessage &message) {
  if (Error error = retire())
    return error;
  bool isUnreadable = false;
  auto read = [&](MutableArrayRef<char> to) -> Expected<size_t> {
    size_t count = std::min(head.size(), to.size());
    copy(head.take_front(count), to.begin());
    head = head.drop_front(count);
    if (count == 0)
      if (Error error = readRest(to).moveInto(count)) {
        isUnreadable = true;
        return error;
      }
    filling->bytesHashedAlone += count;
    return count;
  };
  Call call{shared};
  if (single.takesPieces()) {
    call.read = read;
  } else if (Error error =
                 readWhole(read, batched.state->backend->info.limit,
                           call.arguments[batched.op->ports.front().name])) {
    markUnreadable(message, std::move(error));
    return Error::success();
  }
  Expected<Outcome> outcome = single.run(call);
  if (outcome) {
    message.state = HashedMessage::State::Hashed;
    message.result = std::move(outcome->outputs.front().bytes);
  } else if (isUnreadable) {
    markUnreadable(message, outcome.takeError());
  } else {
    return outcome.takeError();
  }
  return Error::success();
}

Error Hasher::Batcher::submit() {
  if (Error error = retire())
    return error;
  std::swap(filling, running);
  if (running->offsets.size() == 1)
    return retire();

  const LibraryOpInfo &op = *batched.op;
  Call call{shared};
  call.arguments[op.ports.front().name] =
      Argument::view({running->bytes.data(), running->bytes.size()});
  call.arguments[op.findPort(Port::Role::Offsets)->name] =
      Argument::array(running->offsets);
  Launch launch{batched.entry, {}};
  if (Error error =
          bindArguments(Program(std::make_shared<LoadedEntry>(batched)), call)
              .moveInto(launch.arguments))
    return error;
  running->results = std::async(
      batched.state->getLaunchPolicy(),
      [this, launch = std::move(launch)] { return batched.code->run(launch); });
  return Error::success();
}

Error Hasher::Batcher::retire() {
  std::vector<std::string> outputs;
  StringRef digests;
  size_t digestSize = 0;
  if (running->results.valid()) {
    if (Error error = running->results.get().moveInto(outputs))
      return error;
    digests = outputs.front();
    digestSize = digests.size() / (running->offsets.size() - 1);
  }
  for (HashedMessage &message : running->messages) {
    StringRef result = message.result;
    if (message.state == HashedMessage::State::Batched) {
      result = digests.take_front(digestSize);
      digests = digests.drop_front(digestSize);
    }
    if (Error error = message.state == HashedMessage::State::Unreadable
                          ? message.receiver(makeError(result))
                          : message.receiver(result))
      return error;
  }
  running->messages.clear();
  running->bytes.clear();
  running->offsets = {0};
  running->bytesHashedAlone = 0;
  return Error::success();
}

bool Hasher::supports(const LibraryOpInfo &op) {
  return op.findPort(Port::Role::Offsets) &&
         all_of(op.ports, [](const Port &port) {
           return port.kind != Port::Kind::Output ||
                  port.role == Port::Role::Digest;
         });
}

Expected<Hasher> Hasher::create(const Program &hash,
                                StringMap<Argument> arguments) {
  const LoadedEntry &loaded = *hash.loaded;
  if (!loaded.op || !supports(*loaded.op))
    return makeError(Twine(loaded.entry.name) + " is not a hash of messages");
  OpConfiguration configuration = loaded.configuration;
  for (const Port &port : loaded.op->ports)
    if (is_contained(
            {Port::Role::Offsets, Port::Role::Resume, Port::Role::Partial},
            port.role) &&
        (configuration.given.contains(port.name) ||
         configuration.flags.lookup(port.name)))
      return makeError(Twine("'") + port.name +
                       "' cannot be given when each message is hashed whole");
  if (StringRef first = loaded.op->ports.front().name;
      arguments.contains(first))
    return makeError("'" + first + "' is each message, so it cannot be given");
  // A missing or misnamed argument shows now, before any message is read.
  if (Error error =
          bindArguments(hash, {.arguments = arguments,
                               .read = [](MutableArrayRef<char>) { return 0; }})
              .takeError())
    return error;

  configuration.given.insert(loaded.op->findPort(Port::Role::Offsets)->name);
  Expected<LoadedEntry> batched =
      loadOpEntry(loaded.state, *loaded.op, std::move(configuration));
  if (!batched)
    return batched.takeError();
  return Hasher(std::make_unique<Batcher>(hash, std::move(*batched),
                                          std::move(arguments)));
}

Hasher::Hasher(std::unique_ptr<Batcher> batcher)
    : batcher(std::move(batcher)) {}
Hasher::Hasher(Hasher &&) noexcept = default;
Hasher &Hasher::operator=(Hasher &&) noexcept = default;
Hasher::~Hasher() = default;

Error Hasher::add(const ReadFunction &read, Receiver receiver) {
  return batcher->add(read, std::move(receiver));
}

Error Hasher::finish() {
  if (Error error = batcher->submit())
    return error;
  return batcher->retire();
}

} // namespace vyre::engine
