#include <suite/suite.hpp>

int main(int argc, char** argv) {
  return squall::run_program(squall::suite::program(), argc, argv);
}
