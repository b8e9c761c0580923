"""Spack's recipe. It builds the committed state of the checkout that it lies in."""

from __future__ import annotations

from pathlib import Path

from spack.package import depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Ompxray(CMakePackage):
    """Names the mapping mistakes of OpenMP offload and OpenACC programs."""

    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0 WITH LLVM-exception")
    version("main", branch="main")

    variant("llvm", default=True, description="Serve LLVM's clang and flang in ompxray-cc")
    variant("rocm", default=False, description="Serve amdclang and amdflang in ompxray-cc")

    requires("platform=linux")
    requires("target=x86_64:", "target=aarch64:", policy="one_of")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("help2man", type="build")
    depends_on("elfutils@0.176:")
    depends_on("fmt@9:")
    depends_on("nlohmann-json@3.11:")
    depends_on("cli11@2.1:")
    depends_on("xxhash@0.8:")
    # GCC's plugin headers include it.
    depends_on("gmp")
    depends_on("llvm@19:23 +clang +offload +libomptarget", when="+llvm")
    depends_on("llvm-amdgpu@6.4:", when="+rocm")

    def cmake_args(self) -> list[str]:
        prefixes = [str(self.spec[name].prefix)
                    for option, name in (("+llvm", "llvm"), ("+rocm", "llvm-amdgpu"))
                    if self.spec.satisfies(option)]
        if not prefixes:
            return [self.define("OMPXRAY_LLVM_MAJORS", "")]
        return [self.define("LLVM_ROOT", prefixes)]
