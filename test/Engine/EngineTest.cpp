//===- EngineTest.cpp - The engine's C++ API ------------------------------===//

#include "vyre/Engine/Engine.h"
#include "vyre/Engine/Errors.h"
#include "vyre/Engine/Hasher.h"
#include "vyre/Engine/LineSearcher.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

using namespace vyre;
using namespace vyre::engine;
using llvm::Expected, llvm::StringRef;
using testing::ElementsAre, testing::HasSubstr;

template <typename T>
static T must(Expected<T> value) {
  return llvm::cantFail(std::move(value));
}

template <typename T>
static std::string getError(Expected<T> value) {
  return toString(value.takeError());
}

template <typename T>
static std::vector<T> get(Expected<Outcome> outcome, StringRef name) {
  Outcome finished = must(std::move(outcome));
  return must(finished.get<T>(name)).vec();
}

static std::string getBytes(Expected<Outcome> outcome) {
  return must(std::move(outcome)).outputs.front().bytes;
}

/// Gives `bytes` a few at a time, as a pipe does.
static ReadFunction trickle(StringRef bytes) {
  return [bytes](llvm::MutableArrayRef<char> to) mutable {
    StringRef part = bytes.take_front(std::min<size_t>(to.size(), 333));
    llvm::copy(part, to.begin());
    bytes = bytes.drop_front(part.size());
    return part.size();
  };
}

static std::string makeBytes(size_t size) {
  std::string bytes;
  for (size_t i = 0; i < size; ++i)
    bytes += char(i * i / 7);
  return bytes;
}

constexpr uint64_t pieceSize = 1000;

constexpr char source[] = R"mlir(
vyre.program @check(%status: !vyre.buffer<i32>) -> (status: !vyre.buffer<i32>) {
  %copy = vyre.buffer.copy %status : !vyre.buffer<i32>
  vyre.return %copy : !vyre.buffer<i32>
}
)mlir";

namespace {
/// Its parameter says whether the engine interprets.
class EngineTest : public testing::TestWithParam<bool> {
protected:
  Engine engine{{.interprets = GetParam(), .pieceSize = pieceSize}};
};
} // namespace

INSTANTIATE_TEST_SUITE_P(Backends, EngineTest, testing::Bool());

TEST_P(EngineTest, TakesTheSignFromTheData) {
  std::vector<int32_t> values = {3, -1, 2};
  Call call{{{"values", Argument::array(values)}}};
  Outcome outcome = must(engine.run("reduce.min", call));
  StringRef name = outcome.outputs.front().name;
  EXPECT_THAT(must(outcome.get<int32_t>(name)), ElementsAre(-1));
  EXPECT_THAT(getError(outcome.get<uint32_t>(name)),
              HasSubstr("holds i32, not u32"));
  EXPECT_EQ(getError(engine.run("reduce.min", call, {.elementType = "u32"})),
            "'values': element 1: -1 does not fit in u32");
}

TEST_P(EngineTest, TakesASecondTypeFromItsOwnData) {
  std::vector<double> keys = {0.5, 0.5, 2};
  std::vector<int16_t> values = {-3, -4, 5};
  Call call{
      {{"keys", Argument::array(keys)}, {"values", Argument::array(values)}}};
  Outcome outcome = must(engine.run("reduce.sum_by_key", call));
  EXPECT_THAT(must(outcome.get<double>("unique_keys")), ElementsAre(0.5, 2));
  EXPECT_THAT(must(outcome.get<int64_t>("sums")), ElementsAre(-7, 5));
}

TEST_P(EngineTest, SumsWrapOnlyWhenAsked) {
  std::vector<uint32_t> values = {UINT32_MAX, 2};
  Call call{{{"values", Argument::array(values)}}};
  auto sum = [&](llvm::StringMap<bool> flags) {
    return engine.run("reduce.sum", call, {.flags = std::move(flags)});
  };
  EXPECT_THAT(get<uint64_t>(sum({}), "sum"), ElementsAre((1ull << 32) + 1));
  EXPECT_THAT(getError(sum({{"widen", false}})), HasSubstr("fit"));
  EXPECT_THAT(get<uint32_t>(sum({{"checked", false}}), "sum"), ElementsAre(1));
}

TEST_P(EngineTest, GrowsACapacityUnlessItIsGiven) {
  // More matches than the first capacity that is tried.
  std::string text(70'000, 'a');
  Call call{{{"text", Argument::view(text)}}};
  OpConfiguration pattern{.texts = {{"pattern", {"a"}}}};
  EXPECT_EQ(
      get<uint32_t>(engine.run("match.substring", call, pattern), "offsets")
          .size(),
      text.size());

  call.arguments["capacity"] = Argument::scalar(10);
  Outcome outcome = must(engine.run("match.substring", call, pattern));
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->code, Failure::outputFull);
  EXPECT_EQ(getError(outcome.find("offsets")), outcome.failure->message);
}

