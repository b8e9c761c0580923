// Which bytes a call of MPI sends and receives, by the rules of the standard.
#pragma once

#include "frontends/rebuilt/MpiCall.h"
#include "frontends/rebuilt/MpiDatatypes.h"

namespace ompxray::mpi {

/// Elements of one datatype, in a row.
struct Block {
  /// In bytes, from the buffer's address.
  std::int64_t Offset, Count;
  std::shared_ptr<const Footprint> Element;
};

/// The part of one buffer that a call sends, or receives into.
struct Message {
  static constexpr std::uint64_t Whole = ~std::uint64_t{0};

  Buffer In;
  std::vector<Block> Blocks;

  /// Around all its bytes.
  AddressRange hull() const;

  /// Calls Visit(AddressRange, std::uint64_t ElementSize) for each run among
  /// its first Bytes bytes.
  void forEachRun(std::uint64_t Bytes, auto Visit) const {
    for (const auto &[Offset, Count, Element] : Blocks) {
      const bool IsDense = Element->isDense();
      for (std::int64_t Index = 0; Index < (IsDense ? 1 : Count); ++Index)
        for (const auto &[Begin, Size] : Element->Runs) {
          if (!Bytes)
            return;
          const std::uint64_t Taken =
              std::min(Bytes, IsDense ? Size * Count : Size);
          Bytes -= Taken;
          forEachPlace({Offset + Index * Element->Extent + Begin, Taken},
                       Size <= 16 ? Size : 4, Visit);
        }
    }
  }

private:
  /// Run counts from the start of the buffer.
  void forEachPlace(AddressRange Run, std::uint64_t ElementSize,
                    auto &Visit) const {
    if (In.Slice.empty())
      return Visit(AddressRange{In.Begin + Run.Begin, Run.Size}, ElementSize);
    const std::uint64_t Step = In.Slice[0].Size;
    for (Address At = Run.Begin; At < Run.end() && At / Step < In.Slice.size();
         At += Step - At % Step)
      Visit(AddressRange{In.Slice[At / Step].Begin + At % Step,
                         std::min(Step - At % Step, Run.end() - At)},
            ElementSize);
  }
};

struct Messages {
  std::vector<Message> Sent, Received;
  /// The buffers whose bytes are not known, and which MPI may read or write.
  struct Unknown {
    Address Begin;
    bool MayBeWritten;
  };
  std::vector<Unknown> Unfollowed;
};

/// For before the call. MPI is asked nothing about a count, a datatype or an
/// array that the standard ignores at this rank, since it may be meaningless.
/// A packed buffer is left out.
Messages messagesOf(const Call &Made);

/// For after MPI_Pack or MPI_Unpack, which has moved on from position Before.
Messages packedBytesOf(const Call &Made, std::int64_t Before);

} // namespace ompxray::mpi
