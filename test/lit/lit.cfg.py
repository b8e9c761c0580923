"""Runs programs under ompxray, on the real offload runtime.

Parameters (--param NAME=VALUE):
  build   the build folder
  llvm    the major version of compiler and runtime
  gcc     12, or 16 once scripts/prepare-gcc16.sh has run; only the folder gcc uses it
  libgomp  unstable: with the libgomp that scripts/prepare-unstable-llvm.sh 23 has unpacked
  device  cpu, or a GPU architecture such as sm_90 or gfx90a
  cuda    the CUDA prefix, for an NVIDIA GPU
  double  if set, an AMD GPU is the test double of HSA
  zero-copy  if set, an AMD APU shares the host's memory. That hides most bugs, so outside
          the folder amd, only the corrected programs run
  sysroot  for an aarch64 build on x86-64; scripts/test-aarch64.sh passes it
  slow    if set, also runs the tests that require it
  sanitizer  address or thread: runs with the library in that folder of build
  phase   all; or build, which only compiles; or run, which compiles nothing.
          For this, a RUN line that compiles does nothing else.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params

here = Path(__file__).resolve().parent
root = here.parents[1]
build = Path(params.get("build", root / "build")).resolve()
llvm = params.get("llvm", "19")
device = params.get("device", "cpu")
phase = params.get("phase", "all")
sysroot = params.get("sysroot")
processor = "aarch64" if sysroot else platform.machine()
triple = f"{processor}-{'pc' if processor == 'x86_64' else 'unknown'}-linux-gnu"
is_amd = device.startswith("gfx")
prefix = Path(f"/usr/lib/llvm-{llvm}")
# scripts/prepare-unstable-llvm.sh makes these.
is_private = (build / f"llvm{llvm}/bin").exists()
if is_private:
    prefix = (build / f"llvm{llvm}").resolve()
libdir = prefix / "lib"

config.name = "-".join([device, f"llvm{llvm}", *(["double"] if "double" in params else [])])
if "gcc" in params:
    config.name = f"{device}-gcc{params['gcc']}-{params.get('libgomp', 'system')}"
config.test_format = lit.formats.ShTest(execute_external=True)
globals()["lit_config"].bashPath = str(here / "Inputs/bounded-shell.sh")
config.suffixes = [".c", ".cpp", ".cu", ".hip", ".F90", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "lit" / config.name)
config.available_features |= {f"llvm{llvm}", "cpu" if device == "cpu" else "gpu"}
config.available_features |= {f"before-llvm{major}" for major in range(int(llvm) + 1, 24)}
config.available_features |= {processor} | ({"slow", "double", "zero-copy"} & set(params))

environment = config.environment


def prepend(variable, folder):
    old = environment.get(variable)
    environment[variable] = f"{folder}{os.pathsep}{old}" if old else str(folder)


def words(*parts):
    return " ".join(shlex.quote(str(part)) for part in parts)


prepend("PATH", "/usr/lib/llvm-19/bin")
if is_private:
    environment["PATH"] += f"{os.pathsep}{prefix}/bin"
else:
    prepend("LIBRARY_PATH", libdir)
environment["OMP_TARGET_OFFLOAD"] = "mandatory"
for name in ("CUDA_HOME", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "OMP_NUM_THREADS"):
    if name in os.environ:
        environment[name] = os.environ[name]
if llvm == "22":
    prepend("CPATH", build / "llvm22/include")
    prepend("LIBRARY_PATH", build / "llvm22/lib")
    prepend("LD_LIBRARY_PATH", build / "llvm22/lib")

product = build
if sanitizer := params.get("sanitizer"):
    product = build / sanitizer
    # For tests that misuse memory on purpose, replace the allocator or take too long.
    config.available_features |= {"sanitized", f"{sanitizer}-sanitizer"}
    prepend("LD_LIBRARY_PATH", product / "lib")
    question = ["clang-19", f"-print-file-name=libclang_rt.{sanitizer[0]}san-{processor}.so"]
    environment["LD_PRELOAD"] = subprocess.check_output(question, text=True).strip()
    # The state is never freed, and the offload runtime is not instrumented.
    environment["ASAN_OPTIONS"] = "detect_leaks=0:detect_odr_violation=0"
    environment["TSAN_OPTIONS"] = "ignore_noninstrumented_modules=1:report_thread_leaks=0"

cross = []
if sysroot:
    config.available_features.add("emulated")
    environment["QEMU_LD_PREFIX"] = sysroot
    # Unlike flags, this also reaches the link of the device's image.
    cross = ["--start-no-unused-arguments", f"--target={triple}", f"--sysroot={sysroot}",
             "-fuse-ld=lld", f"-L{sysroot}{libdir}", "--end-no-unused-arguments"]
    environment["CCC_OVERRIDE_OPTIONS"] = "#" + " ".join(f"^{flag}" for flag in reversed(cross))

before_compiler = []
if device == "cpu":
    offload = [f"-fopenmp-targets={triple}"]
elif is_amd:
    sys.path.append(str(here / "Inputs"))
    from plain_format import PlainShTest
    config.test_format = PlainShTest(execute_external=True)
    config.available_features.add("amd")
    # scripts/prepare-amd.sh unpacks the libraries. Below -O2, LLVM 19 often crashes in the link.
    offload = [f"--offload-arch={device}", f"--rocm-path={build}",
               "--start-no-unused-arguments", "-Wl,--opt-level=O2", "--end-no-unused-arguments"]
    environment["HSA_XNACK"] = "1" if "zero-copy" in params else "0"
    if "double" in params:
        before_compiler = [here / "Inputs/hsa_double/compile.sh", triple,
                           build / "lib/ompxray/libflang-cpu.a"]
        environment["HSA_DOUBLE_GPUS"] = device
        prepend("LD_LIBRARY_PATH", build / "hsa-double")
else:
    config.available_features.add("nvidia")
    cuda = params.get("cuda", "")
    prepend("PATH", f"{cuda}/bin")
    offload = [f"--offload-arch={device}", f"--cuda-path={cuda}", "-Wno-unknown-cuda-version"]
    config.substitutions.append(("%cuda-runtime", words(
        f"-isystem{cuda}/include", f"-L{cuda}/lib", f"-L{cuda}/lib/stubs",
        "-lcudart_static", "-ldl", "-lrt")))
    native = ["-std=c++17", "-g", f"-I{root}/include", f"-I{here}/Inputs", f"-L{cuda}/lib"]
    config.substitutions += [
        ("%nvcc", words("nvcc", f"-arch={device}", "--extended-lambda", f"-I{cuda}/include",
                        f"-L{cuda}/lib/stubs", *native)),
        ("%cudacc", words("clang++-19", "-O1", *offload, *native)),
    ]
flags = ["-g", "-O1", "-fopenmp", *offload, f"-Wl,-rpath,{libdir}",
         f"-I{root}/include", f"-I{here}/Inputs"]

compiles = r"%(cc|cxx|fc|gcc|gxx|gfortran|hipcc|nvcc|cudacc|build|rebuild)\b"
line_start = r"^(%dbg\([^)]*\))?\s*"
if phase == "build":
    config.substitutions.insert(0, (rf"{line_start}(?!\s|%dbg|{compiles}).*", r"\1 true"))
elif phase == "run":
    config.substitutions.insert(0, (rf"{line_start}{compiles}.*", r"\1 true"))
clean = words("FileCheck", here / "Inputs/clean.check", "--match-full-lines",
              "--implicit-check-not=ompxray:{{.*}}")
if "zero-copy" in params:
    # amd/lit.local.cfg takes this first one out again.
    config.substitutions.insert(0, (rf"{line_start}(?!\s|%dbg|{compiles}|.*%clean).*", r"\1 true"))
    clean = "sed '/^ompxray: not checked: .* has chosen zero-copy by itself/d' | " + clean

if device != "cpu" or int(llvm) < 23:
    # From then on, the CPU device can start only kernels that ompxray-cc has adapted.
    config.available_features.add("plain-flang")
# Before version 14, gdb cannot do this on a processor with AMX.
writes_registers = ["gdb", "-batch", "-nx", "-ex", "starti", "-ex", "set $xmm0.v2_int64[0] = 1"]
has_gdb = not sysroot and shutil.which("gdb")
if has_gdb and not subprocess.run([*writes_registers, "true"], capture_output=True).returncode:
    config.available_features.add("gdb-calls")

fortran = [*before_compiler, "flang-new-19" if llvm == "19" else f"flang-{llvm}", "-fopenmp",
           offload[0], *cross[1:-1], f"-L{libdir}", f"-Wl,-rpath,{libdir}"]
shim = []
if device == "cpu":
    fortran.append("-g")
    shim = [f"-Wl,--device-linker={build}/lib/ompxray/libflang-cpu.a"]
elif is_amd:
    fortran += ["-O2", offload[1]]
else:
    # ptxas takes flang's derived types only once optimized, and then takes no -g.
    fortran += ["-O2", f"-Wl,--cuda-path={cuda}"]

gcc = params.get("gcc", "12")
if llvm == "19" and not is_amd:
    config.available_features |= {"gcc", f"gcc{gcc}"}
gcc_flags = ["-g", f"-I{root}/include", f"-I{here}/Inputs"]
if device == "cpu":
    gcc_flags.append("-foffload=disable")
else:
    # scripts/gpu-bundle.sh unpacks the offload compiler.
    prepend("PATH", build / "gcc-nvptx/usr/bin")
    gcc_flags += [f"-B{build}/gcc-nvptx/usr/lib/gcc/x86_64-linux-gnu/12", "-no-pie",
                  "-foffload=nvptx-none", "-foffload-options=nvptx-none=-misa=sm_80"]
if params.get("libgomp") == "unstable":
    unstable = build / "unstable/root23/usr/lib/x86_64-linux-gnu"
    gcc_flags += [f"-Wl,--dynamic-linker={build}/llvm23/lib/ld-linux-x86-64.so.2",
                  f"-Wl,--disable-new-dtags,-rpath,{unstable}"]
if sysroot:
    # The cross compiler's own libgomp loads no devices, and its libraries are older.
    gcc_flags.append("-Wl,--allow-shlib-undefined")
if gcc != "12":
    gcc_flags.append(f"-Wl,--allow-shlib-undefined,-rpath,{build}/lib/ompxray/system-libgomp")
for name, driver in (("gcc", "gcc"), ("gxx", "g++"), ("gfortran", "gfortran")):
    driver = f"aarch64-linux-gnu-{driver}" if sysroot else driver
    command = words(f"{driver}-12" if gcc == "12" else build / f"gcc{gcc}/bin/{driver}", *gcc_flags)
    # LLVM's library folder has a libgomp.so of its own.
    start = "mkdir -p %t.mod && cd %t.mod && env -u LIBRARY_PATH "
    config.substitutions += [
        (f"%rebuild-{name}", f"{start}{words(build / 'bin/ompxray-cc')} {command}"),
        (f"%bare-{name}", f"env -u LIBRARY_PATH {words(build / 'bin/ompxray-cc')} {command}"),
        (f"%{name}", start + command)]

config.substitutions += [
    # Module files land in the working folder, so each test needs its own.
    ("%fc", "mkdir -p %t.mod && cd %t.mod && " + words(*fortran, *shim)),
    ("%mend", words("bash", here / "Inputs/mend.sh", product / "bin/ompxray") + " %t.dir %s"),
    ("%prove", words("bash", here / "Inputs/prove.sh", product / "bin/ompxray") + " %t.dir %s"),
    ("%port", words("bash", here / "Inputs/port.sh", product / "bin/ompxray") + " %t.dir"),
    ("%flang", words(*fortran)),
    ("%rebuild-fc", "mkdir -p %t.mod && cd %t.mod && " + words(build / "bin/ompxray-cc", *fortran)),
    ("%rebuild", words(build / "bin/ompxray-cc")),
    ("%cc", words(*before_compiler, f"clang-{llvm}", *flags)),
    ("%clang", f"clang-{llvm}"),
    ("%cxx", words(*before_compiler, f"clang++-{llvm}", "-std=c++17", *flags)),
    ("%hipcc", words("clang++-19", "-std=c++17", "-g", "-O1", "--offload-arch=gfx908",
                     "--rocm-path=/usr", "-nogpulib", "-mcode-object-version=4",
                     f"-I{root}/include", f"-I{here}/Inputs")),
    ("%gdb", words("gdb", "-batch", "-nx", "-x", root / "share/ompxray/ompxray-gdb.py")),
    # Any other command that belongs to the build phase.
    ("%build", ""),
    ("%link-ompxray", words(f"-L{build}/lib", "-lompxray", f"-Wl,-rpath,{build}/lib")),
    ("%ompxray", words(product / "bin/ompxray")),
    ("%fix", words(product / "bin/ompxray-fix")),
    ("%report", words(product / "bin/ompxray-report")),
    ("%library", words(product / "lib/libompxray.so")),
    ("%root", words(root)),
    ("%llvm", llvm),
    ("%check", words(sys.executable, here / "Inputs/label_lines.py") + " %s | FileCheck %s"),
    ("%clean", clean),
    ("%triple", triple),
    ("%multiarch", f"{processor}-linux-gnu"),
    ("%json", words(sys.executable, here / "Inputs/flatten_json.py")),
    ("%status", words("bash", here / "Inputs/expect-status.sh")),
]
