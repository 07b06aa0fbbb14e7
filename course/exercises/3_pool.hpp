#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Call `use` on `count` temporaries in turn, while the pool holds one at a time.
template <class Use> void with_temporaries(int count, const Use& use) {
  std::vector<Array<double*>> kept;
  for (int n = 0; n < count; ++n) {
    const Array<double*> temporary(uninitialized("lesson::temporary"), 1000);
    use(temporary);
    kept.push_back(temporary);
  }
}

}  // namespace squall::lesson
