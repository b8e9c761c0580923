// What MPI's functions do with their arguments, in the letters of
// device/MpiRoles.h.
#pragma once

#include "MpiRoles.h"
#include "compiler/roles/Roles.h"

#include <optional>

namespace ompxray::roles {

/// In lower case, and less "MPI_". The nonblocking and persistent forms are
/// derived from these.
inline constexpr Function MpiFunctions[] = {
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
  std::string Roles;
  uint32_t Binding = 0;

  /// What the hooks are given.
  std::string description() const {
    return "MPI_" + std::string(1, static_cast<char>(Name[0] - 'a' + 'A')) +
           Name.substr(1) + ":" + Roles;
  }
};

inline bool takeFront(std::string_view &Text, std::string_view Front) {
  const bool Has = Text.starts_with(Front);
  Text.remove_prefix(Has ? Front.size() : 0);
  return Has;
}
inline bool takeBack(std::string_view &Text, std::string_view Back) {
  const bool Has = Text.ends_with(Back);
  Text.remove_suffix(Has ? Back.size() : 0);
  return Has;
}

/// Empty for a function that is not known.
inline std::string mpiRolesOf(std::string_view Name) {
  if (const std::string_view Roles = rolesIn(MpiFunctions, Name);
      !Roles.empty())
    return std::string(Roles);
  const bool IsPersistent = takeBack(Name, "_init");
  std::string_view Roles =
      IsPersistent ? rolesIn(MpiFunctions, Name)
      : takeFront(Name, "file_i")
          ? rolesIn(MpiFunctions, "file_" + std::string(Name))
      : takeFront(Name, "i") ? rolesIn(MpiFunctions, Name)
                             : "";
  if (Roles.empty())
    return {};
  // The request takes the place of a status. A persistent collective has an
  // info argument before it.
  const bool HasStatus = takeBack(Roles, "z");
  return std::string(Roles) + (!IsPersistent ? HasStatus ? "q" : "Q"
                               : Roles.find('p') != std::string_view::npos
                                   ? "P"
                                   : "-P");
}

/// C has names such as MPI_Send_c, and Fortran such as mpi_send_f08ts_large_.
/// Empty for a function that is not known.
inline std::optional<MpiFunction> mpiFunctionNamed(std::string_view Name) {
  const auto IsUpper = [](char Letter) {
    return Letter >= 'A' && Letter <= 'Z';
  };
  MpiFunction Found;
  if (takeFront(Name, "MPI_") || takeFront(Name, "PMPI_") ||
      takeFront(Name, "MPIX_")) {
    if (Name.empty() || !IsUpper(Name[0]))
      return std::nullopt;
  } else if ((takeFront(Name, "mpi_") || takeFront(Name, "pmpi_")) &&
             takeBack(Name, "_")) {
    Found.Binding = mpi::ByReference;
    if (takeBack(Name, "_large"))
      Found.Binding |= mpi::HasLargeCounts;
    if (takeBack(Name, "_f08ts") || takeBack(Name, "_fts"))
      Found.Binding |= mpi::HasDescriptors;
    takeBack(Name, "_f08");
  } else {
    return std::nullopt;
  }
  if (takeBack(Name, "_c"))
    Found.Binding |= mpi::HasLargeCounts;
  for (const char Letter : Name)
    Found.Name +=
        IsUpper(Letter) ? static_cast<char>(Letter - 'A' + 'a') : Letter;
  Found.Roles = mpiRolesOf(Found.Name);
  return Found.Roles.empty() ? std::nullopt : std::optional(Found);
}

} // namespace ompxray::roles
