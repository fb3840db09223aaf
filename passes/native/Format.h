// What a binary from `hone cc` holds besides its machine code. docs/plugins.md describes it.
//
// Users keep these binaries, so nothing here may change. A new layout gets a new `version`, and
// the readers go on accepting this one.
#pragma once

#include <cstdint>
#include <span>

namespace hone::native {

/// The type of each ELF note.
inline constexpr uint32_t version = 1;
/// The owner of each ELF note, with its padding.
inline constexpr char noteOwner[8] = "hone";

/// A binary's constructor opens this library, and calls `void *attach(const void *inBinary)`. Its
/// destructor calls the result, if that isn't null, as `void detach(const void *inBinary)`.
inline constexpr char agentLibrary[] = "libhone-agent.so.1", agentEntry[] = "hone_agent_attach";

/// On a function that no tier may prepare again.
inline constexpr char preparedTag[] = "hone-prepared";
/// On a function that runs one of another's loops from its header. It takes the loop's inputs and
/// then a frame, and returns the number of the exit taken, with the outputs in the frame. It may
/// instead return 0 after any whole number of trips, with the header's phis in the frame.
inline constexpr char loopTag[] = "hone-loop";
/// On each argument that starts one of those phis.
inline constexpr char carriedTag[] = "hone-carried";
/// Metadata on each of those phis: its offset in the frame.
inline constexpr char frameOffsetTag[] = "hone.frame.offset";

/// Counts from its own address, so the dynamic linker has nothing to relocate.
template <typename Target> struct Offset {
  int32_t bytes;

  Target *get() const {
    return reinterpret_cast<Target *>(reinterpret_cast<intptr_t>(this) + bytes);
  }
};

/// What native code does at a site. It reads this byte there, and unless told to, writes nothing.
enum class Gate : int8_t { Redirect = -1, Closed = 0, Count = 1 };

/// One translation unit. Its globals are numbered in the order of `Module::global_values`, without
/// those whose names start with "llvm.".
struct Unit {
  /// Compressed with zstd.
  Offset<const uint8_t> bitcode;
  uint32_t storedSize, bitcodeSize;
  /// Each has an element for each site. A redirected site goes to the code in its slot.
  Offset<Gate> gates;
  Offset<uint32_t> counts;
  Offset<void *> slots;
};

inline constexpr uint32_t noGlobal = UINT32_MAX;

/// A function's entry, which comes first, or one of its loops. Parents come before children.
struct Site {
  uint32_t parent;
  /// Roughly the instructions that run for each count, those of other sites aside.
  uint32_t weight;
  /// The function that stands for it in the IR, or `noGlobal` if it can only count.
  uint32_t global;
  /// That function's number of instructions.
  uint32_t size;
};

/// How the native code of a function, or the contents of a constant, reach a global.
struct Reference {
  enum class Kind : uint32_t {
    /// `target` is its address.
    Direct,
    /// `target` is a word that holds its address.
    Indirect,
    /// `target` is good only for calling it.
    Call,
  };
  uint32_t global;
  Kind kind;
  Offset<char> target;
};

enum class NoteKind : uint32_t {
  Definition,
  Unwinder,
  /// The executable has its own meaning for one of the C library's names. There is no more to it.
  Shadow,
};

/// The note of a definition that the IR holds. The linker keeps it only if it keeps the definition.
struct Definition {
  NoteKind kind;
  Offset<const Unit> unit;
  uint32_t global;
  Offset<char> address;
  /// From `address`: the code after the gate, and the code that counts a call and then runs that.
  int32_t body, countedBody;
  /// Whether no other object touches it, at either end.
  uint32_t isIsolated;
  uint32_t firstSite, siteCount, referenceCount;

  std::span<const Site> sites() const {
    return {reinterpret_cast<const Site *>(this + 1), siteCount};
  }
  std::span<const Reference> references() const {
    return {reinterpret_cast<const Reference *>(sites().data() + siteCount), referenceCount};
  }
};

/// Says which `_Unwind_Resume` the binary uses, if any.
struct Unwinder {
  NoteKind kind;
  Offset<void *const> address;
};

} // namespace hone::native
