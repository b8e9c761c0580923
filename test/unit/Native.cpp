// What is known of CUDA's and HIP's kernels and memory.
#include "Catch.h"
#include "frontends/libomptarget/abi/VisibleDevices.h"
#include "model/NativeAllocations.h"
#include "symbols/CodeObject.h"
#include "symbols/Cubin.h"
#include "symbols/KernelNames.h"

#include <cstring>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

using namespace ompxray;

namespace {

std::vector<std::byte> codeObjectOfVersion(int Version) {
  const auto Metadata = nlohmann::json::to_msgpack(nlohmann::json::parse(R"(
    {"amdhsa.kernels": [{".name": "fill", ".args": [
      {".offset": 0, ".size": 4, ".value_kind": "by_value"},
      {".offset": 8, ".size": 8, ".value_kind": "global_buffer"},
      {".offset": 16, ".size": 4, ".value_kind": "hidden_block_count_x"}]}]})"));
  struct {
    Elf64_Ehdr File;
    Elf64_Phdr Notes;
    Elf64_Nhdr Note;
    std::array<std::uint8_t, 300> Contents;
  } Image{};
  std::memcpy(Image.File.e_ident, ELFMAG, SELFMAG);
  Image.File.e_ident[EI_CLASS] = ELFCLASS64;
  Image.File.e_ident[EI_DATA] = ELFDATA2LSB;
  Image.File.e_ident[EI_VERSION] = EV_CURRENT;
  Image.File.e_ident[EI_ABIVERSION] = Version - 2;
  Image.File.e_phoff = sizeof Image.File;
  Image.File.e_phnum = 1;
  Image.Notes = {.p_type = PT_NOTE,
                 .p_offset = sizeof Image.File + sizeof Image.Notes,
                 .p_filesz = sizeof Image.Note + (Metadata.size() + 3) / 4 * 4};
  Image.Note = {0, static_cast<unsigned>(Metadata.size()), 32};
  std::ranges::copy(Metadata, Image.Contents.begin());
  const auto Bytes = as_bytes(std::span(&Image, 1));
  return {Bytes.begin(), Bytes.end()};
}

} // namespace

TEST_CASE("a code object gives the parameters that the program passes") {
  const ParameterLayout Layout =
      readCodeObject(codeObjectOfVersion(5)).Kernels.at("fill");
  REQUIRE(Layout.size() == 2);
  CHECK_FALSE(Layout[0].IsPointer);
  CHECK(Layout[1].IsPointer);
  CHECK(Layout[1].Offset == 8);
}

TEST_CASE("a code object that cannot be read says why") {
  std::vector<std::byte> Image = codeObjectOfVersion(9);
  CHECK(readCodeObject(Image).Problem ==
        "their code object has version 9, and ompxray knows 3 to 6");
  Image = codeObjectOfVersion(4);
  CHECK(readCodeObject(std::span(Image).first(150)).Problem ==
        "their code object is damaged");
  CHECK(readCodeObject({}).Problem ==
        "their code object has an unknown format");
  CHECK(rc::check([&Image] {
    std::vector<std::byte> Damaged = Image;
    Damaged[*rc::gen::inRange<std::size_t>(0, Image.size())] =
        std::byte{*rc::gen::arbitrary<std::uint8_t>()};
    RC_ASSERT(readCodeObject(Damaged).Kernels.size() <= 1U);
    RC_ASSERT(Cubin(Damaged).placeAt(0, 0) == Place{});
  }));
}

TEST_CASE("device functions read as in the source") {
  const std::string Region = "__omp_offloading_fd_1a__Z6forallIiEvT__l13";
  CHECK(describeDeviceFunction(Region, "forall.h") ==
        "target region in forall<...> at forall.h:13");
  CHECK(describeDeviceFunction(Region + "_debug___omp_outlined_debug__", "") ==
        "parallel region of target region in forall<...> at line 13");
  CHECK(describeDeviceFunction("$_Z4mainv$_Z5twicei", "") == "twice(int)");
  CHECK(describeDeviceFunction("__omp_offloading_1_2__Z3runIZ4mainE3$_0EvT__l5",
                               "") == "target region in run<...> at line 5");
  CHECK(parameterTypesIn("_Z5applyIZ4mainEUliiE_EvPdT_") ==
        std::vector<std::string>{"double*", "main::{lambda(int, int)#1}"});
  CHECK(parameterTypesIn("smooth").empty());
}

TEST_CASE("a native allocation replaces those that it overlaps") {
  NativeAllocations All;
  All.add({.Range = {100, 50}});
  All.add({.Range = {200, 50}});
  All.add({.Range = {120, 90}});
  CHECK_FALSE(All.find(100));
  CHECK_FALSE(All.find(220));
  CHECK_FALSE(All.release({121, 1}, nullptr));
  CHECK(All.release({120, 1}, nullptr));
  CHECK_FALSE(All.find(130));
  CHECK(All.findFreed(130));
}

TEST_CASE("HIP numbers only the GPUs that it is shown") {
  const auto Ordinals = [](const char *List) {
    setenv("HIP_VISIBLE_DEVICES", List, 1);
    const std::array Found{hipOrdinalOf(0), hipOrdinalOf(1), hipOrdinalOf(2)};
    unsetenv("HIP_VISIBLE_DEVICES");
    return Found;
  };
  CHECK(Ordinals("2,0") == std::array{1, -1, 0});
  CHECK(Ordinals("1,1,2,x,0") == std::array{-1, 0, 1});
  CHECK(Ordinals("GPU-4f") == std::array{0, 1, 2});
}
