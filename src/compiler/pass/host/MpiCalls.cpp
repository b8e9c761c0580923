#include "compiler/pass/host/MpiCalls.h"

#include "MpiRoles.h"
#include "compiler/pass/common/Accesses.h"

#include <llvm/ADT/StringExtras.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

/// In lower case, and less "MPI_". The nonblocking and persistent forms are
/// derived from these.
constexpr LibraryFunction MpiFunctions[] = {
    {"[bsr]?send", "Sctp--"},
    {"recv", "Rctp--z"},
    {"mrecv", "Rct-z"},
    {"sendrecv", "Sctp-Rctp--z"},
    {"sendrecv_replace", "Xctp-p--z"},
    {"p(send|recv)_init", "?-------P"},

    {"bcast", "BctrC"},
    {"reduce", "Sgct-rC"},
    {"allreduce|scan", "SRct--"},
    {"exscan", "SEct-C"},
    {"reduce_scatter", "SRut-C"},
    {"reduce_scatter_block", "SRbt-C"},
    {"reduce_local", "SXct-"},
    {"gather", "SctgntrC"},
    {"gatherv", "SctgvdtrC"},
    {"scatter", "sntRctrC"},
    {"scatterv", "svdtRctrC"},
    {"allgather", "SctRntC"},
    {"allgatherv", "SctRvdtC"},
    {"alltoall", "SntRntC"},
    {"alltoallv", "SvdtRvdtC"},
    {"alltoallw", "SvdTRvdTC"},
    {"neighbor_allgather", "SctRntN"},
    {"neighbor_allgatherv", "SctRvdtN"},
    {"neighbor_alltoall", "SntRntN"},
    {"neighbor_alltoallv", "SvdtRvdtN"},
    {"neighbor_alltoallw", "SvDTRvDTN"},

    {"pack", "SctO-o-"},
    {"unpack", "I-oRct-"},
    {"pack_external", "-SctO-a"},
    {"unpack_external", "-I-aRct"},

    {"file_write(_all|_shared|_ordered)?", "-Sctz"},
    {"file_write_at(_all)?", "--Sctz"},
    {"file_write_(all|ordered)_begin", "-Sct"},
    {"file_write_at_all_begin", "--Sct"},
    {"file_write_(all|at_all|ordered)_end", "---"},
    {"file_read(_all|_shared|_ordered)?", "-Rctz"},
    {"file_read_at(_all)?", "--Rctz"},
    {"file_read_(all|ordered)_begin", "-?--"},
    {"file_read_at_all_begin", "--?--"},
    {"file_read_(all|at_all|ordered)_end", "-?-"},

    {"put", "Sctp----"},
    {"rput", "Sctp----Q"},
    {"accumulate", "Sctp-----"},
    {"raccumulate", "Sctp-----Q"},
    {"get", "?-------"},
    {"rget", "Rctp----Q"},
    {"get_accumulate", "?--?--------"},
    {"rget_accumulate", "?--?--------Q"},
    // The backslashes keep these from being trigraphs.
    {"fetch_and_op", "?\?-----"},
    {"compare_and_swap", "?\?\?----"},
    {"win_create", "?-----"},
    {"win_allocate(_shared)?", "----?-"},
    {"win_attach", "-?-"},

    {"wait", "Wz"},
    {"test", "Wfz"},
    {"request_get_status", "wfz"},
    {"waitall", "#WZ"},
    {"testall", "#WfZ"},
    {"waitany", "#Wiz"},
    {"testany", "#Wifz"},
    {"(wait|test)some", "#WkjZ"},
    {"start", "A"},
    {"startall", "#A"},
    {"request_free", "F"},

    // The next functions take a buffer's address, and leave its contents alone.
    {"(get_)?address", "--"},
    {"f_sync_reg", "-"},
};

struct MpiFunction {
  /// As in the table, but with its 'i' or "_init".
  std::string Name;
  uint32_t Binding = 0;
};

