#include "fixes/Fix.h"

#include "fixes/FixBuilder.h"

namespace ompxray {
namespace {

/// The exact edits of this process so far, with their variables, by file.
struct EarlierEdits {
  std::multimap<std::string, std::pair<Edit, std::string>> ByFile;
};

/// ompxray-report would apply neither of two that conflict, run after run.
bool claim(const std::vector<Edit> &Edits, std::string_view Variable) {
  const auto Earlier = lockTheOnly<EarlierEdits>();
  for (const Edit &New : Edits)
    for (auto [Old, End] = Earlier->ByFile.equal_range(New.File); Old != End;
         ++Old)
      if (conflict(New, Variable, Old->second.first, Old->second.second))
        return false;
  for (const Edit &New : Edits)
    Earlier->ByFile.emplace(New.File, std::pair(New, Variable));
  return true;
}

} // namespace

Fix planFix(CheckContext &Ctx, const Finding &Found, std::string_view Variable,
            std::span<const Place> Stack) {
  FixBuilder Edits(Ctx, Stack);
  std::visit(
      [&Edits](const auto &Facts) {
        if constexpr (requires { plan(Edits, Facts); })
          plan(Edits, Facts);
      },
      Found.Facts);
  Edits.doubt(Obstacle::Downgraded,
              !Edits.Result.Steps.empty() &&
                  Found.DowngradedBy != Downgrade::None &&
                  Found.DowngradedBy != Downgrade::WorksOnLlvm);
  if (Edits.Result.Why == Obstacle::None)
    Edits.doubt(Obstacle::OtherEditFirst, !claim(Edits.Result.Edits, Variable));
  return std::move(Edits.Result);
}

} // namespace ompxray
