// Deflate without matches: a Huffman code for the bytes themselves. On noise it is as small as what the libraries give,
// and several times as quick. Its output is the same on every machine.
#pragma once

#include "pipeline/platform/bytes.h"

namespace normbake {

/// Appends what `Deflater::piece` promises: one coded block, or stored blocks where those are smaller.
/// The code is fitted to about `sample_bytes` of `in`, and has a word for the bytes that the sample missed too.
void append_literals(ByteSpan in, size_t sample_bytes, bool ends_stream, Bytes& out);

}  // namespace normbake
