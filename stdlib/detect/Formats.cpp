//===- Formats.cpp - Detectors of things that have a standard form --------===//

#include "Detectors.h"

namespace vyre::detect {

std::vector<Signature> spell(const Pieces &pieces,
                             std::vector<Signature> signatures) {
  for (Signature &signature : signatures) {
    for (const auto &[name, text] : pieces) {
      std::string mark = "{" + std::string(name) + "}";
      for (size_t at; (at = signature.regex.find(mark)) != std::string::npos;)
        signature.regex.replace(at, mark.size(), "(?:" + text + ")");
    }
  }
  return signatures;
}

/// RFC 4291's text form. `::` stands for at least one group. If it has no group
/// on one side, `edge` must hold there; otherwise `end` must hold last.
static std::string spellIpv6(const std::string &edge, const std::string &end) {
  auto repeat = [](const std::string &part, unsigned least, unsigned most) {
    return "(?:" + part + "){" + std::to_string(least) + "," +
           std::to_string(most) + "}";
  };
  std::string choices = end + "(?:{GROUP}:){6}(?:{IPV4}|{GROUP}:{GROUP})" + end;
  for (unsigned before = 0; before < 8; ++before) {
    choices += "|" +
               (before ? end + repeat("{GROUP}:", before, before) + ":"
                       : edge + "::") +
               "(?:";
    if (before < 6)
      choices += repeat("{GROUP}:", 0, 5 - before) + "{IPV4}" + end + "|";
    if (before < 7)
      choices += repeat("{GROUP}:", 0, 6 - before) + "{GROUP}" + end + "|";
    choices += edge + ")";
  }
  return choices;
}

static Pieces getAddressPieces() {
  return {{"BOUNDED_IPV6", spellIpv6(R"(\B)", R"(\b)")},
          {"IPV6", spellIpv6("", "")},
          {"IPV4", R"({OCTET}(?:\.{OCTET}){3})"},
          {"OCTET", R"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"},
          {"GROUP", "{HEX}{1,4}"},
          {"HEX", "[0-9A-Fa-f]"}};
}

static std::vector<Signature> getMagics() {
  return {
      {R"(\A(?:MZ|#! ?/))"},
      {R"(\x7fELF[\x01\x02]{2}\x01|\x00asm\x01\x00{3}|\xca\xfe\xba\xbe)"},
      {R"([\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf])"},
      {R"(\x89PNG\r\n\x1a\n|GIF8[79]a|\xff\xd8\xff[\xdb\xe0-\xef\xfe])"},
      {R"(OggS\x00|(?s)RIFF....(?:WAVE|WEBP|AVI ))"},
      {R"(%PDF-[12]\.\d|\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1|SQLite format 3\x00)"},
      {R"(PK\x03\x04|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07\x01?\x00|ustar(?:\x0000|  \x00))"},
      {R"(\x1f\x8b\x08[\x00-\x1f]|BZh[1-9]1AY&SY|\xfd7zXZ\x00)"},
      {R"(\x28\xb5\x2f\xfd|\x04\x22\x4d\x18)"}};
}

/// RFC 5321, section 4.1.2.
static std::vector<Signature> getMailbox() {
  Pieces pieces = {
      {"LOCAL", R"({ATOM}(?:\.{ATOM})*|"(?:[ !#-\[\]-~]|\\[ -~])*")"},
      {"ATOM", R"([A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+)"},
      {"LABEL", "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?"}};
  return spell(
      getAddressPieces(),
      spell(
          pieces,
          {{R"({LOCAL}@(?:{LABEL}(?:\.{LABEL})*|\[(?:{IPV4}|(?i:IPv6):{IPV6})\]))"}}));
}

/// RFC 3986, for a URI that has an authority.
static std::vector<Signature> getUri() {
  Pieces pieces = {
      {"AUTHORITY", R"((?:(?:{PLAIN}|:)*@)?{HOST}(?::\d*)?)"},
      {"HOST", R"(\[(?:{IPV6}|[vV]{HEX}+\.[\w.~!$&'()*+,;=:-]+)\]|{PLAIN}+)"},
      {"PATH", "/(?:{PLAIN}|[:@/])*"},
      {"QUERY", "(?:{PLAIN}|[:@/?])*"},
      {"PLAIN", R"([\w.~!$&'()*+,;=-]|%{HEX}{2})"}};
  return spell(
      getAddressPieces(),
      spell(pieces,
            {{R"([A-Za-z][A-Za-z0-9+.-]*://(?:{AUTHORITY}{PATH}?|{PATH}))"
              R"((?:\?{QUERY})?(?:#{QUERY})?)"}}));
}

/// The decoys take what would be an address but for having more to it.
static std::vector<Signature> getIpv6() {
  std::vector<Signature> signatures = {
      {"(?:{HEX}|:)*(?::::|::{HEX}(?:{HEX}|:)*::)(?:{HEX}|:)*",
       /*isDecoy=*/true},
      {R"(\b{HEX}+(?::{HEX}+){8,}\b)", /*isDecoy=*/true}};
  for (unsigned before = 0; before <= 8; ++before) {
    std::string groups =
        before ? R"(\b(?:{HEX}+:){)" + std::to_string(before) + "}" : ":";
    signatures.push_back(
        {groups + (before < 8
                       ? "(?::{HEX}+){" + std::to_string(8 - before) + R"(,}\b)"
                       : ":(?:{HEX}|:)*"),
         /*isDecoy=*/true});
  }
  signatures.push_back({"{BOUNDED_IPV6}"});
  return spell(getAddressPieces(), signatures);
}

/// The compact forms of RFC 7515 and RFC 7516. The header starts as a JSON
/// object does, and has `"alg"` at one of its three alignments in base64url.
static std::vector<Signature> getToken() {
  Pieces pieces = {{"HEADER", "(?:eyJhbGci|e[wy]{DIGIT}{2}{QUAD}*{ALG}){PART}"},
                   {"ALG", "ImFsZy[I-L]{DIGIT}|{DIGIT}[CSiy]JhbGci|"
                           "{DIGIT}{2}[AEIMQUYcgkosw048]iYWxnI[g-v]{DIGIT}{2}"},
                   {"BAD_PART", R"({QUAD}*{DIGIT}(?:[^\w-]|\z))"},
                   {"PART", "{QUAD}*(?:{DIGIT}{2,3})?"},
                   {"QUAD", "{DIGIT}{4}"},
                   {"DIGIT", R"([\w-])"}};
  return spell(pieces,
               {{R"(\b{HEADER}\.{PART}\.(?:(?:{PART}\.){2})?{BAD_PART})",
                 /*isDecoy=*/true},
                {R"(\b{HEADER}\.{PART}\.(?:(?:{PART}\.){2})?{PART})"}});
}

/// RFC 7468, in its lax grammar.
static std::vector<Signature> getPem() {
  return spell(
      {{"LABEL", "(?:[!-,.-~](?:[ -]?[!-,.-~])*)?"}},
      {{R"(-----BEGIN {LABEL}-----[A-Za-z0-9+/\s]*(?:=\s*){0,2}-----END {LABEL}-----)"}});
}

std::vector<Detector> getFormatDetectors() {
  Pieces addresses = getAddressPieces();
  return {{"file_magic", getMagics()},
          {"base64_run", {{"[A-Za-z0-9+/]{32,}={0,2}"}}},
          {"hex_run", {{"[0-9A-Fa-f]{32,}"}}},
          {"high_entropy_window", {}, Validator::None, Subject::Windows},
          {"email", getMailbox(), Validator::MailboxLengths},
          {"url", getUri()},
          {"uuid",
           spell(addresses, {{R"(\b{HEX}{8}(?:-{HEX}{4}){3}-{HEX}{12}\b)"}})},
          {"ipv4", spell(addresses, {{R"(\d+(?:\.\d+){4,})", /*isDecoy=*/true},
                                     {R"(\b{IPV4}\b)"}})},
          {"ipv6", getIpv6()},
          {"jwt", getToken()},
          {"pem_block", getPem(), Validator::SameLabel}};
}

} // namespace vyre::detect
