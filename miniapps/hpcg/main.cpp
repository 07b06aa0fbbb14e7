#include <hpcg/hpcg.hpp>

int main(int argc, char** argv) {
  std::vector<std::string> words = squall::hpcg::with_flag_names({argv, argv + argc});
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t n = 0; n < words.size(); ++n) pointers[n] = words[n].data();
  return squall::run_program(squall::hpcg::program(), argc, pointers.data());
}