TEST_P(EngineTest, TakesColumnsFromEachMatrix) {
  std::vector<float> values = {1, 2, 3, 4, 5, 6};
  Program program =
      must(engine.loadOp(llvm::cantFail(engine.findOp("data.transpose")),
                         {.dataType = Number::of<float>()}));
  Call call{{{"values", Argument::array(values)}}};
  EXPECT_EQ(getError(program.run(call)), "'columns' (i32) is missing");
  call.arguments["values"].shape = {2, 3};
  EXPECT_THAT(get<float>(program.run(call), "transposed"),
              ElementsAre(1, 4, 2, 5, 3, 6));
  call.arguments["values"].shape = {3, 2};
  EXPECT_THAT(must(program.run(call)).outputs.front().shape, ElementsAre(2, 3));
  call.arguments["values"].shape = {3, 3};
  EXPECT_THAT(getError(program.run(call)), HasSubstr("its shape has 9"));
}

TEST_P(EngineTest, JoinsPiecesFromMemoryAndFromAReader) {
  std::string bytes = makeBytes(4 * pieceSize + 1),
              text = llvm::encodeBase64(bytes), written;
  size_t numWrites = 0;
  EXPECT_EQ(getBytes(engine.run("encode.base64",
                                {{{"bytes", Argument::view(bytes)}}})),
            text);
  Call call{.read = trickle(text), .write = [&](std::string piece, bool) {
              written += piece;
              ++numWrites;
              return llvm::Error::success();
            }};
  EXPECT_THAT(get<uint32_t>(engine.run("decode.base64", call), "status"),
              ElementsAre(0, bytes.size()));
  EXPECT_EQ(written, bytes);
  EXPECT_EQ(numWrites > 1, !GetParam());
}

TEST_P(EngineTest, ResumesAHash) {
  std::string bytes = makeBytes(4 * pieceSize);
  std::string digest =
      llvm::toStringRef(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)))
          .str();
  EXPECT_EQ(getBytes(engine.run("hash.sha256", {.read = trickle(bytes)})),
            digest);
  EXPECT_EQ(
      getBytes(engine.run("hash.sha256", {{{"data", Argument::view(bytes)}}})),
      digest);
}

TEST_P(EngineTest, HashesManyMessagesInOrder) {
  Program sha256 =
      must(engine.loadOp(llvm::cantFail(engine.findOp("hash.sha256")), {}));
  Hasher hasher = must(Hasher::create(sha256));
  std::vector<std::string> got, wanted;
  auto keep = [&](Expected<StringRef> digest) {
    got.push_back(digest ? digest->str() : toString(digest.takeError()));
    return llvm::Error::success();
  };
  // Each size comes twice: whole, and with an error in place of its end.
  for (size_t size : {0, 5, 60, 70, 3000, 7}) {
    std::string bytes = makeBytes(size);
    wanted.emplace_back(llvm::toStringRef(
        llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes))));
    llvm::cantFail(hasher.add(trickle(bytes), keep));
    wanted.emplace_back("no disk");
    ReadFunction read = trickle(bytes);
    llvm::cantFail(hasher.add(
        [&](llvm::MutableArrayRef<char> to) -> Expected<size_t> {
          if (size_t count = must(read(to)))
            return count;
          return makeError("no disk");
        },
        keep));
  }
  llvm::cantFail(hasher.finish());
  EXPECT_EQ(got, wanted);
}

TEST_P(EngineTest, KeepsTheLinesBeforeAFailedRead) {
  LineSearcher searcher = must(
      LineSearcher::create(engine, llvm::cantFail(engine.findOp("match.regex")),
                           {.texts = {{"patterns", {"^a"}}}}));
  std::string got;
  auto takeLines = [&](llvm::ArrayRef<LineSearcher::Line> lines) {
    for (const LineSearcher::Line &line : lines)
      got += std::to_string(line.number) + line.bytes.str();
    return llvm::Error::success();
  };
  auto takeSummary = [&](Expected<LineSearcher::Summary> summary) {
    got += summary ? std::to_string(summary->numMatchingLines)
                   : toString(summary.takeError());
    return llvm::Error::success();
  };
  std::string text = "b\nab\nac";
  ReadFunction read = trickle(text);
  auto readAndFail = [&](llvm::MutableArrayRef<char> to) -> Expected<size_t> {
    if (size_t count = must(read(to)))
      return count;
    return makeError("no disk;");
  };
  llvm::cantFail(searcher.add(readAndFail, {takeLines, takeSummary}));
  llvm::cantFail(searcher.add(trickle(text), {takeLines, takeSummary}));
  llvm::cantFail(searcher.finish());
  EXPECT_EQ(got, "2ab\nno disk;2ab\n3ac\n2");
}

