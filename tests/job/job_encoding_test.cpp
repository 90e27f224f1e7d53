#include "pipeline/job/document.h"
#include "pipeline/text/unicode.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using JobEncoding = Workspace;

TEST_F(JobEncoding, EveryUnicodeEncodingLoadsWithLoneReturnsAndNoBreakSpaces) {
  for (const std::string mark : {"", "\ufeff"}) {
    write_text("utf8.yaml", mark + "jobs:\r\u00a0\u00a0input:\u00a0\u010d\u0a0d\U0001f30d.png\r");
    for (const std::string encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
      ok("iconv -f UTF-8 -t " + encoding + " utf8.yaml > job.yaml");
      const Value::Ptr root = parse_document(read_text("job.yaml"), "job.yaml");
      const Value::Entry& input = root->entries.at(0).value->entries.at(0);
      EXPECT_EQ(input.key, "input") << encoding;
      EXPECT_EQ(input.value->text, "\u010d\u0a0d\U0001f30d.png") << encoding;
    }
  }
}

TEST_F(JobEncoding, ALoneSurrogateIsReplacedAndHalfACharacterDropped) {
  const std::string bytes{'a', 0, 0, '\xdc', 'b', 0, '\n'};
  EXPECT_EQ(as_utf8(bytes), "a\ufffdb");
}

}  // namespace
}  // namespace normbake::test
