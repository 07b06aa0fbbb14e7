#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Order the four calls so that the messages fly while the interior is computed.
template <class Halo, class Interior, class Edges>
void step(Halo& halo, const Interior& interior, const Edges& edges) {
  halo.start();
  interior();
  halo.finish();
  edges();
}

}  // namespace squall::lesson