TEST_P(EngineTest, PlacesAFaultInTheWholeInput) {
  std::string text(5 * pieceSize, '0');
  text[3500] = '!';
  Outcome outcome =
      must(engine.run("decode.hex", {{{"text", Argument::view(text)}}}));
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->detail, 3500u);
  EXPECT_THAT(outcome.failure->message, HasSubstr("at offset 3500"));
  EXPECT_EQ(outcome.outputs.size(), 1u);
}

TEST_P(EngineTest, PassesOnTheErrorsOfAStream) {
  std::string bytes = makeBytes(5 * pieceSize);
  Call call{.read = trickle(bytes),
            .write = [](std::string, bool) { return makeError("no room"); }};
  EXPECT_EQ(getError(engine.run("encode.hex", call)), "no room");
  call.read = [](llvm::MutableArrayRef<char>) { return makeError("no disk"); };
  EXPECT_EQ(getError(engine.run("encode.hex", call)), "no disk");
}

TEST_P(EngineTest, CompilesAnOpOnceForEachConfiguration) {
  const LibraryOpInfo &op = llvm::cantFail(engine.findOp("encode.hex"));
  Program plain = must(engine.loadOp(op, {}));
  auto isPlain = [&](bool uppercase) {
    Program other =
        must(engine.loadOp(op, {{.flags = {{"uppercase", uppercase}}}}));
    return &other.getEntry() == &plain.getEntry();
  };
  EXPECT_TRUE(isPlain(false));
  EXPECT_FALSE(isPlain(true));
}

TEST_P(EngineTest, ReadsAProgramsStatusAfterTheEngineIsGone) {
  Program program =
      must(must(engine.loadSource({source, "check"})).getProgram());
  engine = Engine();
  std::vector<uint32_t> words = {7, 9};
  Outcome outcome = must(program.run({{{"status", Argument::array(words)}}}));
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->message, "'status' reports code 7, detail 9");
}

TEST_P(EngineTest, NamesTheCauseOfARefusal) {
  std::vector<int32_t> offsets = {0, -1};
  std::vector<float> floats = {1};
  auto hash = [&](StringRef name, Argument argument) {
    Call call{{{"data", Argument::view("abc")}}};
    call.arguments[name] = std::move(argument);
    return getError(engine.run("hash.murmur3_32", call));
  };
  EXPECT_THAT(hash("sead", Argument::scalar(1)), HasSubstr("mean 'seed'"));
  EXPECT_EQ(hash("partial", Argument::scalar(1)),
            "'partial' is a flag, not an argument");
  EXPECT_EQ(hash("seed", Argument::view("")),
            "'seed' is a scalar, not a buffer");
  EXPECT_EQ(hash("seed", Argument::scalar(1ull << 32)),
            "'seed': 4294967296 does not fit in 32 bits");
  EXPECT_EQ(hash("seed", Argument::scalar(1.f)),
            "'seed': the data is f32, but this takes i32");
  EXPECT_EQ(hash("data", Argument::array(floats)),
            "'data': the data is f32, but this takes i8");
  EXPECT_EQ(hash("offsets", Argument::array(offsets)),
            "'offsets': element 1: -1 does not fit in u32");
  EXPECT_THAT(hash("offsets", Argument::view("12345")),
              HasSubstr("not a whole number of i32"));
  EXPECT_THAT(
      getError(engine.run("reduce.min", {{{"values", Argument::view("")}}})),
      HasSubstr("it is empty"));
  EXPECT_EQ(getError(engine.run("match.substring", {})),
            "the text 'pattern' is missing");
  EXPECT_THAT(getError(engine.run("sha256", {})),
              HasSubstr("did you mean 'hash.sha256'"));
}

TEST(EngineOnDeviceTest, RunsItsOwnBundle) {
  Engine engine;
  BundleBytes bundle = must(engine.compile({source, "check"}));
  Executable executable =
      must(engine.loadBundle({llvm::toStringRef(bundle), "check"}));
  std::vector<uint32_t> words = {0, 9};
  EXPECT_THAT(get<uint32_t>(must(executable.getProgram("check"))
                                .run({{{"status", Argument::array(words)}}}),
                            "status"),
              ElementsAre(0, 9));
}

TEST(EngineOnDeviceTest, ListsOpsWithNoDevice) {
  Engine engine({.device = "there is no such device"});
  EXPECT_THAT(engine.getOps(),
              testing::Contains(&llvm::cantFail(engine.findOp("sort.radix"))));
  EXPECT_TRUE(
      std::ranges::is_sorted(engine.getOps(), {}, &LibraryOpInfo::name));
  EXPECT_THAT(getError(engine.open()), HasSubstr("there is no such device"));
}
