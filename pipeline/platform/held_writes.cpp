#include "pipeline/platform/held_writes.h"

namespace normbake {
namespace {

bool is_within(ByteSpan part, ByteSpan whole) {
  constexpr std::less_equal<> kNotAfter;  // unlike <=, it orders pointers into different buffers
  return kNotAfter(whole.data(), part.data()) && kNotAfter(part.data() + part.size(), whole.data() + whole.size());
}

}  // namespace

void HeldWrites::start(ByteSpan lasting) {
  lasting_ = lasting;
  copies_.resize(0);
  writes_.clear();
}

void HeldWrites::add(uint64_t offset, ByteSpan bytes) {
  if (bytes.empty()) return;
  const bool is_copied = !is_within(bytes, lasting_);
  const size_t begin = is_copied ? copies_.size() : static_cast<size_t>(bytes.data() - lasting_.data());
  if (is_copied) copies_.append(bytes);
  if (!writes_.empty()) {
    Write& last = writes_.back();
    const bool continues_in_memory = last.is_copied == is_copied && last.begin + last.size == begin;
    if (continues_in_memory && last.offset + last.size == offset) {
      last.size += bytes.size();
      return;
    }
  }
  writes_.push_back({.offset = offset, .is_copied = is_copied, .begin = begin, .size = bytes.size()});
}

void HeldWrites::for_each(const std::function<void(uint64_t offset, ByteSpan bytes)>& visit) const {
  for (const Write& write : writes_) {
    const ByteSpan buffer = write.is_copied ? copies_.view() : lasting_;
    visit(write.offset, buffer.subspan(write.begin, write.size));
  }
}

}  // namespace normbake
