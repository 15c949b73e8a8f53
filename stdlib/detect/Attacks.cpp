//===- Attacks.cpp - Signatures of attacks and of hidden code -------------===//

#include "Detectors.h"

#include "llvm/ADT/StringExtras.h"

namespace vyre::detect {

/// The signatures ignore case, and take punctuation as a URL may escape it too.
static std::vector<Signature>
spellWithEscapes(Pieces pieces, std::vector<Signature> signatures) {
  pieces.insert(pieces.end(), {{"SPACE", R"([\s+]|%20|%0[9ad]|/\*\*/)"},
                               {"QUOTE", R"(['"]|%2[27])"},
                               {"OPEN", R"(\(|%28)"},
                               {"CLOSE", R"(\)|%29)"},
                               {"EQUALS", "=|%3d"},
                               {"LESS", "<|%3c"},
                               {"COLON", ":|%3a"},
                               {"SEMICOLON", ";|%3b"},
                               {"SLASH", "/|%2f"}});
  for (Signature &signature : signatures)
    signature.regex.insert(0, "(?i)");
  return spell(pieces, std::move(signatures));
}

static std::vector<Signature> getSqlInjection() {
  return spellWithEscapes(
      {{"BREAK", R"((?:{QUOTE}|{CLOSE}|\d){SPACE}*)"},
       {"GAP", "(?:{SPACE}|{OPEN})+"},
       {"COMMENT", "--|#|%23"}},
      {{"union{GAP}(?:all{GAP})?select(?:{SPACE}|{OPEN})"},
       {R"({BREAK}(?:or|and|where|having){GAP}(?:not{GAP})?(?:\d+|{QUOTE}\w*{QUOTE}){SPACE}*)"
        R"((?:{EQUALS}|like{SPACE}|in{SPACE}){SPACE}*(?:\d|{QUOTE}|{OPEN}|[\w.]+{OPEN}))"},
       {R"({OPEN}select{SPACE}+(?:{OPEN}|case{SPACE}+when|count{OPEN}|\d|{QUOTE}))"},
       {R"(order{SPACE}+by{SPACE}+\d+{SPACE}*{COMMENT})"},
       {R"((?:(?:or|and|select|like){GAP}|{SEMICOLON}|\|\|))"
        R"((?:pg_sleep|benchmark|elt|make_set|extractvalue|updatexml|load_file){OPEN})"},
       {R"((?:or|and|select|like){GAP}sleep{OPEN}\d|waitfor{SPACE}+delay{SPACE}+{QUOTE})"},
       {R"({BREAK}{SEMICOLON}{SPACE}*(?:(?:drop{SPACE}+table|delete{SPACE}+from|select){SPACE}|exec{SPACE}+xp_))"},
       {R"(\w'{CLOSE}*--{SPACE}*$|information_schema\.|dbms_pipe\.receive_message|xp_cmdshell)"}});
}

static std::vector<Signature> getCommandInjection() {
  return spellWithEscapes(
      {{"JOIN", R"((?:[;|&`]|\$\(|%(?:3b|7c|26|60|0a)){BLANK}*)"},
       {"FOLDER", "(?:/usr)?/s?bin/"},
       {"BLANK", R"([ \t+]|%20|\$\{IFS\})"}},
      {{R"({JOIN}{FOLDER}(?:id|ls|cat|(?:ba)?sh|nc|ping|sleep)\b)"},
       {R"({JOIN}(?:whoami|ifconfig|ipconfig|netstat|systeminfo|uname{BLANK}+-a)\b)"},
       {R"({JOIN}(?:id|ls|dir){BLANK}*(?:[;|`]|$))"},
       {R"({JOIN}(?:ping{BLANK}+-?\w|sleep{BLANK}+\d|(?:ls|nc){BLANK}+-|dir{BLANK}+c:|)"
        R"((?:cat|type){BLANK}+(?:/etc/|c:)|(?:wget|curl){BLANK}+https?:))"},
       {R"(<!--#exec{BLANK}+cmd|\(\) \{ :; ?\};|/dev/tcp/\d|\$\{IFS\})"}});
}

static std::vector<Signature> getCrossSiteScripting() {
  return spellWithEscapes(
      {{"EVENT", "error|load|click|focus|blur|toggle|start|begin|(?:mouse|key|"
                 "pointer|animation)[a-z]+"}},
      {{R"({LESS}{SLASH}?script\b|{LESS}(?:iframe|embed|applet)(?:{SPACE}|{SLASH}))"},
       {R"((?:{SPACE}|{QUOTE}|{SLASH})on{EVENT}{SPACE}*{EQUALS})"},
       {R"((?:java|vb|live)script{COLON}\S|data{COLON}text{SLASH}html|{COLON}{SPACE}*expression{OPEN})"},
       {R"((?:alert|prompt|confirm)(?:{OPEN}(?:\d|{QUOTE}|{SLASH}|document\.|string\.)|`))"},
       {R"(document\.cookie)"}});
}

static std::vector<Signature> getExternalEntity() {
  return spellWithEscapes(
      {},
      {{R"({LESS}!entity{SPACE}+(?:(?:%|%25){SPACE}*)?[\w.:-]+{SPACE}+(?:system|public){SPACE}*{QUOTE})"},
       {R"({LESS}!doctype{SPACE}+[\w.:-]+{SPACE}+system{SPACE}*{QUOTE}(?:file|ftp|php|expect|jar){COLON})"},
       {R"({LESS}xi{COLON}include{SPACE}+(?:[^<>\n]*{QUOTE}{SPACE}+)*)"
        R"(href{EQUALS}{QUOTE}(?:file|https?){COLON})"}});
}

