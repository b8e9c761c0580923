// The strings and tables that compilers leave in a binary.
#include "Catch.h"
#include "frontends/libomptarget/abi/Abi.h"
#include "frontends/libomptarget/abi/OffloadEntries.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "support/Demangle.h"
#include "symbols/KernelNames.h"

#include <rapidcheck.h>

using namespace ompxray;

TEST_CASE("locations") {
  CHECK(parseLocation(";a;b.c;main;12;1;;") == Place{"a;b.c", 12, "main"});
  CHECK(parseLocation(";unknown;unknown;0;0;;") == Place{});
  CHECK(parseLocation("garbage") == Place{});
}

TEST_CASE("item names of clang and flang") {
  CHECK(parseItemName(";p[0:n];a.c;3;9;;") ==
        Variable{"p[0:n]", {"a.c", 3, ""}});
  CHECK(parseItemName(";s.f;a.c;3;9;;") == Variable{"s.f", {"a.c", 3, ""}});
  CHECK(parseItemName(";/x/a.F90;p%flux;3;9;;") ==
        Variable{"p%flux", {"/x/a.F90", 3, ""}});
  CHECK(parseItemName(";a.f90;b(lbound(b,dim=1,kind=8):size(b,dim=1,kind=8)+"
                      "lbound(b,dim=1,kind=8)-1_8);3;9;;") ==
        Variable{"b(lbound(b,1):ubound(b,1))", {"a.f90", 3, ""}});
  CHECK_FALSE(parseItemName(";a.f90;unknown;3;9;;"));
  CHECK_FALSE(parseItemName(";unknown;unknown;0;0;;"));
}

TEST_CASE("the parts of a list item") {
  CHECK(Variable("s.rows[i][first:count]").Parts ==
        ListItem{"s", "s.rows[i]", "first", "count", true, true});
  CHECK(Variable("p[:n[0]]").Parts ==
        ListItem{"p", "p", "", "n[0]", false, true});
  CHECK(Variable("a[s.i]").Parts ==
        ListItem{.Root = "a", .Base = "a[s.i]", .IsSubscripted = true});
  CHECK(Variable("d%v").Parts ==
        ListItem{.Root = "d", .Base = "d%v", .HasMember = true});
}

TEST_CASE("kernel names") {
  CHECK(parseKernelName("__omp_offloading_fd_1a_my_loop_l14") ==
        Place{"", 14, "my_loop"});
  CHECK(parseKernelName("__omp_offloading_fd_1a__ZN4Mesh4fillEi_l7_1") ==
        Place{"", 7, "Mesh::fill"});
  CHECK(parseKernelName("other") == Place{});
}

TEST_CASE("no string upsets the parsers") {
  CHECK(rc::check([] {
    const auto Text = *rc::gen::container<std::string>(
        rc::gen::elementOf(std::string(";;;_l1a<(")));
    RC_ASSERT(parseLocation(Text).File.size() <= Text.size());
    RC_ASSERT(parseItemName(Text).value_or(Variable{}).Name.size() <=
              Text.size());
    RC_ASSERT(parseKernelName("__omp_offloading_" + Text).File.empty());
  }));
}

TEST_CASE("function names are shortened") {
  CHECK(shortFunctionName("void ns::forall<main::$_0>(int, main::$_0)") ==
        "ns::forall<...>");
  CHECK(shortFunctionName("Mesh::fill(double*) const") == "Mesh::fill");
  CHECK(shortFunctionName("(anonymous namespace)::step(int)") == "step");
  CHECK(shortFunctionName("main::$_0::operator()(int) const") ==
        "main::$_0::operator()");
  CHECK(shortFunctionName("char const* name(int)") == "name");
  CHECK(shortFunctionName("step(int) [clone .isra.0]") == "step");
  CHECK(demangle("i") == "i");
}

TEST_CASE("both entry layouts, starting with a requires entry") {
  int Global = 0;
  const std::vector<abi::EntryOfLlvm19> Old{
      {nullptr, ".requires", 0, abi::RequiresEntry, abi::RequiresSharedMemory},
      {&Global, "g", 4, 0, 0}};
  const std::vector<abi::EntryOfLlvm20> New{
      {0, 1, 1, abi::RequiresEntry, nullptr, ".requires", 0,
       abi::RequiresSharedMemory, nullptr},
      {0, 1, 2, 0, &Global, "of CUDA", 4, 0, nullptr},
      {0, 1, 1, 0, &Global, "g", 4, 0, nullptr}};
  for (const auto Bytes :
       {as_bytes(std::span(Old)), as_bytes(std::span(New))}) {
    const OffloadEntries Table = readOffloadEntries(Bytes);
    CHECK(Table.RequiresSharedMemory);
    REQUIRE(Table.Entries.size() == 1);
    CHECK(Table.Entries[0].LinkerName == "g");
    CHECK(Table.Entries[0].Host == AddressRange{addressOf(&Global), 4});
  }
  CHECK(readOffloadEntries({}).Entries.empty());
}