/// C has names such as MPI_Send_c, and Fortran such as mpi_send_f08ts_large_.
std::optional<MpiFunction> mpiFunctionNamed(StringRef Name) {
  uint32_t Binding = 0;
  if (Name.consume_front("MPI_") || Name.consume_front("PMPI_") ||
      Name.consume_front("MPIX_")) {
    if (Name.empty() || !isUpper(Name[0]))
      return std::nullopt;
  } else if ((Name.consume_front("mpi_") || Name.consume_front("pmpi_")) &&
             Name.consume_back("_")) {
    Binding = mpi::ByReference;
    if (Name.consume_back("_large"))
      Binding |= mpi::HasLargeCounts;
    if (Name.consume_back("_f08ts") || Name.consume_back("_fts"))
      Binding |= mpi::HasDescriptors;
    Name.consume_back("_f08");
  } else {
    return std::nullopt;
  }
  if (Name.consume_back("_c"))
    Binding |= mpi::HasLargeCounts;
  return MpiFunction{Name.lower(), Binding};
}

/// Empty for a function that is not known.
std::string mpiRolesOf(StringRef Name) {
  if (const StringRef Roles = rolesIn(MpiFunctions, Name); !Roles.empty())
    return Roles.str();
  const bool IsPersistent = Name.consume_back("_init");
  StringRef Roles = IsPersistent ? rolesIn(MpiFunctions, Name)
                    : Name.consume_front("file_i")
                        ? rolesIn(MpiFunctions, ("file_" + Name).str())
                    : Name.consume_front("i") ? rolesIn(MpiFunctions, Name)
                                              : "";
  if (Roles.empty())
    return {};
  // The request takes the place of a status. A persistent collective has an
  // info argument before it.
  const bool HasStatus = Roles.consume_back("z");
  return Roles.str() + (!IsPersistent         ? HasStatus ? "q" : "Q"
                        : Roles.contains('p') ? "P"
                                              : "-P");
}

/// Fortran adds ierror, and the length of any string.
bool hasMpiArguments(const CallBase &Call, size_t Count, bool IsFortran) {
  if (IsFortran)
    return Call.arg_size() > Count &&
           std::all_of(Call.arg_begin(), Call.arg_begin() + Count + 1,
                       [](const Use &Given) {
                         return Given->getType()->isPointerTy();
                       });
  return Call.arg_size() == Count && Call.getType()->isIntegerTy() &&
         all_of(Call.args(), [](const Use &Given) {
           return Given->getType()->isIntOrPtrTy();
         });
}

} // namespace

bool checkMpiCall(CallBase &Call, StringRef LinkerName, HookCaller Hook) {
  const auto Callee = mpiFunctionNamed(LinkerName);
  const std::string Roles = Callee ? mpiRolesOf(Callee->Name) : "";
  if (Roles.empty())
    return false;
  if (Roles.find_first_not_of('-') == std::string::npos)
    return true;
  const bool IsFortran = Callee->Binding & mpi::ByReference;
  const size_t Status = Roles.find_first_of("zZ");
  if (!hasMpiArguments(Call, Roles.size(), IsFortran) ||
      (Status != std::string::npos &&
       !Call.getArgOperand(Status)->getType()->isPointerTy()))
    return false;

  IRBuilder<> At(&*Call.getFunction()->getEntryBlock().begin());
  Type *Word = At.getInt64Ty();
  Value *Words = At.CreateAlloca(ArrayType::get(Word, Roles.size() + 1));
  const auto WordAt = [&](size_t Index) {
    return At.CreateConstGEP1_64(Word, Words, Index);
  };
  const auto Store = [&](Value *Given, size_t Index) {
    At.CreateStore(Given->getType()->isPointerTy()
                       ? At.CreatePtrToInt(Given, Word)
                       : At.CreateSExt(Given, Word),
                   WordAt(Index));
  };
  At.SetInsertPoint(&Call);
  for (size_t Index = 0; Index < Roles.size() + IsFortran; ++Index)
    Store(Call.getArgOperand(Index), Index);
  std::string Name = Callee->Name;
  Name[0] = toUpper(Name[0]);
  const std::array<Value *, 3> Arguments{
      At.CreateGlobalString("MPI_" + Name + ":" + Roles, "ompxray_roles"),
      Words, At.getInt32(Callee->Binding)};
  Hook(&Call, "mpi_call", Arguments);
  if (Status != std::string::npos)
    Call.setArgOperand(Status, At.CreateLoad(At.getPtrTy(), WordAt(Status)));

  Instruction *After = afterReturnOf(Call);
  At.SetInsertPoint(After);
  if (!IsFortran)
    Store(&Call, Roles.size());
  Hook(After, "mpi_returned", Arguments);
  return true;
}

} // namespace ompxray::pass