static std::vector<Signature> getRequestForgery() {
  return spellWithEscapes(
      {{"INTERNAL",
        R"(localhost|0|(?:127|10|0|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+)+|)"
        R"(0x7f[0-9a-fx.]*|0177[\d.]*|2130706433)"},
       {"AFTER_SCHEME", "{COLON}{SLASH}{2}"}},
      {{R"({EQUALS}[a-z]+{AFTER_SCHEME}(?:[\w.:-]+@)?(?:{INTERNAL}(?:[^\w.-]|\z)|\[[0:]*:1?\]))"},
       {R"({AFTER_SCHEME}(?:169\.254\.\d+\.\d+|metadata\.google\.internal))"},
       {R"((?:gopher|dict){AFTER_SCHEME}[\w.-]+{COLON}\d+)"}});
}

static std::vector<Signature> getLocalInclusion() {
  return spellWithEscapes(
      {{"SEPARATOR", R"([/\\]|%2f|%5c)"}},
      {{R"((?:php{COLON}{SLASH}{2}(?:filter|input)|(?:expect|phar|zip){COLON}{SLASH}{2}))"},
       {R"((?:{EQUALS}|\.\.|file{COLON}){SEPARATOR}+(?:etc{SEPARATOR}+(?:passwd|shadow|group|hosts)|)"
        R"(proc{SEPARATOR}+self{SEPARATOR}|var{SEPARATOR}+log{SEPARATOR}))"},
       {R"({SEPARATOR}(?:boot|win)\.ini|(?:\.\w+|passwd)%00)"}});
}

static std::vector<Signature> getRemoteInclusion() {
  return spellWithEscapes(
      {{"REMOTE", R"((?:https?|ftps?){COLON}{SLASH}{2})"}},
      {{R"([?&](?:file|page|path|dir|inc|include|template|module|root|\w+_(?:path|dir|root)){EQUALS})"
        R"((?:{REMOTE}|\\\\\w|data{COLON}))"},
       {R"({EQUALS}{REMOTE}[\w.:/%-]+\.(?:txt|php|inc)(?:\?(?:$|[\s&"])|%00))"}});
}

static std::vector<Signature> getPathTraversal() {
  return spellWithEscapes(
      {{"DOT", R"(\.|{HIDDEN_DOT})"},
       {"SEPARATOR", R"([/\\]|{HIDDEN_SEPARATOR})"},
       {"HIDDEN_DOT", "%(?:25)?2e|%c0%ae|%u002e|%uff0e"},
       {"HIDDEN_SEPARATOR", "%(?:25)?(?:2f|5c)|%c0%af|%c1%9c|%u221[56]"}},
      {{"(?:{DOT}{2,}{SEPARATOR}+){2,}"},
       {"(?:{DOT}{HIDDEN_DOT}|{HIDDEN_DOT}{DOT}){SEPARATOR}|{DOT}{2}{HIDDEN_"
        "SEPARATOR}"},
       {R"({EQUALS}{SEPARATOR}?\.\.{SEPARATOR}|/\.\.;/)"}});
}

static std::vector<Signature> getObfuscatedScript() {
  return {
      {R"(eval\(function\(p,a,c,k,e,[dr]\))"},
      {R"((?:eval|Function|document\.write)\(\s*(?:atob|unescape|decodeURIComponent|String\.fromCharCode)\()"},
      {R"(fromCharCode\((?:\s*\w+\s*,){8,})"},
      {R"(\b_0x[0-9a-f]{4,6}\b)"},
      {R"(['"](?:\\x[2-7][0-9A-Fa-f]|\\u00[2-7][0-9A-Fa-f]){8,})"},
      {R"(\(!!?\[\]\+\[\]\)\[|\$=~\[\];\$=\{)"}};
}

/// Sections' names are padded with zeros, which tells them from words of a
/// text.
static std::vector<Signature> getPackerMarks() {
  return {
      {R"(UPX[012]\x00{4}|UPX![\x00-\x1f]|This file is packed with the UPX)"},
      {R"(\.(?:aspack|petite|nsp[01]|vmp[01]|winlice|boom)\x00|\.(?:MPRESS[12]|themida|enigma[12]))"},
      {R"(PECompact2|MEW\x00F\x12\xd2\xc3|FSG!\x00)"}};
}

static std::vector<Signature> getKnownPlainTexts() {
  std::vector<Signature> signatures;
  for (std::string_view text :
       {"This program cannot be run in DOS mode",
        "This program must be run under Win", "kernel32.dll", "KERNEL32.dll",
        "GetProcAddress", "LoadLibrary", "/lib64/ld-linux", "powershell",
        "https://", "http://", "#!/bin/"}) {
    Signature &signature = signatures.emplace_back(
        Signature{.regex = "", .plain = uint8_t(text.front())});
    for (size_t i = 0; i + 1 < text.size(); ++i)
      signature.regex +=
          "\\x" + llvm::utohexstr(text[i] ^ text[i + 1], /*LowerCase=*/true,
                                  /*Width=*/2);
  }
  return signatures;
}

std::vector<Detector> getAttackDetectors() {
  return {{"sql_injection", getSqlInjection()},
          {"command_injection", getCommandInjection()},
          {"xss", getCrossSiteScripting()},
          {"xxe", getExternalEntity()},
          {"ssrf", getRequestForgery()},
          {"lfi", getLocalInclusion()},
          {"rfi", getRemoteInclusion()},
          {"path_traversal", getPathTraversal()},
          {"obfuscated_js", getObfuscatedScript()},
          {"packed_binary", getPackerMarks()},
          {"xor_single_byte", getKnownPlainTexts(), Validator::Encrypted,
           Subject::Differences}};
}

} // namespace vyre::detect
