#include "compiler/pass/fortran/ItemNames.h"

#include "Layout.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// flang maps such an array, although the kernel uses only copies of it.
bool isOnlyPrivate(const HostRegion &Region, const Capture &Variable) {
  return !Variable.Passing &&
         any_of(Region.Copies,
                [&](const PrivateCopy &Copy) {
                  return Copy.Declared->getName() ==
                             Variable.Declared->getName() &&
                         !usesOf(*Copy.Storage, true).IsCopiedIn;
                }) &&
         usesOf(*Variable.Parameter).Writes.empty();
}

} // namespace

void nameImplicitItems(const HostRegion &Region) {
  Region.Fallback->addFnAttr(Attribute::NoInline);
  // A task's entry has no debug information, and would take that of its launch.
  if (Function *Task = Region.Launch->getFunction();
      Task->getName().contains("..omp_par"))
    Task->addFnAttr(Attribute::NoInline);
  if (!Region.Names)
    return;
  SourceTable Sources(*Region.Fallback->getParent());
  SmallString<256> File;
  if (const DISubprogram *Described = Region.Fallback->getSubprogram()) {
    File = Described->getFilename();
    if (sys::path::is_relative(File))
      File = (Described->getDirectory() + "/" + Described->getFilename()).str();
  }
  auto *Old = cast<ConstantArray>(Region.Names->getInitializer());
  SmallVector<Constant *> Names;
  for (const Use &Name : Old->operands())
    Names.push_back(cast<Constant>(Name));
  for (const Capture &Variable : Region.Captures) {
    // ";file;name;line;column;;"
    StringRef Text;
    if (!Variable.Declared ||
        !getConstantStringInfo(Names[Variable.Item], Text) ||
        !Text.contains(";unknown;"))
      continue;
    Names[Variable.Item] = Sources.text(
        (";" + File + ";" + Variable.Declared->getName() + ";" +
         Twine(Variable.Declared->getLine()) + ";0;" +
         (isOnlyPrivate(Region, Variable) ? layout::PrivateItemMark : "") + ";")
            .str());
  }
  Region.Names->setInitializer(ConstantArray::get(Old->getType(), Names));
}

} // namespace ompxray::pass
