#include <accept/accept.hpp>

int main(int argc, char** argv) {
  return squall::run_program(squall::accept::program(), argc, argv);
}
