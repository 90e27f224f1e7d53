#include "pipeline/options/shared_options.h"

#include "core/table_entry.h"

namespace normbake {

using OptionTable = std::vector<SharedOption>;

static OptionTable join_tables() {
  const std::vector<OptionTable> tables{
      NORMBAKE_ENTRY(OptionTable, input_options),   NORMBAKE_ENTRY(OptionTable, tile_options),
      NORMBAKE_ENTRY(OptionTable, grid_options),    NORMBAKE_ENTRY(OptionTable, content_options),
      NORMBAKE_ENTRY(OptionTable, storage_options),
  };
  OptionTable all;
  for (const OptionTable& table : tables) all.insert(all.end(), table.begin(), table.end());
  return all;
}

bool SharedOption::suits(InputRole role) const {
  if (needs == Needs::heights) return role == InputRole::heights;
  if (needs == Needs::an_input) return role != InputRole::none;
  return true;
}

const std::vector<SharedOption>& shared_options() {
  static const std::vector<SharedOption> table = join_tables();
  return table;
}

}  // namespace normbake
