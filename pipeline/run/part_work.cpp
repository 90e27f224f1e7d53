// Each kind of assembly, with the work of its parts.
#include "pipeline/run/part_work.h"

#include "pipeline/run/pyramid/pyramid_work.h"
#include "pipeline/run/stripes.h"

namespace normbake {

std::unique_ptr<PartWork> plan_work(const Assembly& assembly, uint32_t part) {
  if (const auto* pyramid = dynamic_cast<const Pyramid*>(&assembly))
    return pyramid->is_index(part) ? plan_index(*pyramid) : plan_subtree(*pyramid, part);
  if (const auto* file = dynamic_cast<const StripedFile*>(&assembly)) return plan_stripe_work(*file, part);
  throw Error("nothing makes the parts of this output; please report this");
}

}  // namespace normbake
